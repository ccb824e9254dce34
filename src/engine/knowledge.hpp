// The catalog with the user's records over it. The engine runs the layers below in order, and
// leaves handles and argument checks to `capi`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "intake/source.hpp"
#include "match/matcher.hpp"
#include "model/error.hpp"
#include "store/store.hpp"

namespace errkb::engine {

/// The catalog as the build compiled it, for this CPU.
struct BuiltinCatalog {
  std::string_view store_image;
  std::string_view pattern_filters;
  std::string_view wording_filters;
  std::string_view search_index;
};

struct Rulebook;

enum class Origin : std::uint8_t { catalog, user };

/// The records at one moment.
struct Knowledge {
  struct Layer {
    std::shared_ptr<const store::Snapshot> records;
    Origin origin;
    const BuiltinCatalog* compiled = nullptr;
  };

  /// The top layer that has this record, or null.
  [[nodiscard]] const Layer* layer_of(const std::string& id) const;
  /// As layer_of(), but throws model::Error.
  [[nodiscard]] const Layer& require(const std::string& id) const;
  /// Null where there is no such record.
  [[nodiscard]] std::shared_ptr<const model::Record> record(const std::string& id) const;
  /// The user's store, or null.
  [[nodiscard]] const store::Snapshot* store() const;
  /// In order.
  [[nodiscard]] std::vector<std::string> ids() const;

  std::vector<Layer> layers;                      ///< The bottom one first.
  std::string cache_folder;                       ///< Empty for no cache.
  std::shared_ptr<const Rulebook> rulebook = {};  ///< Null for the built-in rules alone.
  /// Why the user's store is not among the layers.
  std::optional<model::Problem> store_failure = {};
  bool warns_of_cache = false;
};

/// Knowledge ready to search with. Immutable, so threads share it.
struct CompiledKnowledge {
  explicit CompiledKnowledge(Knowledge records);

  /// Adds what went wrong with the store and the cache to a report's lists.
  void add_troubles(std::vector<model::Problem>& problems,
                    std::vector<model::Problem>& warnings) const;

  Knowledge knowledge;
  std::optional<model::Problem> cache_warning;
  match::Matcher matcher;
};

/// A folder of record files, as a snapshot. Throws model::Error with every problem.
std::shared_ptr<const store::Snapshot> read_catalog(const std::string& folder);

class KnowledgeBase {
 public:
  struct Options {
    std::string store_path;
    std::string cache_folder = {};
    std::string catalog_folder = {};          ///< Takes the place of `builtin`.
    const BuiltinCatalog* builtin = nullptr;  ///< Must outlive everything made from it.
    std::string rules_folder = {};
    unsigned lock_wait_ms = 0;  ///< 0 for the default.
    bool best_effort = false;   ///< As errkb.h has it.
  };

  explicit KnowledgeBase(const Options& options);

  [[nodiscard]] Knowledge now() const;
  /// As now(), but with `best_effort` a store that cannot be read is left out.
  [[nodiscard]] Knowledge for_matching() const;
  [[nodiscard]] const store::StoreFile& store() const { return store_; }
  [[nodiscard]] model::Json import_records(const std::vector<intake::Source>& sources) const;
  void remove(const std::string& id) const;
  void withdraw(const std::string& outcome_id) const;

 private:
  store::StoreFile store_;
  Knowledge catalog_;
  bool is_store_optional_ = false;
};

}  // namespace errkb::engine
