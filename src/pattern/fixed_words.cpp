#include "pattern/fixed_words.hpp"

#include <algorithm>
#include <cmath>

#include <optional>
#include <unordered_set>
#include <utility>

#include "model/ascii.hpp"

namespace errkb::pattern {
namespace {

using Kind = Node::Kind;

constexpr std::size_t max_spellings = 16;
constexpr std::size_t max_class_members = 4;
constexpr double long_enough = 12;

// Words that any log is full of. They affect speed only, never what matches.
constexpr std::string_view common_words =
    " access address all and app application are block cache call can cannot check class client "
    "close closed code com command config connect connection container context create current data "
    "debug default device directory disk error event exception exit fail failed failure false "
    "fatal "
    "file for found from function get has host http https index info init instance invalid java "
    "job "
    "kernel key length lib line load local lock log manager memory message method mode module name "
    "network new node not null number object open org package path pid port process python read "
    "received request resource response result root run running send server service session set "
    "size source start started state status stop stream system task test that the this thread time "
    "timeout total true type unknown update use user using usr value version warn warning was when "
    "while with write ";

bool is_common(std::string_view word) {
  static const std::unordered_set<std::string_view> words = [] {
    std::unordered_set<std::string_view> set;
    for (std::size_t at = 1; at < common_words.size(); at = common_words.find(' ', at) + 1) {
      set.insert(common_words.substr(at, common_words.find(' ', at) - at));
    }
    return set;
  }();
  return words.contains(word);
}

Choice distinct(Choice choice) {
  std::ranges::sort(choice);
  choice.erase(std::unique(choice.begin(), choice.end()), choice.end());
  return choice;
}

Choice spellings_of(std::u32string_view characters) {
  Choice choice;
  for (const char32_t character : characters) {
    std::string bytes;
    append_utf8(bytes, character);
    choice.push_back(model::lower_case(bytes));
  }
  return distinct(choice);
}

/// What is known of a node's matches: either all their spellings, or some text that they contain.
struct Facts {
  std::optional<Choice> spellings;
  std::vector<Choice> choices = {};
};

/// Builds the facts of a sequence, joining neighbours while their spellings stay few.
class Joiner {
 public:
  void add(Facts part) {
    if (part.spellings && run_.size() * part.spellings->size() <= max_spellings &&
        !is_long_enough(*part.spellings)) {
      Choice longer;
      for (const std::string& start : run_) {
        for (const std::string& rest : *part.spellings) longer.push_back(start + rest);
      }
      run_ = distinct(longer);
    } else {
      is_whole_ = false;
      choices_.push_back(std::exchange(run_, part.spellings.value_or(Choice{""})));
    }
    std::ranges::move(part.choices, std::back_inserter(choices_));
  }

  Facts finish() {
    if (is_whole_) return {std::move(run_), std::move(choices_)};
    choices_.push_back(std::move(run_));
    return {std::nullopt, std::move(choices_)};
  }

 private:
  /// Multiplying a run that is already rare would only give Hyperscan more to look for.
  [[nodiscard]] bool is_long_enough(const Choice& next) const {
    return (next.size() > 1 && rarity_of(run_) >= long_enough) ||
           (run_.size() > 1 && rarity_of(next) >= long_enough);
  }

