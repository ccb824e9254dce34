// Small pieces that the readers of formats share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/ascii.hpp"
#include "pattern/pattern.hpp"

namespace errkb::evidence {

/// A rank, task, process id or count that is not known.
constexpr int none = -1;

/// The number with which the text starts, else `none`; `none` too where it has over nine digits.
constexpr int leading_number(std::string_view text) {
  int number = 0;
  std::size_t count = 0;
  for (; count < text.size() && model::is_digit(text[count]); ++count) {
    if (count == 9) return none;
    number = 10 * number + (text[count] - '0');
  }
  return count == 0 ? none : number;
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The number that follows the first `label`, else `none`.
int number_after(std::string_view text, std::string_view label);

std::vector<std::string_view> split(std::string_view text, char separator);

constexpr std::size_t longest_list = std::size_t{1} << 17U;
/// For all the host lists of one table, or of one job's logs.
constexpr std::size_t most_listed_names = 8 * longest_list;

/// The numbers of a list such as "0, 3-5". None of one that is too long: a part would mislead.
std::vector<int> numbers_in(std::string_view list, std::size_t most = longest_list);

/// The names of a Slurm host list such as "gpu[01-03,07],login1". None of one that is too long.
std::vector<std::string> hosts_in(std::string_view list);

/// "gpu7" for "gpu7.example.com", and "" for "localhost", which names no node.
std::string node_name(std::string_view host);

/// The named parts of a line of some form.
class Fields {
 public:
  Fields(const pattern::Pattern& form, std::string_view line);

  explicit operator bool() const { return fits_; }
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] int number(std::string_view name) const { return leading_number(text(name)); }

 private:
  pattern::Found found_;
  bool fits_;
};

}  // namespace errkb::evidence
