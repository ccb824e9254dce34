// Counters, and every other reader of a job's lines.
#include "evidence/counters.hpp"

#include <cmath>

#include "evidence/envelope.hpp"
#include "evidence/error_line.hpp"
#include "evidence/gpu_status.hpp"
#include "evidence/launcher.hpp"
#include "evidence/path_origin.hpp"
#include "evidence/sacct.hpp"
#include "evidence/traceback.hpp"
#include "evidence/watchdog.hpp"
#include "fuzz/fuzzing.hpp"

namespace {

using namespace errkb::evidence;
using fuzz::require;

struct Readers {
  void read(std::string_view line) {
    const LinePrefix prefix = prefixes.read(line);
    require(line.ends_with(prefix.body), "the body ends its line");
    require(fuzz::is_utf8(prefix.body) && fuzz::is_utf8(prefix.host),
            "labels are whole characters");
    compare(prefix.time);
    if (const auto found = find_stamp(line)) {
      require(found->begin < found->end && found->end <= line.size(), "a stamp lies in its line");
    }
    if (const auto counter = counters.read(prefix.body)) {
      const std::string digits = std::to_string(counter->value);
      const std::string_view before = line.substr(0, line.size() - digits.size());
      const std::size_t start = before.find_last_not_of('0');
      require(line.ends_with(digits) && !errkb::model::is_digit(before.at(start)),
              "a counter's value is the one written");
    }
    if (const auto row = sacct.read(line)) {
      compare(row->start);
      compare(row->end);
    }
    gpus.read(line);
    launcher.read(prefix.body);
    tracebacks.read(line, ++line_number);
    read_alone(prefix.body);
  }

  void read_alone(std::string_view body) {
    compare(parse_stamp(body));
    compare(read_envelope(body, {}).time);
    form_of(body);
    names_exception(body);
    announces_abort(body);
    quotes_source(body);
    require(fuzz::is_utf8(shape_of(body)), "a shape is whole characters");
    world_size_in(errkb::model::lower_case(body));
    node_list_in(body);
    work_status_in(body);
    collective_in(body);
    origin_of(body);
    trailing_number(body);
    paths.emplace_back(body);
  }

  void compare(const std::optional<Stamp>& time) {
    if (!time) return;
    require(std::isfinite(*time - last_time), "times have a difference");
    require(!to_text(last_time + (*time - last_time)).empty(), "a time can be written");
    last_time = *time;
  }

  PrefixReader prefixes;
  CounterReader counters;
  SacctReader sacct;
  GpuStatusReader gpus;
  LauncherReader launcher;
  TracebackReader tracebacks;
  std::uint64_t line_number = 0;
  Stamp last_time{2025, 3, 6};
  std::vector<std::string> paths;
};

}  // namespace

void fuzz::run(std::string_view input) {
  // The text layer gives them nothing else.
  if (!is_utf8(input) || input.find_first_of("\r\0", 0, 2) != std::string_view::npos) return;
  Readers readers;
  while (!input.empty()) {
    const std::string_view line = take_line(input);
    readers.read(view_of({line.begin(), line.end()}));
  }
  require(nodes_of(readers.paths, {"gpu7"}).size() == readers.paths.size(), "each path has a node");
}
