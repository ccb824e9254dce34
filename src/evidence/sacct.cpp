#include "evidence/sacct.hpp"

#include <algorithm>

#include "evidence/fields.hpp"

namespace errkb::evidence {

std::vector<std::string_view> SacctReader::cells_of(std::string_view line) const {
  if (contains(header_, "|")) return split(line, '|');
  std::vector<std::string_view> cells;
  std::size_t begin = 0;
  for (const std::size_t end : column_ends_) {
    cells.push_back(model::trimmed(line.substr(std::min(begin, line.size()), end - begin)));
    begin = end;
  }
  return cells;
}

std::optional<JobRow> SacctReader::read(std::string_view line) {
  if (contains(line, "JobID") && contains(line, "State") && !contains(line, "=")) {
    header_ = line;
    column_ends_.clear();
    return {};
  }
  if (header_.empty()) return {};
  if (line.starts_with("--") && line.find_first_not_of("- ") == std::string_view::npos) {
    for (std::size_t at = 1; at <= line.size(); ++at) {
      if (line[at - 1] == '-' && (at == line.size() || line[at] == ' ')) column_ends_.push_back(at);
    }
    return {};
  }
  const std::vector<std::string_view> names = cells_of(header_);
  const std::vector<std::string_view> cells = cells_of(line);
  const auto cell = [&](std::string_view name) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    return index < std::min(names.size(), cells.size()) ? cells[index] : std::string_view();
  };
  const std::string_view id = cell("JobID").empty() ? cell("JobIDRaw") : cell("JobID");
  if (leading_number(id.substr(0, 1)) == none || cell("State").empty() ||
      !model::is_letter(cell("State").front())) {
    header_.clear();
    return {};
  }
  // A cell that ends in + was cut to fit its column.
  const std::string_view state = cell("State").substr(0, cell("State").find_first_of(" +"));
  const std::string_view nodes = cell("NodeList");
  const bool has_nodes = !nodes.ends_with('+') && !nodes.starts_with("None");
  std::vector<std::string> hosts =
      hosts_in(has_nodes && listed_names_ < most_listed_names ? nodes : "");
  listed_names_ += hosts.size();
  return JobRow{.job = std::string(id.substr(0, id.find('.'))),
                .is_step = contains(id, "."),
                .state = std::string(state.starts_with("OUT_OF_ME") ? "OUT_OF_MEMORY" : state),
                .exit_code = std::string(cell("ExitCode")),
                .nodes = std::move(hosts),
                .failed_node = node_name(cell("FailedNode")),
                .start = parse_stamp(cell("Start")),
                .end = parse_stamp(cell("End"))};
}

}  // namespace errkb::evidence
