#include "intake/batch.hpp"

#include <algorithm>
#include <set>

#include "input/files.hpp"
#include "intake/deadends.hpp"
#include "intake/history_check.hpp"
#include "intake/record_limits.hpp"
#include "intake/schema_check.hpp"
#include "model/digest.hpp"
#include "pattern/pattern.hpp"
#include "pattern/program.hpp"

namespace errkb::intake {
namespace {

using model::Json;
using model::member;
using model::Problem;
using model::say;

void check_id(const Json& id, const std::string& field, std::vector<Problem>& problems) {
  if (!id.is_string()) return;
  const auto& text = id.get_ref<const std::string&>();
  if (text.starts_with('-') ||
      std::ranges::any_of(text, [](unsigned char byte) { return byte <= ' ' || byte == 0x7f; })) {
    problems.push_back(
        {.message = say("expected an id without spaces, control characters or a leading \"-\"",
                        "id 不能含空格或控制字符，也不能以“-”开头"),
         .field = field});
  }
}

void check_pattern(const Json& source, const std::string& field, std::vector<Problem>& problems) {
  const auto is_reported = [&](const Problem& problem) { return problem.field == field; };
  if (!source.is_string() || std::ranges::any_of(problems, is_reported)) return;
  try {
    pattern::Pattern(source.get<std::string>()).validate();
  } catch (const model::Error& error) {
    problems.push_back({.message = error.summary(), .field = field});
  }
}

void check_fix_ids(const Json& document, std::vector<Problem>& problems) {
  std::set<std::string> ids;
  for (const char* list : {"workarounds", "dead_ends"}) {
    std::size_t index = 0;
    for (const Json& fix : member(document, list)) {
      const std::string field = fmt::format("{}[{}].id", list, index++);
      const std::string id = model::string_member(fix, "id");
      check_id(member(fix, "id"), field, problems);
      if (!id.empty() && !ids.insert(id).second) {
        problems.push_back({.message = say("another fix of this record has the id \"{}\"",
                                           "本记录中另一个修复的 id 也是“{}”", id),
                            .field = field});
      }
    }
  }
}

void check_capture_tests(const model::Record& record, std::vector<Problem>& problems) {
  for (const auto* fixes : {&record.workarounds, &record.dead_ends}) {
    for (std::size_t index = 0; index < fixes->size(); ++index) {
      const auto check = [&](const model::Condition& part) {
        for (const model::Condition::Capture& test : part.captures) {
          try {
            pattern::require_compilable(pattern::parse(test.pattern));
            pattern::require_compilable(pattern::parse(pattern::whole_text(test.pattern)));
          } catch (const model::Error& error) {
            problems.push_back(
                {.message = error.summary(),
                 .field = fmt::format("{}[{}].when.captures.{}",
                                      fixes == &record.dead_ends ? "dead_ends" : "workarounds",
                                      index, test.name)});
          }
        }
      };
      if (const auto& when = (*fixes)[index].when) for_each_part(*when, check);
    }
  }
}

std::vector<Problem> check_document(const Json& document) {
  std::vector<Problem> problems = check_record_limits(document);
  if (!problems.empty()) return problems;
  problems = check_against(Schema::record, document);
  if (problems.empty()) check_capture_tests(model::read_record(document), problems);
  check_id(member(document, "id"), "id", problems);
  check_pattern(member(document, "regex"), "regex", problems);
  if (const Json& patterns = member(document, "patterns"); patterns.is_array()) {
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      check_pattern(patterns[index], fmt::format("patterns[{}]", index), problems);
    }
  }
  check_fix_ids(document, problems);
  return problems;
}

class BatchReader {
 public:
  void read(const Source& source) {
    const std::size_t found_before = found_ + batch_.problems.size();
    if (source.bytes) {
      read_bytes(source.name, *source.bytes);
    } else {
      input::walk(source.name,
                  {.on_file =
                       [this](const std::string& path, bool named) {
                         if (named || path.ends_with(".json") || path.ends_with(".jsonl") ||
                             path.ends_with(".ndjson")) {
                           read_bytes(path, input::read_file(path));
                         }
                       },
                   .on_problem =
                       [this](Problem problem) { batch_.problems.push_back(std::move(problem)); }});
    }
    if (found_ + batch_.problems.size() == found_before) {
      batch_.problems.push_back({say("no record files here (.json, .jsonl, .ndjson)",
                                     "这里没有记录文件（.json、.jsonl、.ndjson）"),
                                 source.name});
    }
  }

