#include <nlohmann/json.hpp>
#include <span>

#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "catalog/builtin.hpp"
#include "diagnose/runbooks.hpp"
#include "draft/draft.hpp"
#include "engine/backup.hpp"
#include "engine/browse.hpp"
#include "engine/check.hpp"
#include "engine/components.hpp"
#include "engine/folders.hpp"
#include "engine/outcomes.hpp"
#include "engine/rulebook.hpp"
#include "engine/search.hpp"
#include "render/graph.hpp"

using namespace errkb;
using namespace errkb::capi;

namespace {

constexpr std::size_t default_search_limit = 10;
constexpr unsigned default_graph_depth = 3;

std::vector<intake::Source> read_sources(const errkb_source* sources, std::size_t count) {
  std::vector<intake::Source> list;
  std::ranges::transform(required_list(sources, count, "sources"), std::back_inserter(list),
                         read_source);
  return list;
}

char* new_json(const model::Json& json) { return new_string(model::dump(json)); }

}  // namespace

errkb_status errkb_db_open(const char* path, const errkb_db_options* options, errkb_db** db,
                           errkb_error** error) {
  const auto open = [&] {
    const errkb_db_options chosen = read_options(options);
    if (path != nullptr && *path == '\0') {
      refuse(model::say("the store's path is empty", "存储文件的路径为空"));
    }
    const bool with_catalog = chosen.no_builtin == 0;
    *db = new errkb_db{engine::KnowledgeBase(
        {.store_path = path != nullptr ? path : engine::default_store_path(),
         .cache_folder =
             chosen.cache_dir != nullptr ? chosen.cache_dir : engine::default_cache_folder(),
         .catalog_folder = optional_text(chosen.catalog_dir),
         .builtin = with_catalog ? &catalog::builtin() : nullptr,
         .rules_folder = optional_text(chosen.rules_dir),
         .lock_wait_ms = chosen.lock_wait_ms,
         .best_effort = chosen.best_effort != 0})};
  };
  return guarded(error, open, db);
}

void errkb_db_close(errkb_db* db) { delete db; }

errkb_status errkb_db_import(errkb_db* db, const errkb_source* sources, size_t count, char** json,
                             errkb_error** error) {
  const auto store = [&] {
    *json = new_json(required(db, "db").base.import_records(read_sources(sources, count)));
  };
  return guarded(error, store, json);
}

errkb_status errkb_db_learn(errkb_db* db, const char* const* paths, size_t count,
                            const errkb_scanner_options* options, char** json,
                            errkb_error** error) {
  bool stopped = false;
  const auto learn = [&] {
    try {
      *json = new_json(engine::learn(required(db, "db").base, required_texts(paths, count, "paths"),
                                     learning_options(read_options(options))));
    } catch (const engine::Stop&) {
      stopped = true;
    }
  };
  const errkb_status status = guarded(error, learn, json);
  return stopped ? ERRKB_STOPPED : status;
}

errkb_status errkb_db_forget(errkb_db* db, char** json, errkb_error** error) {
  const auto forget = [&] {
    *json = new_json({{"logs_forgotten", required(db, "db").base.store().forget()}});
  };
  return guarded(error, forget, json);
}

errkb_status errkb_db_check(const errkb_db* db, const errkb_source* sources, size_t count,
                            const char* language, char** json, errkb_error** error) {
  const auto check = [&] {
    *json = new_json(engine::check_records(required(db, "db").base.now(),
                                           read_sources(sources, count), language_named(language)));
  };
  return guarded(error, check, json);
}

errkb_status errkb_db_export(const errkb_db* db, const char* const* ids, size_t count,
                             char** json_lines, errkb_error** error) {
  const auto write = [&] {
    *json_lines = new_string(
        engine::export_records(required(db, "db").base.now(), required_texts(ids, count, "ids")));
  };
  return guarded(error, write, json_lines);
}

errkb_status errkb_db_export_all(const errkb_db* db, char** json_lines, errkb_error** error) {
  const auto write = [&] {
    *json_lines = new_string(engine::export_all(required(db, "db").base.now()));
  };
  return guarded(error, write, json_lines);
}

errkb_status errkb_db_remove(errkb_db* db, const char* id, errkb_error** error) {
  return guarded(error, [&] { required(db, "db").base.remove(required_text(id, "id")); });
}

errkb_status errkb_db_list(const errkb_db* db, const char* language, char** json,
                           errkb_error** error) {
  const auto list = [&] {
    *json = new_json(engine::list_records(required(db, "db").base.now(), language_named(language)));
  };
  return guarded(error, list, json);
}

