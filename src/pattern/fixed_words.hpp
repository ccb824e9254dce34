// The fixed text that every match of a pattern must contain.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pattern/syntax.hpp"

namespace errkb::pattern {

/// Strings of which at least one must be present, with ASCII in lower case.
using Choice = std::vector<std::string>;

/// One top-level alternative of a pattern. It refers to the syntax.
struct Branch {
  const Node* node;
  std::vector<Choice> choices;  ///< All are needed; the rarest is first.
};

std::vector<Branch> branches_of(const Syntax& syntax);

/// Roughly, how many uncommon letters finding this text, in lower case, is worth.
double rarity_of_text(std::string_view text);
/// The same for finding one of the strings.
double rarity_of(const Choice& choice);

}  // namespace errkb::pattern
