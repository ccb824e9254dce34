#include "summary/templates.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "summary/line_shape.hpp"
#include "summary/word_set.hpp"

namespace errkb::summary {
namespace {

constexpr int most_rounds = 4;
constexpr std::size_t least_fixed_words = 3;

// How many words must be seen in one place, all else being equal, before it counts as variable.
constexpr std::uint8_t never = 0;
constexpr std::uint8_t announced = 1;  // "for user alice"
constexpr std::uint8_t likely = 2;     // "from db-east"
constexpr std::uint8_t possible = 4;
constexpr std::uint8_t unlikely =
    10;  // What looks like an error code, but may be an order's number.

constexpr WordSet<1024> vocabulary(
    "a an the is are was were be been has have had do does did not no non can cannot could will "
    "would may must should and or but if of to in on at by for from with without into as out up "
    "down off over too all any some this that it its already still again only more less new old "
    "error errors warning fatal failure fault panic exception timeout abort crash deadlock "
    "overflow underflow mismatch conflict leak success ok true false null nil none unknown invalid "
    "valid illegal bad wrong full empty busy idle dead alive lost found broken corrupt stale slow "
    "high low large small long short big late early ready open offline online absent present "
    "forbidden duplicate incomplete unauthorized reset shut hung stuck gone read write close load "
    "save store send receive get set put post fetch push pull create delete remove update insert "
    "select drop add start stop restart init parse bind listen accept connect disconnect lock "
    "unlock mount unmount copy move rename flush sync commit rollback upload download import "
    "export encode decode encrypt decrypt login logout lookup resolve allocate release acquire "
    "compile link build install run exec fork kill seek stat scan check verify backup restore "
    "disk queue buffer cache memory heap stack pool table index file directory folder socket pipe "
    "port network device driver kernel cpu gpu fan power thread process task job request response "
    "header body input output source target local remote client server primary replica master "
    "peer proxy database schema query row column key value name type size length format version "
    "data metadata config password publickey token certificate signature checksum handshake "
    "address route channel stream block page packet frame message event signal quota limit space "
    "time first last left right min max integer string float number boolean object array list "
    "internal external public private tcp udp http https ssl tls dns");

struct Word {
  std::string_view gap;  // The spaces and punctuation before it.
  std::string_view text;
  std::uint8_t needs = never;
  bool is_variable = false;
};

/// Ends with an empty word, whose gap is the shape's last punctuation.
using Words = std::vector<Word>;

bool is_name_byte(char byte) { return is_word(byte) || is_among(byte, "-.$/@"); }

std::size_t word_end(std::string_view shape, std::size_t at) {
  if (shape.substr(at).starts_with(variable_mark)) return at + variable_mark.size();
  if (is_beyond_ascii(shape[at])) return run_end(shape, at, is_beyond_ascii);
  if (!is_word(shape[at])) return at;
  return run_begin(shape, run_end(shape, at, is_name_byte), [](char byte) { return byte == '.'; });
}

Words words_of(std::string_view shape) {
  Words words;
  std::size_t gap = 0;
  for (std::size_t at = 0; at < shape.size();) {
    const std::size_t end = word_end(shape, at);
    if (end == at) {
      ++at;
      continue;
    }
    const std::string_view text = shape.substr(at, end - at);
    words.push_back({shape.substr(gap, at - gap), text, never, text == variable_mark});
    gap = at = end;
  }
  words.push_back({shape.substr(gap), {}});
  return words;
}

/// Whether the word is likelier to say what happened than to whom.
bool has_meaning(std::string_view word) {
  if (vocabulary.contains(word) || ends_with_any(word, "Error", "Exception")) return true;
  // Constants and identifiers: ENOENT, OOMKilled, sendPacket.
  if (std::ranges::any_of(word.substr(1), is_upper)) return true;
  return word.size() > 5 && word.find_first_of("-.") == std::string_view::npos &&
         ends_with_any(word, "ed", "ing", "ion", "ble", "ment", "ly", "ive", "ity", "ure");
}

std::uint8_t variants_needed(const Words& words, std::size_t index) {
  static constexpr WordSet owners(
      "user username account host hostname node server peer client tenant customer group role "
      "table database topic queue bucket pod container namespace service project volume package "
      "module branch interface device named");
  static constexpr WordSet prepositions("for from by on at as in of to with");
  static constexpr WordSet adjectives("invalid unknown illegal such missing");
  static constexpr WordSet sequels("is has was does not from on in at for with");
  const auto text_at = [&](std::size_t at) { return at < words.size() ? words[at].text : ""; };
  const Word& word = words[index];
  const Word& next = words[index + 1];
  const std::string_view previous = text_at(index - 1);
  const bool ends_clause = next.text.empty() || next.gap != " " || sequels.contains(next.text);
  const bool follows_chinese_owner =
      ends_with_any(previous, "用户", "主机", "节点", "账号", "租户");
  if (is_beyond_ascii(word.text.front())) {
    return follows_chinese_owner && word.text.size() <= 9 && next.gap == " " ? possible : never;
  }
  // Keys, functions, and the program or logger that speaks.
  if (is_among(byte_at(next.gap, 0), index == 0 ? "=([:\"" : "=(\"") && word.gap != "\"") {
    return never;
  }
  if (is_upper(word.text.front()) && is_digit(word.text.back())) {
    return index > 0 && !vocabulary.contains(previous) ? unlikely : never;
  }
  const std::string_view lead = text_at(index - 2);
  const bool is_object = prepositions.contains(lead) || adjectives.contains(lead);
  // Users choose their names freely, "backup" and "Marketing" among them.
  if (previous == "user" && is_object && next.text == "from") return announced;
  if (has_meaning(word.text)) return never;
  if (follows_chinese_owner ||
      (owners.contains(previous) && (sequels.contains(next.text) || (is_object && ends_clause)))) {
    return announced;
  }
  const bool is_compound = word.text.find('-') != std::string_view::npos;
  const bool is_placed = prepositions.contains(previous) && previous != "to" && previous != "with";
  return (is_placed && ends_clause) ||
                 (is_compound && (prepositions.contains(previous) || owners.contains(previous)))
             ? likely
             : possible;
}

std::size_t fixed_words_in(const Words& words) {
  std::size_t count = 0;
  for (const Word& word : words) {
    if (word.is_variable || word.text.empty()) continue;
    // A Chinese word is about two characters of three bytes.
    count += is_beyond_ascii(word.text.front()) ? (word.text.size() + 5) / 6 : 1;
  }
  return count;
}

std::string text_of(const Words& words) {
  std::string text;
  for (const Word& word : words) {
    text.append(word.gap).append(word.is_variable ? variable_mark : word.text);
  }
  return text;
}

struct Group {
  Words words;
  std::vector<std::size_t> members;
  std::size_t fixed_words = 0;

