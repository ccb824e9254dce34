#include "evidence/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/ascii.hpp"

namespace errkb::evidence {
namespace {

using model::npos;

constexpr std::size_t longest_host_name = 255;

struct NumberRange {
  int first;
  int last;
};

std::vector<NumberRange> ranges_in(std::string_view list) {
  constexpr std::string_view digits = "0123456789";
  std::vector<NumberRange> ranges;
  for (std::size_t at = list.find_first_of(digits); at != npos;
       at = list.find_first_of(digits, at)) {
    const int first = leading_number(list.substr(at));
    int last = first;
    at = list.find_first_not_of(digits, at);
    if (at != npos && list[at] == '-') {
      last = std::max(first, leading_number(list.substr(at + 1)));
      at = list.find_first_not_of(digits, at + 1);
    }
    if (first != none) ranges.push_back({first, last});
  }
  return ranges;
}

/// This and count_hosts() stop just past the limit, so that their products cannot overflow.
std::size_t count_numbers(std::string_view list) {
  std::size_t count = 0;
  for (const auto [first, last] : ranges_in(list)) {
    count += static_cast<std::size_t>(last - first) + 1;
  }
  return std::min(count, longest_list + 1);
}

std::size_t count_hosts(std::string_view host) {
  std::size_t count = 1;
  for (std::size_t open = host.find('['), close = host.find(']', open); close != npos;
       open = host.find('[', close), close = host.find(']', open)) {
    count *= std::max<std::size_t>(count_numbers(host.substr(open, close - open)), 1);
    count = std::min(count, longest_list + 1);
  }
  return count;
}

void expand_host(const std::string& done, std::string_view rest, std::vector<std::string>& hosts) {
  const std::size_t open = rest.find('[');
  const std::size_t close = rest.find(']', open);
  const auto keep = [&] {
    hosts.push_back(
        (done + std::string(rest.substr(0, longest_host_name))).substr(0, longest_host_name));
  };
  if (close == npos || done.size() > longest_host_name) {
    keep();
    return;
  }
  const std::size_t known = hosts.size();
  for (const std::string_view range : split(rest.substr(open + 1, close - open - 1), ',')) {
    const std::size_t width = std::min(range.find('-'), range.size());
    for (const int number : numbers_in(range)) {
      expand_host(fmt::format("{}{}{:0{}}", done, rest.substr(0, open), number, width),
                  rest.substr(close + 1), hosts);
    }
  }
  if (hosts.size() == known) keep();
}

}  // namespace

int number_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == npos ? none : leading_number(text.substr(at + label.size()));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<int> numbers_in(std::string_view list, std::size_t most) {
  std::vector<int> numbers;
  if (count_numbers(list) > most) return numbers;
  for (const auto [first, last] : ranges_in(list)) {
    for (int number = first; number <= last; ++number) numbers.push_back(number);
  }
  return numbers;
}

std::vector<std::string> hosts_in(std::string_view list) {
  std::vector<std::string_view> items;
  std::size_t count = 0;
  bool in_brackets = false;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char byte = at < list.size() ? list[at] : '\n';
    in_brackets = byte == '[' || (in_brackets && byte != ']');
    if (byte != '\n' && (in_brackets || (byte != ',' && byte != ' '))) continue;
    if (at > begin) count += count_hosts(items.emplace_back(list.substr(begin, at - begin)));
    begin = at + 1;
  }
  std::vector<std::string> hosts;
  if (count > longest_list) return hosts;
  for (const std::string_view item : items) expand_host("", item, hosts);
  for (std::string& host : hosts) host = node_name(host);
  std::erase(hosts, "");
  return hosts;
}

std::string node_name(std::string_view host) {
  const bool is_address = host.find_first_not_of("0123456789.") == npos;
  if (!is_address) host = host.substr(0, host.find('.'));
  return host == "localhost" || host.starts_with("127.") ? "" : std::string(host);
}

Fields::Fields(const pattern::Pattern& form, std::string_view line)
    : fits_(form.search(line, pattern::alphabet_of(line), 0, found_) == pattern::Result::match) {}

std::string Fields::text(std::string_view name) const {
  const std::string* value = model::find_capture(found_.captures, name);
  return value == nullptr ? "" : *value;
}

}  // namespace errkb::evidence
