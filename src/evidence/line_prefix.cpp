#include "evidence/line_prefix.hpp"

#include <algorithm>
#include <array>

#include "model/ascii.hpp"

namespace errkb::evidence {
namespace {

using model::npos;

using model::is_digit;
using model::is_letter;

constexpr std::size_t prefix_reach_bytes = 112;
constexpr std::size_t most_hosts = 1U << 16U;

template <class Test>
std::size_t skip(std::string_view text, std::size_t at, const Test& test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

std::size_t skip_digits(std::string_view text, std::size_t at) {
  return skip(text, at, [](char byte) { return is_digit(byte); });
}

std::size_t skip_host(std::string_view text, std::size_t at) {
  return skip(text, at,
              [](char byte) { return model::is_word(byte) || byte == '-' || byte == '.'; });
}

bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }

void drop_label(LinePrefix& prefix, std::size_t length, bool and_space) {
  prefix.body.remove_prefix(length);
  if (and_space && prefix.body.starts_with(' ')) prefix.body.remove_prefix(1);
}

/// "[rank3]:" from torch, "[default3]:" from torchrun and "[1,3]<stdout>:" from mpirun.
bool take_bracket_label(LinePrefix& prefix) {
  const std::string_view text = prefix.body.substr(0, prefix_reach_bytes);
  const std::size_t close = text.find(']');
  if (close == npos) return false;
  std::size_t digits = close;
  while (is_digit(text[digits - 1])) --digits;
  const int number = leading_number(text.substr(digits));
  const std::string_view name = text.substr(1, digits - 1);
  const std::string_view after = text.substr(close);
  if (number == none) return false;
  if (name.ends_with(',') && (after.starts_with("]<stdout>:") || after.starts_with("]<stderr>:"))) {
    prefix.task = number;
    drop_label(prefix, close + 10, false);
    return true;
  }
  if (!after.starts_with("]:") || name.empty() || !std::ranges::all_of(name, is_lower)) {
    return false;
  }
  prefix.is_torch_label = name == "rank";
  (prefix.is_torch_label ? prefix.rank : prefix.local_rank) = number;
  drop_label(prefix, close + 2, prefix.is_torch_label);
  return true;
}

/// Ray's and vLLM's "(Worker pid=41, ip=10.0.0.2) ".
bool take_actor_label(LinePrefix& prefix) {
  const std::string_view text = prefix.body.substr(0, prefix_reach_bytes);
  const std::size_t pid = text.find("pid=");
  const std::size_t close = text.find(')', pid);
  if (close == npos) return false;
  const std::string_view label = text.substr(0, close);
  prefix.pid = leading_number(label.substr(pid + 4));
  prefix.rank = number_after(label, "rank=");
  if (const std::size_t ip = label.find("ip="); ip != npos) {
    prefix.host = label.substr(ip + 3, skip_host(label, ip + 3) - ip - 3);
  }
  drop_label(prefix, close + 1, true);
  return true;
}

/// NCCL's "host:pid:thread [device]".
void read_nccl_label(LinePrefix& prefix, std::size_t host_end) {
  const std::string_view text = prefix.body;
  const std::size_t pid_end = skip_digits(text, host_end + 1);
  if (pid_end == host_end + 1 || !text.substr(pid_end).starts_with(':')) return;
  const std::string_view rest = text.substr(skip_digits(text, pid_end + 1));
  if (!rest.starts_with(" [") || !contains(rest.substr(0, prefix_reach_bytes), "NCCL ")) return;
  prefix.host = text.substr(0, host_end);
  prefix.pid = leading_number(text.substr(host_end + 1));
}

/// syslog's "host tag[pid]:" after the time, or the time as dmesg writes it.
void read_system_label(LinePrefix& prefix, const FoundStamp& found) {
  const std::string_view text = prefix.body;
  const bool is_weekday = found.begin == 5 && text.starts_with('[') && text[found.end - 1] == ']';
  prefix.is_system = found.stamp.is_uptime() || is_weekday;
  const bool is_iso = text.size() > 20 && text[10] == 'T';
  if (found.begin != 0 || prefix.is_system || (!is_iso && found.stamp.year != 0)) return;
  prefix.is_system = is_iso && text[19] == ',' && found.end == 26;
  const std::size_t host = text.find(' ', found.end) + 1;
  const std::size_t host_end = skip_host(text, host);
  if (host == 0 || host_end == host || !text.substr(host_end).starts_with(' ')) return;
  const std::string_view name = text.substr(host, host_end - host);
  const std::string_view tag = text.substr(host_end + 1);
  const std::string_view after = tag.substr(skip_host(tag, 0));
  const bool has_pid =
      after.starts_with('[') && after.substr(skip_digits(after, 1)).starts_with("]:");
  const bool is_level =
      std::ranges::all_of(name, [](char byte) { return byte >= 'A' && byte <= 'Z'; });
  if (tag.starts_with("kernel:") || (has_pid && !is_level)) {
    prefix.is_system = true;
    prefix.host = name;
  }
}

/// Whether "rank" here opens a logger's field, rather than standing in a sentence or a setting.
bool opens_field(std::string_view before) {
  if (!before.empty() && model::is_word(before.back())) return false;
  before = model::trimmed(before);
  if (before.ends_with("global") || before.ends_with("Global")) return true;
  return before.empty() || !(is_lower(before.back()) || contains(",'\"{/", {&before.back(), 1}) ||
                             before.ends_with("LOCAL") || before.ends_with("NODE"));
}

int logged_rank_in(std::string_view body) {
  const std::string_view text = body.substr(0, prefix_reach_bytes);
  std::size_t end = text.find("ank");
  if (end == npos) end = text.find("ANK");
  if (end == npos || end == 0 || (text[end - 1] != 'r' && text[end - 1] != 'R')) return none;
  std::string_view before = text.substr(0, end - 1);
  if (before.ends_with("global_")) before.remove_suffix(7);
  if (!opens_field(before)) return none;
  end += 3;
  const std::size_t digits =
      skip(text, end, [](char byte) { return contains(" =:_", {&byte, 1}); });
  const bool ends_line = skip_digits(body, digits) == body.size();
  return digits > end + 2 || ends_line ? none : leading_number(body.substr(digits));
}

}  // namespace

bool PrefixReader::take_task_label(LinePrefix& prefix) {
  const std::string_view text = prefix.body;
  const std::size_t start = skip(text, 0, [](char byte) { return byte == ' '; });
  const std::size_t end = skip_digits(text, start);
  const std::string_view after = text.substr(end, 2);
  const bool looks_labelled = end > start && end <= 6 && (after == ": " || after == ":");
  // Backtraces number their frames in the same way, but amid other lines.
  const bool is_labelled =
      looks_labelled && (task_label_lead_ >= 0 || text.substr(end).starts_with(": ["));
  task_label_lead_ = std::max<std::int64_t>(task_label_lead_ + (looks_labelled ? 1 : -1), -16);
  if (!is_labelled) return false;
  task_label_lead_ = std::max<std::int64_t>(task_label_lead_, 16);
  prefix.task = leading_number(text.substr(start));
  drop_label(prefix, end + 1, true);
  return true;
}

/// pdsh's "host: ", which DeepSpeed shows. A program's name looks the same, so a host must prove
/// itself by what follows it.
bool PrefixReader::take_host_label(LinePrefix& prefix) {
  const std::string_view text = prefix.body;
  const std::size_t end = skip_host(text, 0);
  if (end == 0 || !text.substr(end).starts_with(':')) return false;
  if (!text.substr(end).starts_with(": ")) {
    read_nccl_label(prefix, end);
    return false;
  }
  const std::string_view host = text.substr(0, end);
  const std::string_view rest = text.substr(end + 2);
  if (!hosts_.contains(host)) {
    const bool proves =
        std::ranges::any_of(
            std::array{"[", "Traceback (", "NIC statistics", "# Port ", "NVRM: ", "=====", "GPU 0"},
            [&](const char* start) { return rest.starts_with(start); }) &&
        !rest.starts_with("[Errno");
    const bool is_numbered = std::ranges::any_of(host, [](char byte) { return is_digit(byte); });
    if (!proves || !is_numbered || hosts_.size() >= most_hosts) return false;
    hosts_.emplace(host);
  }
  prefix.host = host;
  prefix.body = rest;
  return true;
}

/// "=== gpu02 eth0 ===", as a loop over nodes prints between their reports.
void PrefixReader::read_heading(std::string_view line) {
  static const pattern::Pattern heading(
      R"(^(?:={2,}>?|-{2,}|#+) +(?:(?:node|host):? +)?(?P<host>[a-z][a-z\d-]*\d[a-z\d-]*)[\w.-]*[:/]?\S*)"
      R"((?: +(?P<port>(?:eth|ib|bond|mlx\d_|en[ops])\d\w*))?)");
  if (const Fields fields(heading, line.substr(0, line.size() > prefix_reach_bytes ? 0 : npos));
      fields) {
    section_host_ = fields.text("host");
    section_port_ = fields.text("port");
  }
}

std::optional<FoundStamp> PrefixReader::stamp_in(std::string_view body) {
  if (!stamped_start_.empty() && body.starts_with(stamped_start_)) return last_stamp_;
  const std::optional<FoundStamp> found = find_stamp(body);
  if (found && found->stamp.year != 0 && body.substr(found->end).starts_with(' ')) {
    stamped_start_ = body.substr(0, found->end + 1);
    last_stamp_ = *found;
  }
  return found;
}

LinePrefix PrefixReader::read(std::string_view line) {
  LinePrefix prefix;
  prefix.body = line;
  if (line.starts_with("==") || line.starts_with("--") || line.starts_with('#')) read_heading(line);
  take_task_label(prefix);
  for (bool took = true; took && !prefix.body.empty();) {
    const char first = prefix.body.front();
    if (first == '[') {
      took = take_bracket_label(prefix);
    } else if (first == '(') {
      took = take_actor_label(prefix);
    } else {
      const bool is_date = prefix.body.size() > 4 && is_digit(first) && prefix.body[4] == '-';
      took = (is_letter(first) || is_digit(first)) && !is_date && take_host_label(prefix);
    }
  }
  if (const auto found = stamp_in(prefix.body)) {
    prefix.time = found->stamp;
    read_system_label(prefix, *found);
  } else {
    prefix.is_system = prefix.body.starts_with("NVRM: ") || prefix.body.starts_with("kernel: ");
  }
  if (prefix.rank == none && !prefix.is_system) prefix.logged_rank = logged_rank_in(prefix.body);
  prefix.section_host = section_host_;
  prefix.section_port = section_port_;
  if (prefix.is_system && prefix.host.empty()) prefix.host = section_host_;
  return prefix;
}

}  // namespace errkb::evidence