  Batch take() {
    if (batch_.problems.size() > most_problems) {
      batch_.problems.resize(most_problems);
      batch_.problems.push_back({say("problems after the first {} are not listed",
                                     "前 {} 个之后的问题不再列出", most_problems)});
    }
    return std::move(batch_);
  }

 private:
  /// A log of JSON lines, given by mistake, has several for every line.
  static constexpr std::size_t most_problems = 10'000;

  struct Sighting {
    std::string where;
    std::string digest;
  };

  static std::string where(const Place& place) {
    if (place.line != 0) return fmt::format("{}:{}", place.file, place.line);
    return place.record.empty() ? place.file : place.file + " " + place.record;
  }

  void read_bytes(const std::string& name, std::string_view bytes) {
    ++found_;
    read_json_documents(
        name, bytes,
        [this](Json document, const Place& place) {
          if (batch_.problems.size() <= most_problems) add(std::move(document), place);
        },
        batch_.problems);
  }

  void note(std::vector<Problem> problems, Place place) {
    for (Problem& problem : problems) {
      place.message = std::move(problem.message);
      place.field = std::move(problem.field);
      batch_.problems.push_back(place);
    }
  }

  void add(Json document, Place place) {
    // A record may have any key.
    const bool has_id = document.contains("id");
    if (!has_id && document.contains("outcome")) {
      std::vector<Problem> problems = check_outcome(document);
      if (problems.empty()) batch_.outcomes.push_back(model::read_outcome(document));
      note(std::move(problems), std::move(place));
    } else if (!has_id && document.contains("learned_log")) {
      std::vector<Problem> problems = check_learned_log(document);
      if (problems.empty()) batch_.learned_logs.push_back(model::read_learned_log(document));
      note(std::move(problems), std::move(place));
    } else {
      add_record(std::move(document), std::move(place));
    }
  }

  void add_record(Json document, Place place) {
    const bool nested = is_deadends_record(document);
    if (nested) document = from_deadends(std::move(document));
    const std::string id = model::string_member(document, "id");
    std::vector<Problem> problems = check_document(document);
    // Keys in any order are the same record.
    const Sighting sighting{where(place), model::digest(nlohmann::json(document).dump())};
    const auto [earlier, is_new] = sightings_.try_emplace(id, sighting);
    if (!id.empty()) place.record = id;
    if (!id.empty() && earlier->second.digest != sighting.digest) {
      problems.push_back(
          {.message = say("a different record in {} has the same id",
                          "{} 中另一条不同的记录使用了相同的 id", earlier->second.where),
           .field = "id"});
    }
    if (!problems.empty()) {
      ++batch_.invalid_count;
    } else if (is_new) {
      batch_.places[id] = place;
      batch_.documents.push_back(std::move(document));
    }
    for (Problem& problem : problems) {
      problem.field = nested ? deadends_field(problem.field) : problem.field;
    }
    note(std::move(problems), std::move(place));
  }

  Batch batch_;
  std::map<std::string, Sighting> sightings_;  // By id.
  std::size_t found_ = 0;
};

}  // namespace

Batch read_batch(const std::vector<Source>& sources) {
  BatchReader reader;
  for (const Source& source : sources) reader.read(source);
  return reader.take();
}

}  // namespace errkb::intake
