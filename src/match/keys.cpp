#include "match/keys.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <unordered_set>

#include "model/ascii.hpp"

namespace errkb::match {
namespace {

// Hyperscan's first stage looks at just this much of a string's end.
constexpr std::size_t tail_bytes = 8;
constexpr std::size_t longest_key = 20;
constexpr std::size_t longest_word_checked = 48;
constexpr std::size_t choices_checked = 3;
// Each key of a branch lists its other choices anew.
constexpr std::size_t widest_choice_checked = 64;

std::uint64_t tail_before(std::string_view word, std::size_t end) {
  std::uint64_t tail = 0;
  std::memcpy(&tail, word.data() + end - tail_bytes, tail_bytes);
  return tail;
}

/// With thousands of strings, that stage lets most English text through. If nearly all have a space
/// at the same place, it stops wherever a log has none there, which more than doubles its speed.
double misalignment_of(std::string_view key) {
  constexpr std::size_t space_from_end = 4;
  constexpr double of_punctuation = 30;
  constexpr double of_other = 300;
  if (key.size() < tail_bytes) return of_other;
  const char byte = key[key.size() - space_from_end];
  if (byte == ' ' || static_cast<unsigned char>(byte) > 0x7f) return 1;
  return model::is_word(byte) ? of_other : of_punctuation;
}

double commonness_of(std::string_view key) {
  constexpr double rare_enough = 11;
  constexpr double per_letter = 4;
  return std::pow(per_letter, rare_enough - pattern::rarity_of_text(key));
}

}  // namespace

void KeyChooser::count(const pattern::Branch& branch) {
  std::unordered_set<std::uint64_t> tails;
  for (const pattern::Choice& choice : branch.choices) {
    for (const std::string& word : choice) {
      for (std::size_t end = tail_bytes; end <= word.size(); ++end) {
        tails.insert(tail_before(word, end));
      }
    }
  }
  for (const std::uint64_t tail : tails) ++branches_by_tail_[tail];
}

KeyChooser::Cut KeyChooser::best_cut(std::string_view word) const {
  if (word.size() < tail_bytes) return {word, misalignment_of(word) + commonness_of(word)};
  Cut best{word, std::numeric_limits<double>::infinity()};
  for (std::size_t end = word.size(); end >= tail_bytes; --end) {
    const std::string_view key = word.substr(0, end).substr(end - std::min(end, longest_key));
    const double crowding = misalignment_of(key) * branches_by_tail_.at(tail_before(word, end));
    if (crowding >= best.cost) continue;
    if (const double cost = crowding + commonness_of(key); cost < best.cost) best = {key, cost};
  }
  return best;
}

std::vector<Key> KeyChooser::keys_for(const pattern::Branch& branch) const {
  const pattern::Choice* chosen = &branch.choices.front();
  double least_cost = std::numeric_limits<double>::infinity();
  for (const pattern::Choice& choice : branch.choices) {
    double cost = 0;
    for (const std::string& word : choice) cost += best_cut(word).cost;
    if (cost >= least_cost) continue;
    least_cost = cost;
    chosen = &choice;
  }
  std::vector<pattern::Choice> others;
  for (const pattern::Choice& choice : branch.choices) {
    if (&choice == chosen || choice.size() > widest_choice_checked) continue;
    if (others.size() < choices_checked) others.push_back(choice);
  }
  std::vector<Key> keys;
  for (const std::string& word : *chosen) {
    Key& key = keys.emplace_back(Key{std::string(best_cut(word).key), others});
    if (key.text != word) key.also_needed.push_back({word});
    for (pattern::Choice& choice : key.also_needed) {
      for (std::string& text : choice) text.resize(std::min(text.size(), longest_word_checked));
    }
  }
  return keys;
}

}  // namespace errkb::match
