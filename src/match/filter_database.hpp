// The filter of many patterns: expressions for Hyperscan, and the patterns that each one stands
// for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/hyperscan.hpp"
#include "text/byte_search.hpp"

namespace errkb::match {

struct NumberedPattern {
  unsigned number;
  std::string source;
  bool is_context = false;
};

/// Immutable, so threads share it. Its tables are flat, so that loading it parses no pattern.
class FilterDatabase {
 public:
  /// A pattern that may match where an expression does.
  struct Suspect {
    std::uint32_t number;
    std::uint32_t words;  ///< Where its other fixed words are listed; 0 for none.
  };

  static FilterDatabase compile(const std::vector<NumberedPattern>& patterns, Cpu cpu);
  /// Nothing where the bytes are for another CPU or Hyperscan version.
  static std::optional<FilterDatabase> load(std::string_view bytes);
  [[nodiscard]] std::string serialize() const;

  /// Context is found by everyday words, so a search that can do without it is faster.
  [[nodiscard]] const ExpressionSet& expressions(bool with_context) const {
    return with_context || !without_context_ ? expressions_ : *without_context_;
  }
  [[nodiscard]] std::size_t expression_count() const { return first_suspects_.size() - 1; }
  [[nodiscard]] std::span<const Suspect> suspects_of(unsigned expression) const {
    return {suspects_.data() + first_suspects_[expression],
            suspects_.data() + first_suspects_[expression + 1]};
  }
  /// Looking for these costs far less than running the pattern.
  [[nodiscard]] bool has_words(const text::FoldedLine& line, const Suspect& suspect) const;

 private:
  ExpressionSet expressions_;
  std::optional<ExpressionSet> without_context_;  // Absent where it would be the same.
  std::vector<std::uint32_t> first_suspects_{0};  // By expression, and one more.
  std::vector<Suspect> suspects_;
  // Lists of choices. A word follows its length; a zero ends a choice, and another the list.
  std::vector<char> words_{0};
};

}  // namespace errkb::match
