#include "match/filter_database.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "match/keys.hpp"
#include "model/error.hpp"
#include "pattern/filter.hpp"

namespace errkb::match {
namespace {

// Plain strings are what Hyperscan finds fastest by far, unless they turn up on every line.
constexpr double least_rarity = 2.3;
// A line with so rare a key of just one pattern mostly matches, so other words would rule out
// little.
constexpr double telling_rarity = 11;
// Hyperscan has no limit on its compile time, which for anything but strings can run to minutes.
// Other branches without telling words go by what words they have, or are tried on every line.
constexpr std::size_t most_whole_branches = 32;
constexpr std::size_t most_nodes_of_whole_branch = 32;

struct Filter {
  unsigned number;
  pattern::Branch branch;
  bool is_context;
  bool is_whole;  ///< The branch itself goes to Hyperscan, loosened.
};

struct Use {
  Filter* filter;
  std::vector<pattern::Choice> also_needed = {};
  bool is_telling = false;
};

/// By expression.
using Uses = std::map<std::string, std::vector<Use>>;

bool is_better_whole(const pattern::Branch& branch) {
  if (!branch.choices.empty() && pattern::rarity_of(branch.choices.front()) >= least_rarity) {
    return false;
  }
  std::size_t nodes = 0;
  for_each_node(*branch.node, [&](const pattern::Node& /*node*/) { ++nodes; });
  return nodes <= most_nodes_of_whole_branch;
}

Uses uses_of(std::vector<Filter>& filters, const KeyChooser& chooser) {
  Uses uses;
  for (Filter& filter : filters) {
    if (filter.is_whole) {
      uses[pattern::loose_expression(*filter.branch.node)].push_back({&filter});
    } else if (filter.branch.choices.empty()) {
      uses[pattern::any_line].push_back({&filter});
    } else {
      for (Key& key : chooser.keys_for(filter.branch)) {
        uses[literal_expression(key.text)].push_back(
            {&filter, std::move(key.also_needed),
             pattern::rarity_of_text(key.text) >= telling_rarity});
      }
    }
  }
  return uses;
}

/// Gives up whole branches that Hyperscan refused, so that no one pattern keeps out the others.
void loosen(const Uses& uses, const Refusal& refusal) {
  bool loosened = false;
  std::size_t number = 0;
  for (const auto& [expression, users] : uses) {
    if (const std::size_t own = number++; refusal.expression.value_or(own) != own) continue;
    for (const Use& use : users) loosened = std::exchange(use.filter->is_whole, false) || loosened;
  }
  if (loosened) return;
  throw model::Error(model::Fault::internal,
                     model::say("Hyperscan failed: {}", "Hyperscan 出错：{}", refusal.cause));
}

std::uint32_t append_words(std::vector<char>& words, const std::vector<pattern::Choice>& choices) {
  if (choices.empty()) return 0;
  const auto start = static_cast<std::uint32_t>(words.size());
  for (const pattern::Choice& choice : choices) {
    for (const std::string& word : choice) {
      words.push_back(static_cast<char>(word.size()));
      words.insert(words.end(), word.begin(), word.end());
    }
    words.push_back(0);
  }
  words.push_back(0);
  return start;
}

void append_part(std::string& bytes, std::string_view part) {
  const std::uint64_t size = part.size();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
}

std::optional<std::string_view> take_part(std::string_view& bytes) {
  std::uint64_t size = 0;
  if (bytes.size() < sizeof size) return std::nullopt;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&size), sizeof size));
  if (size > bytes.size()) return std::nullopt;
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

template <class Item>
void append_table(std::string& bytes, const std::vector<Item>& table) {
  append_part(bytes, {reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Item)});
}

template <class Item>
bool take_table(std::string_view& bytes, std::vector<Item>& table) {
  const std::optional<std::string_view> part = take_part(bytes);
  if (!part) return false;
  table.resize(part->size() / sizeof(Item));
  part->copy(reinterpret_cast<char*>(table.data()), table.size() * sizeof(Item));
  return true;
}

}  // namespace

FilterDatabase FilterDatabase::compile(const std::vector<NumberedPattern>& patterns, Cpu cpu) {
  std::deque<pattern::Syntax> syntaxes;
  std::vector<Filter> filters;
  KeyChooser chooser;
  std::size_t whole_branches = 0;
  for (const auto& [number, source, is_context] : patterns) {
    for (pattern::Branch& branch : branches_of(syntaxes.emplace_back(pattern::parse(source)))) {
      chooser.count(branch);
      const bool is_whole = is_better_whole(branch) && ++whole_branches <= most_whole_branches;
      filters.push_back({number, std::move(branch), is_context, is_whole});
    }
  }
  while (true) {
    const Uses uses = uses_of(filters, chooser);
    FilterDatabase database;
    std::vector<std::string> expressions;
    std::vector<std::string> without_context;
    for (const auto& [expression, users] : uses) {
      expressions.push_back(expression);
      const auto is_context = [](const Use& use) { return use.filter->is_context; };
      without_context.push_back(std::ranges::all_of(users, is_context) ? "" : expression);
      for (const Use& use : users) {
        const bool is_enough = use.is_telling && users.size() == 1;
        database.suspects_.push_back(
            {use.filter->number, is_enough ? 0 : append_words(database.words_, use.also_needed)});
      }
      database.first_suspects_.push_back(static_cast<std::uint32_t>(database.suspects_.size()));
    }
    const auto compiled = ExpressionSet::compile(expressions, cpu);
    if (const auto* set = std::get_if<ExpressionSet>(&compiled)) {
      database.expressions_ = *set;
      if (without_context == expressions) return database;
      const auto lesser = ExpressionSet::compile(without_context, cpu);
      if (std::holds_alternative<ExpressionSet>(lesser)) {
        database.without_context_ = std::get<ExpressionSet>(lesser);
      }
      return database;
    }
    loosen(uses, std::get<Refusal>(compiled));
  }
}

std::optional<FilterDatabase> FilterDatabase::load(std::string_view bytes) {
  FilterDatabase loaded;
  if (!take_table(bytes, loaded.first_suspects_) || !take_table(bytes, loaded.suspects_) ||
      !take_table(bytes, loaded.words_)) {
    return std::nullopt;
  }
  const std::optional<std::string_view> all = take_part(bytes);
  const std::optional<ExpressionSet> expressions = all ? ExpressionSet::load(*all) : std::nullopt;
  if (!expressions) return std::nullopt;
  if (const auto lesser = take_part(bytes)) loaded.without_context_ = ExpressionSet::load(*lesser);
  loaded.expressions_ = *expressions;
  return loaded;
}

std::string FilterDatabase::serialize() const {
  std::string bytes;
  append_table(bytes, first_suspects_);
  append_table(bytes, suspects_);
  append_table(bytes, words_);
  append_part(bytes, expressions_.serialize());
  if (without_context_) append_part(bytes, without_context_->serialize());
  return bytes;
}

bool FilterDatabase::has_words(const text::FoldedLine& line, const Suspect& suspect) const {
  for (const char* at = &words_[suspect.words]; *at != 0; ++at) {
    bool is_met = false;
    for (; *at != 0; at += 1 + *at) {
      is_met = is_met || line.contains({at + 1, static_cast<std::size_t>(*at)});
    }
    if (!is_met) return false;
  }
  return true;
}

}  // namespace errkb::match