  void make_variable(std::size_t index) {
    Word& word = words[index];
    const std::size_t least = least_fixed_words - (word.needs == announced ? 1 : 0);
    if (word.is_variable || fixed_words <= least) return;
    word.is_variable = true;
    --fixed_words;
  }
};

void merge_equal(std::vector<Group>& groups) {
  std::unordered_map<std::string, std::size_t> index_of;
  std::vector<Group> merged;
  for (Group& group : groups) {
    const auto [found, is_new] = index_of.try_emplace(text_of(group.words), merged.size());
    if (is_new) {
      merged.push_back(std::move(group));
    } else {
      std::vector<std::size_t>& members = merged[found->second].members;
      members.insert(members.end(), group.members.begin(), group.members.end());
    }
  }
  groups = std::move(merged);
}

std::uint64_t hash_at(std::string_view text, std::size_t position) {
  std::uint64_t hash = (position + 1) * 0x9e3779b97f4a7c15U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  hash = (hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93U;
  return hash ^ (hash >> 32U);
}

/// One word of one group. Places with equal `rest` are in groups that differ only there.
struct Place {
  std::uint64_t rest;
  std::uint32_t group;
  std::uint32_t index;
};

std::vector<Place> sorted_places(const std::vector<Group>& groups) {
  std::vector<Place> places;
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    const Words& words = groups[group].words;
    const std::size_t first = places.size();
    std::uint64_t whole = 0;
    for (std::uint32_t index = 0; index < words.size(); ++index) {
      const Word& word = words[index];
      const std::size_t position = std::size_t{2} * index;
      const std::uint64_t own = hash_at(word.is_variable ? variable_mark : word.text, position);
      whole += own + hash_at(word.gap, position + 1);
      if (word.is_variable || word.needs != never) places.push_back({own, group, index});
    }
    for (Place& place : std::span(places).subspan(first)) place.rest = whole - place.rest;
  }
  std::ranges::sort(places, {},
                    [](const Place& place) { return std::tie(place.rest, place.group); });
  return places;
}

void mark_variables(std::vector<Group>& groups) {
  const std::vector<Place> places = sorted_places(groups);
  const auto word_at = [&](const Place& place) -> const Word& {
    return groups[place.group].words[place.index];
  };
  for (auto first = places.begin(), last = first; first != places.end(); first = last) {
    last = std::find_if(first, places.end(),
                        [&](const Place& place) { return place.rest != first->rest; });
    if (last - first < 2) continue;
    // A number or an address in the same place is as good as several names.
    const bool has_value =
        std::any_of(first, last, [&](const Place& place) { return word_at(place).is_variable; });
    const auto variants = std::max<std::ptrdiff_t>(last - first, has_value ? possible : 0);
    for (const Place& place : std::span(first, last)) {
      if (std::cmp_greater_equal(variants, word_at(place).needs)) {
        groups[place.group].make_variable(place.index);
      }
    }
  }
}

Group group_of(std::string_view shape, std::size_t member) {
  Group group{words_of(shape), {member}};
  group.fixed_words = fixed_words_in(group.words);
  for (std::size_t index = 0; index + 1 < group.words.size(); ++index) {
    Word& word = group.words[index];
    if (!word.is_variable) word.needs = variants_needed(group.words, index);
    if (word.needs == announced) group.make_variable(index);
  }
  return group;
}

/// Spells out again the names that turned out to be the same in all members.
void restore_shared_words(Group& group, std::span<const std::string_view> shapes) {
  for (Word& word : group.words) word.is_variable = false;
  for (const std::size_t member : std::span(group.members).subspan(1)) {
    const Words other = words_of(shapes[member]);
    for (std::size_t index = 0; index < std::min(other.size(), group.words.size()); ++index) {
      if (other[index].text != group.words[index].text) group.words[index].is_variable = true;
    }
  }
}

}  // namespace

std::vector<Template> group_shapes(std::span<const std::string_view> shapes) {
  std::vector<Group> groups;
  groups.reserve(shapes.size());
  for (const std::string_view shape : shapes) groups.push_back(group_of(shape, groups.size()));
  merge_equal(groups);
  for (int round = 0; round < most_rounds; ++round) {
    const std::size_t before = groups.size();
    mark_variables(groups);
    merge_equal(groups);
    if (groups.size() == before) break;
  }
  for (Group& group : groups) restore_shared_words(group, shapes);
  merge_equal(groups);

  std::vector<Template> templates;
  templates.reserve(groups.size());
  for (Group& group : groups) {
    std::ranges::sort(group.members);
    templates.push_back({text_of(group.words), std::move(group.members)});
  }
  return templates;
}

}  // namespace errkb::summary
