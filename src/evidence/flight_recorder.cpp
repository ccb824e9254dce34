#include "evidence/flight_recorder.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "evidence/path_origin.hpp"
#include "evidence/pickle.hpp"
#include "model/error.hpp"

namespace errkb::evidence {
namespace {

using model::Json;
using model::member;
using model::say;

constexpr std::size_t entries_kept = 32;

[[noreturn]] void fail(model::Text cause) {
  throw model::Error(model::Fault::io, std::move(cause));
}

/// JSON dumps write some numbers as strings.
std::int64_t number_of(const Json& value) {
  if (value.is_number_integer()) return value.get<std::int64_t>();
  std::int64_t number = -1;
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    std::from_chars(text.data(), text.data() + text.size(), number);
  }
  return number;
}

Json parse(std::string_view bytes) {
  if (starts_like_pickle(bytes)) return read_pickle(bytes);
  // Not in a callback of the parser, with which it takes quadratic time over a list of objects.
  if (const auto excess = model::excess_of_json(bytes, dump_limits)) fail(*excess);
  try {
    return Json::parse(bytes);
  } catch (const Json::parse_error& error) {
    fail(say("the JSON is cut short or damaged at byte {}", "JSON 在第 {} 字节处被截断或已损坏",
             error.byte));
  } catch (const Json::out_of_range&) {
    fail(say("the JSON has a number out of range", "JSON 中有超出范围的数字"));
  }
}

void add_entry(GroupState& group, const Json& entry, std::size_t index) {
  const std::string name = model::string_member(entry, "profiling_name");
  DumpEntry kept{
      index, name.substr(name.find(':') + 1),
      model::dump(member(entry, "input_dtypes")) + model::dump(member(entry, "input_sizes")),
      member(entry, "retired") == true || member(entry, "state") == "completed"};
  if (member(entry, "is_p2p") == true || kept.op.starts_with("send") ||
      kept.op.starts_with("recv")) {
    group.has_transfers = true;
    if (!kept.is_finished && group.open_transfers.size() < entries_kept) {
      group.open_transfers.push_back(std::move(kept));
    }
    return;
  }
  const std::int64_t number =
      std::max(number_of(member(entry, "collective_seq_id")), number_of(member(entry, "seq_id")));
  group.has_counters = true;
  group.enqueued = std::max(group.enqueued, number);
  if (kept.is_finished) group.completed = std::max(group.completed, number);
  auto& last = group.last_collectives;
  // Once the oldest is unfinished it stays: that is where the rank waits.
  if (last.size() >= entries_kept && last.begin()->second.is_finished) last.erase(last.begin());
  if (last.size() < entries_kept) last.insert_or_assign(number, std::move(kept));
}

/// `pg_status` goes by ids of the process's own. Where no entry joins one to its group's name, both
/// were given out in order of creation.
void name_by_order(const Json& document, std::map<std::int64_t, std::string>& names) {
  std::vector<std::int64_t> ids;
  std::map<int, std::string> numbered;
  for (const auto& [id, status] : member(document, "pg_status").items()) {
    ids.push_back(number_of(id));
  }
  for (const auto& [name, group] : member(document, "pg_config").items()) {
    numbered[leading_number(name)] = name;
  }
  if (ids.size() != numbered.size() || numbered.contains(none)) return;
  std::ranges::sort(ids);
  auto id = ids.begin();
  for (const auto& [number, name] : numbered) names.try_emplace(*id++, name);
}

}  // namespace

bool starts_like_json_dump(std::string_view head) {
  return model::trimmed(head).starts_with('{') &&
         (contains(head, "\"pg_config\"") ||
          (contains(head, "\"entries\"") && contains(head, "seq_id\"")));
}

Dump read_dump(const std::string& file, std::string_view bytes) {
  const Json document = parse(bytes);
  if (!member(document, "entries").is_array() && !member(document, "pg_config").is_object()) {
    fail(say("this is no flight recorder dump", "这不是 flight recorder 转储文件"));
  }
  Dump dump{file, trailing_number(file), {}};
  if (dump.rank == none) dump.rank = origin_of(file).rank;
  if (dump.rank == none) {
    fail(say("a flight recorder dump's name must end in its rank",
             "flight recorder 转储的文件名必须以 rank 编号结尾"));
  }
  std::size_t members = 0;
  for (const auto& [name, group] : member(document, "pg_config").items()) {
    const Json& ranks = member(group, "ranks");
    if (name.empty()) continue;
    dump.groups[name].description = model::string_member(group, "desc");
    dump.groups[name].members = numbers_in(model::dump(ranks));
    members += dump.groups[name].members.size();
    if (members > dump_limits.values) {
      fail(say("its groups list over {} ranks", "其中各组列出的 rank 超过 {} 个",
               dump_limits.values));
    }
  }
  std::map<std::int64_t, std::string> names;
  std::size_t index = 0;
  for (const Json& entry : member(document, "entries")) {
    const Json& group = member(entry, "process_group");
    if (group.is_array() && group.size() == 2 && group[0].is_string() && group[1].is_string()) {
      GroupState& state = dump.groups[names[number_of(member(entry, "pg_id"))] = group[0]];
      state.description = group[1];
      add_entry(state, entry, index);
    }
    ++index;
  }
  name_by_order(document, names);
  for (const auto& [id, status] : member(document, "pg_status").items()) {
    const auto name = names.find(number_of(id));
    if (name == names.end()) continue;
    GroupState& state = dump.groups[name->second];
    state.has_counters = true;
    state.enqueued =
        std::max(state.enqueued, number_of(member(status, "last_enqueued_collective")));
    state.completed =
        std::max(state.completed, number_of(member(status, "last_completed_collective")));
  }
  return dump;
}

}  // namespace errkb::evidence