errkb_status errkb_db_describe(const errkb_db* db, const char* id, const char* language,
                               char** json, errkb_error** error) {
  const auto describe = [&] {
    *json = new_json(engine::describe_record(required(db, "db").base.now(), required_text(id, "id"),
                                             language_named(language)));
  };
  return guarded(error, describe, json);
}

errkb_status errkb_db_search(const errkb_db* db, const char* query, size_t limit,
                             const char* language, char** json, errkb_error** error) {
  const auto search = [&] {
    const auto results =
        engine::search_records(required(db, "db").base.now(), required_text(query, "query"),
                               limit == 0 ? default_search_limit : limit, language_named(language));
    *json = new_json({{"records", to_json(results)}});
  };
  return guarded(error, search, json);
}

errkb_status errkb_db_graph(const errkb_db* db, const char* id, unsigned depth,
                            errkb_graph_format format, const char* language, char** text,
                            errkb_error** error) {
  const auto draw = [&] {
    const auto chosen =
        static_cast<render::GraphFormat>(number_in(format, ERRKB_GRAPH_SVG, "format"));
    const model::Graph graph =
        engine::graph_around(required(db, "db").base.now(), required_text(id, "id"),
                             depth == 0 ? default_graph_depth : depth, language_named(language));
    *text = new_string(render::write_graph(graph, chosen, language_named(language)));
  };
  return guarded(error, draw, text);
}

errkb_status errkb_db_about(const errkb_db* db, const char* component, const char* language,
                            char** json, errkb_error** error) {
  const auto describe = [&] {
    const engine::KnowledgeBase& base = required(db, "db").base;
    *json = new_json(component == nullptr ? engine::list_components(language_named(language))
                                          : engine::describe_component(base.now(), component,
                                                                       language_named(language)));
  };
  return guarded(error, describe, json);
}

errkb_status errkb_db_runbook(const errkb_db* db, const char* name, const char* language,
                              char** json, errkb_error** error) {
  const auto describe = [&] {
    required(db, "db");
    *json = new_json(name == nullptr ? diagnose::list_runbooks(language_named(language))
                                     : diagnose::describe_runbook(name, language_named(language)));
  };
  return guarded(error, describe, json);
}

errkb_status errkb_record_draft(const void* bytes, size_t length, const char* id, char** json,
                                errkb_error** error) {
  const auto write = [&] {
    *json = new_json(draft::draft_record(required_bytes(bytes, length), optional_text(id)));
  };
  return guarded(error, write, json);
}

errkb_status errkb_db_add_outcome(errkb_db* db, const char* id, const char* fix, int worked,
                                  const char* const* environment, size_t count, char** json,
                                  errkb_error** error) {
  const auto store = [&] {
    *json = new_json(engine::report_outcome(
        required(db, "db").base, required_text(id, "id"), required_text(fix, "fix"), worked != 0,
        engine::read_environment(required_texts(environment, count, "environment"))));
  };
  return guarded(error, store, json);
}

errkb_status errkb_db_withdraw_outcome(errkb_db* db, const char* outcome, errkb_error** error) {
  return guarded(error,
                 [&] { required(db, "db").base.withdraw(required_text(outcome, "outcome")); });
}

errkb_status errkb_db_export_outcomes(const errkb_db* db, const char* id, char** json_lines,
                                      errkb_error** error) {
  const auto write = [&] {
    *json_lines =
        new_string(engine::export_outcomes(required(db, "db").base.now(), optional_text(id)));
  };
  return guarded(error, write, json_lines);
}

errkb_status errkb_matcher_new(const errkb_db* db, const errkb_matcher_options* options,
                               errkb_matcher** matcher, errkb_error** error) {
  const auto compile = [&] {
    const errkb_matcher_options chosen = read_options(options);
    store::Stamp stamp(required(db, "db").base.store().path());
    auto compiled = std::make_shared<const engine::CompiledKnowledge>(db->base.for_matching());
    engine::require_sound_rules(compiled);
    if (chosen.test_builtin_rules != 0) engine::require_sound_builtin_rules(compiled->knowledge);
    *matcher = new errkb_matcher{std::move(compiled), std::move(stamp)};
  };
  return guarded(error, compile, matcher);
}

int errkb_matcher_is_current(const errkb_matcher* matcher) {
  bool is_current = false;
  guarded(nullptr, [&] {
    // A lock ends without a trace in the file.
    is_current = required(matcher, "matcher").stamp.is_current() &&
                 !matcher->compiled->knowledge.store_failure;
  });
  return is_current ? 1 : 0;
}

void errkb_matcher_free(errkb_matcher* matcher) { delete matcher; }
