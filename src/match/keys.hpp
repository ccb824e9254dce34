// Chooses the strings by which Hyperscan finds each branch of a pattern. The choice affects speed
// only: any part of any fixed word would do.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "pattern/fixed_words.hpp"

namespace errkb::match {

struct Key {
  std::string text;
  std::vector<pattern::Choice> also_needed;  ///< Some of what else the line must hold.
};

class KeyChooser {
 public:
  /// Text that many patterns share is likely to be common in logs too.
  void count(const pattern::Branch& branch);
  /// Every line that the branch matches holds one of these. The branch must have fixed words.
  [[nodiscard]] std::vector<Key> keys_for(const pattern::Branch& branch) const;

 private:
  struct Cut {
    std::string_view key;
    double cost;
  };

  [[nodiscard]] Cut best_cut(std::string_view word) const;

  std::unordered_map<std::uint64_t, unsigned> branches_by_tail_;
};

}  // namespace errkb::match