  Choice run_{""};
  std::vector<Choice> choices_;
  bool is_whole_ = true;
};

/// The choices that say something, the rarest first.
std::vector<Choice> ranked(Facts facts) {
  std::vector<std::pair<double, Choice>> scored;
  if (facts.spellings) facts.choices.push_back(std::move(*facts.spellings));
  for (Choice& choice : facts.choices) {
    if (std::ranges::find(choice, "") == choice.end()) {
      scored.emplace_back(-rarity_of(choice), std::move(choice));
    }
  }
  std::ranges::sort(scored);
  std::vector<Choice> choices;
  choices.reserve(scored.size());
  for (auto& [rarity, choice] : scored) choices.push_back(std::move(choice));
  return choices;
}

Facts analyse(const Node& node);

Facts analyse_literal(const Node& node) {
  Joiner joiner;
  std::string plain;
  for (const char32_t character : node.text) {
    // Only ASCII is folded when these strings are looked for.
    const std::u32string cases = character > last_ascii ? cases_of(character) : std::u32string();
    if (cases.size() <= 1) {
      append_utf8(plain, character);
      continue;
    }
    joiner.add({Choice{model::lower_case(std::exchange(plain, {}))}});
    joiner.add({spellings_of(cases)});
  }
  joiner.add({Choice{model::lower_case(plain)}});
  return joiner.finish();
}

Facts analyse_class(const CharClass& set) {
  if (set.negated || !set.properties.empty()) return {};
  std::u32string members;
  for (const Range& range : set.ranges) {
    if (range.last - range.first >= max_class_members) return {};
    for (char32_t member = range.first; member <= range.last; ++member) {
      members += member > last_ascii ? cases_of(member) : std::u32string{member};
    }
  }
  Choice spellings = spellings_of(members);
  if (spellings.empty() || spellings.size() > max_class_members) return {};
  return {std::move(spellings)};
}

Facts analyse_alternatives(const std::vector<Node>& alternatives) {
  Choice spellings;
  Choice rarest;
  bool all_spelled = true;
  bool all_have_words = true;
  for (const Node& alternative : alternatives) {
    Facts part = analyse(alternative);
    all_spelled = all_spelled && part.spellings.has_value();
    if (part.spellings) std::ranges::copy(*part.spellings, std::back_inserter(spellings));
    const std::vector<Choice> choices = ranked(std::move(part));
    all_have_words = all_have_words && !choices.empty();
    if (!choices.empty()) std::ranges::copy(choices.front(), std::back_inserter(rarest));
  }
  if (all_spelled && spellings.size() <= max_spellings) return {distinct(spellings)};
  if (all_have_words) return {std::nullopt, {distinct(rarest)}};
  return {};
}

Facts analyse_repeat(const Node& node) {
  Facts part = analyse(node.children[0]);
  if (node.min > 0) return node.max == 1 ? part : Facts{std::nullopt, ranked(std::move(part))};
  if (node.max != 1 || !part.spellings) return {};
  part.spellings->emplace_back();
  return {distinct(*part.spellings)};
}

Facts analyse(const Node& node) {
  switch (node.kind) {
    case Kind::literal: return analyse_literal(node);
    case Kind::char_class: return analyse_class(node.set);
    case Kind::alternation:
    case Kind::conditional: return analyse_alternatives(node.children);
    case Kind::repeat: return analyse_repeat(node);
    case Kind::backreference: return {};
    case Kind::lookaround:
      // It takes up no text, yet what it looks for must be somewhere in the line.
      return {Choice{""}, node.marker.ends_with('!') ? std::vector<Choice>()
                                                     : ranked(analyse(node.children[0]))};
    default: {
      Joiner joiner;
      for (const Node& child : node.children) joiner.add(analyse(child));
      return joiner.finish();
    }
  }
}

void add_branches(const Node& node, std::vector<Branch>& branches) {
  if (node.kind != Kind::alternation && node.kind != Kind::capture) {
    branches.push_back({&node, ranked(analyse(node))});
    return;
  }
  for (const Node& child : node.children) add_branches(child, branches);
}

}  // namespace

std::vector<Branch> branches_of(const Syntax& syntax) {
  std::vector<Branch> branches;
  add_branches(syntax.root, branches);
  return branches;
}

double rarity_of_text(std::string_view text) {
  constexpr double of_common_word = 2.5;
  constexpr double of_digit = 1.1;
  constexpr double of_other_byte = 0.7;
  double rarity = 0;
  while (!text.empty()) {
    const auto letters = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char byte) { return !model::is_letter(byte); }) -
        text.begin());
    if (letters == 0) {
      rarity += model::is_digit(text.front()) ? of_digit : of_other_byte;
    } else {
      rarity += is_common(text.substr(0, letters)) ? of_common_word : static_cast<double>(letters);
    }
    text.remove_prefix(std::max<std::size_t>(letters, 1));
  }
  return rarity;
}

double rarity_of(const Choice& choice) {
  // The strings' chances add up, and each letter makes one about twenty times rarer.
  constexpr double per_letter = 20;
  constexpr double never_by_chance = 40;
  double chance = 0;
  for (const std::string& text : choice) {
    chance += std::pow(per_letter, -std::min(rarity_of_text(text), never_by_chance));
  }
  return -std::log(chance) / std::log(per_letter);
}

}  // namespace errkb::pattern
