#include "engine/knowledge.hpp"

#include <algorithm>
#include <set>

#include "engine/cache.hpp"
#include "engine/rulebook.hpp"
#include "intake/batch.hpp"
#include "summary/succession.hpp"

namespace errkb::engine {
namespace {

using model::Error;
using model::Fault;
using model::say;

constexpr std::size_t ids_suggested = 3;

match::FilterDatabase cached_filters(const std::string& folder,
                                     const std::vector<model::Outline>& records,
                                     match::Source source, std::optional<model::Problem>& trouble) {
  const auto compile = [&] { return match::compile_filters(records, source, match::host_cpu()); };
  if (records.empty()) return compile();
  const auto loaded = match::FilterDatabase::load(cached(
      folder, match::filter_origin(records, source), [&] { return compile().serialize(); },
      &trouble));
  return loaded ? *loaded : compile();
}

std::vector<match::Layer> compile_layers(const Knowledge& knowledge,
                                         std::optional<model::Problem>& cache_trouble) {
  std::vector<match::Layer> layers;
  for (const Knowledge::Layer& layer : knowledge.layers) {
    std::vector<model::Outline> records = layer.records->outlines();
    const auto filters = [&](match::Source source, std::string_view BuiltinCatalog::* built) {
      // The built-in filters do not load under another version of Hyperscan.
      auto loaded = layer.compiled != nullptr ? match::FilterDatabase::load(layer.compiled->*built)
                                              : std::nullopt;
      return loaded ? *loaded
                    : cached_filters(knowledge.cache_folder, records, source, cache_trouble);
    };
    match::FilterDatabase patterns =
        filters(match::Source::patterns, &BuiltinCatalog::pattern_filters);
    match::FilterDatabase wordings =
        filters(match::Source::wordings, &BuiltinCatalog::wording_filters);
    layers.push_back({std::move(records), std::move(patterns), std::move(wordings)});
  }
  return layers;
}

intake::Batch read_valid(const std::vector<intake::Source>& sources,
                         const model::Text& consequence) {
  intake::Batch batch = intake::read_batch(sources);
  if (batch.problems.empty()) return batch;
  const std::size_t count = batch.problems.size();
  throw Error(Fault::record,
              say(count == 1 ? "{}: {} problem" : "{}: {} problems", "{}：共 {} 个问题",
                  consequence, count),
              std::move(batch.problems));
}

}  // namespace

const Knowledge::Layer* Knowledge::layer_of(const std::string& id) const {
  const auto found = std::find_if(layers.rbegin(), layers.rend(), [&](const Layer& layer) {
    return layer.records->record(id) != nullptr;
  });
  return found == layers.rend() ? nullptr : &*found;
}

const Knowledge::Layer& Knowledge::require(const std::string& id) const {
  if (const Layer* layer = layer_of(id)) return *layer;
  model::Text message = say("no record has the id \"{}\"", "没有 id 为“{}”的记录", id);
  std::size_t suggested = 0;
  for (const std::string& other : ids()) {
    if (other.find(id) == std::string::npos || ++suggested > ids_suggested) continue;
    message = suggested == 1
                  ? say("{}; ids that contain it: {}", "{}；包含它的 id：{}", message, other)
                  : say("{}, {}", "{}、{}", message, other);
  }
  throw Error(Fault::not_found, message);
}

std::shared_ptr<const model::Record> Knowledge::record(const std::string& id) const {
  const Layer* layer = layer_of(id);
  return layer == nullptr ? nullptr : layer->records->record(id);
}

const store::Snapshot* Knowledge::store() const {
  return !layers.empty() && layers.back().origin == Origin::user ? layers.back().records.get()
                                                                 : nullptr;
}

std::vector<std::string> Knowledge::ids() const {
  std::set<std::string> ids;
  for (const Layer& layer : layers) {
    for (std::string& id : layer.records->ids()) ids.insert(std::move(id));
  }
  return {ids.begin(), ids.end()};
}

CompiledKnowledge::CompiledKnowledge(Knowledge records)
    : knowledge(std::move(records)), matcher(compile_layers(knowledge, cache_warning)) {}

void CompiledKnowledge::add_troubles(std::vector<model::Problem>& problems,
                                     std::vector<model::Problem>& warnings) const {
  if (knowledge.store_failure) problems.insert(problems.begin(), *knowledge.store_failure);
  if (cache_warning && knowledge.warns_of_cache) warnings.push_back(*cache_warning);
}

std::shared_ptr<const store::Snapshot> read_catalog(const std::string& folder) {
  return store::Snapshot::of_documents(
      folder,
      read_valid({{folder}}, say("the catalog cannot be used", "记录目录无法使用")).documents);
}

KnowledgeBase::KnowledgeBase(const Options& options)
    : store_(options.store_path, options.lock_wait_ms) {
  catalog_.warns_of_cache = options.best_effort;
  catalog_.cache_folder = options.cache_folder;
  if (!options.rules_folder.empty()) catalog_.rulebook = read_rulebook(options.rules_folder);
  if (!options.catalog_folder.empty()) {
    catalog_.layers.push_back({read_catalog(options.catalog_folder), Origin::catalog});
  } else if (options.builtin != nullptr) {
    catalog_.layers.push_back(
        {store::Snapshot::over_image("the built-in catalog", options.builtin->store_image),
         Origin::catalog, options.builtin});
  }
  is_store_optional_ = options.best_effort && !catalog_.layers.empty();
  if (!is_store_optional_) store_.require_store_or_nothing();
}

Knowledge KnowledgeBase::now() const {
  Knowledge knowledge = catalog_;
  if (auto records = store_.snapshot()) {
    knowledge.layers.push_back({std::move(records), Origin::user});
  }
  return knowledge;
}

Knowledge KnowledgeBase::for_matching() const {
  try {
    return now();
  } catch (const Error& error) {
    if (!is_store_optional_) throw;
    Knowledge knowledge = catalog_;
    knowledge.store_failure = {
        say("{}. This result goes by the catalog alone, without your records and outcomes",
            "{}。本结果仅依据记录目录，未使用你的记录和反馈结果", error.summary())};
    return knowledge;
  }
}

model::Json KnowledgeBase::import_records(const std::vector<intake::Source>& sources) const {
  const intake::Batch batch = read_valid(sources, say("nothing was imported", "未导入任何记录"));
  const auto [replaced, outcomes_added, logs_added] =
      store_.put(batch.documents, batch.outcomes, batch.learned_logs, summary::edges_above_chance);
  return {{"store", store_.path()},
          {"added", batch.documents.size() - replaced},
          {"replaced", replaced},
          {"outcomes_added", outcomes_added},
          {"outcomes_known", batch.outcomes.size() - outcomes_added},
          {"logs_added", logs_added},
          {"logs_known", batch.learned_logs.size() - logs_added}};
}

void KnowledgeBase::withdraw(const std::string& outcome_id) const {
  if (store_.withdraw(outcome_id)) return;
  throw Error(Fault::not_found,
              say("no outcome has the id \"{}\"", "没有 id 为“{}”的结果", outcome_id));
}

void KnowledgeBase::remove(const std::string& id) const {
  if (store_.remove(id)) return;
  static_cast<void>(catalog_.require(id));
  throw Error(
      Fault::argument,
      say("{} is built in and cannot be removed; import a record with this id to take its place",
          "{} 是内置记录，无法删除；可以导入相同 id 的记录来覆盖它", id));
}

}  // namespace errkb::engine
