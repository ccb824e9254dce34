#include "evidence/path_origin.hpp"

#include <algorithm>
#include <map>

#include "model/ascii.hpp"

namespace errkb::evidence {
namespace {

using model::npos;

using pattern::Pattern;

struct Word {
  std::size_t begin;
  std::size_t end;
};

std::vector<Word> words_of(std::string_view path) {
  std::vector<Word> words;
  for (std::size_t begin = 0; begin < path.size();) {
    const std::size_t end = std::min(path.find_first_of("-_./ ", begin), path.size());
    if (end > begin) words.push_back({begin, end});
    begin = end + 1;
  }
  return words;
}

/// An archive counts as a folder, so that a job's bundle tells all that its files did.
std::string unpacked(std::string_view path) {
  std::string plain(path);
  std::ranges::replace(plain, '!', '/');
  return plain;
}

std::string without_digits(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char byte) { return model::is_digit(byte); });
  return rest;
}

/// A word that says what a file holds, not whose it is.
bool is_descriptive(std::string_view word) {
  static const Pattern descriptive(
      "^(?:after|app|attempt|before|console|counters?|dmesg|dump|end|err|error|ethtool|exp|job|"
      "journal|json|kern|kernel|logs?|messages|nccl|none|nvidia|out|output|part|perfquery|q|rank|"
      "run|sacct|sample|slurm|smi|snap|snapshot|start|stderr|stdout|step|sys|syslog|system|t|task|"
      "trace|train|training|try|txt|v|workerlog|eth|ib|mlx|bond|en[ops]\\w*)\\d*$");
  return descriptive.matches(word);
}

/// The last stretch of words that is among `known`.
std::string known_node_in(std::string_view path, const std::set<std::string>& known) {
  constexpr std::size_t most_words = 8;
  const std::vector<Word> words = words_of(path);
  for (std::size_t last = words.size(); last-- > 0;) {
    for (std::size_t first = last - std::min(last, most_words); first <= last; ++first) {
      std::string name(path.substr(words[first].begin, words[last].end - words[first].begin));
      if (known.contains(name)) return name;
    }
  }
  return {};
}

/// The first stretch of other than descriptive words that starts with a letter and has a digit.
std::string likely_node_in(std::string_view name) {
  std::size_t begin = npos;
  std::string_view stretch;
  const auto is_numbered = [&] { return without_digits(stretch) != stretch; };
  for (const Word& word : words_of(name)) {
    const std::string_view text = name.substr(word.begin, word.end - word.begin);
    const bool is_apart = word.begin > 0 && name[word.begin - 1] != '-';
    if (is_descriptive(text) || is_apart) {
      if (is_numbered()) break;
      if (is_descriptive(text) || name[word.begin - 1] == '.') begin = npos;
    }
    if (begin == npos && model::is_letter(text.front()) && !is_descriptive(text)) {
      begin = word.begin;
    }
    if (begin != npos) stretch = name.substr(begin, word.end - begin);
  }
  return is_numbered() ? std::string(stretch) : "";
}

/// From the file's own name outwards, passing over the folders that torchrun names at random.
std::vector<std::string> likely_nodes_in(std::string_view path) {
  constexpr std::size_t most_levels = 3;
  std::vector<std::string_view> names = split(path, '/');
  if (origin_of(path).attempt != none) {
    names.resize(names.size() - std::min<std::size_t>(names.size(), 4));
  }
  std::vector<std::string> likely;
  for (std::size_t level = 0; level < std::min(names.size(), most_levels); ++level) {
    std::string node = likely_node_in(names[names.size() - 1 - level]);
    if (!node.empty()) likely.push_back(std::move(node));
  }
  return likely;
}

}  // namespace

PathOrigin origin_of(std::string_view path) {
  static const Pattern torchrun(
      R"(^(?P<run>(?:.*/)?)attempt_(?P<attempt>\d+)/(?P<local>\d+)/[^/]+$)");
  static const Pattern rank(
      R"((?:^.*[/_.-]|^)(?:rank|workerlog)[_.-]?(?P<rank>\d+)[^/]*(?:/[^/]+)?$)");
  static const Pattern other_rank(R"((?:local|node|lora)[_-]rank)");
  static const Pattern port(
      R"((?:^|[/_.-])(?P<port>(?:eth|ib|bond|rdma|mlx\d_|en[ops]|ib[ps])\d[a-z\d]*)[^/]*$)");
  // Patterns take valid UTF-8 only, and file names need not be.
  std::string plain = unpacked(path);
  std::ranges::replace_if(
      plain, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; }, '?');
  const Fields worker(torchrun, plain);
  return {.rank = other_rank.matches(plain) ? none : Fields(rank, plain).number("rank"),
          .local_rank = worker.number("local"),
          .attempt = worker.number("attempt"),
          .run_folder = worker.text("run"),
          .port = Fields(port, plain).text("port")};
}

int trailing_number(std::string_view path) {
  const std::string_view name = path.substr(path.find_last_of("/!") + 1);
  const std::size_t last = name.find_last_of("0123456789");
  if (last == npos || (last + 1 < name.size() && name[last + 1] != '.')) return none;
  return leading_number(name.substr(name.find_last_not_of("0123456789", last) + 1));
}

std::vector<std::string> nodes_of(const std::vector<std::string>& paths,
                                  const std::set<std::string>& known) {
  static const Pattern usual(
      R"(^(?:node|host|gpu|cn|dgx|hgx|nid|compute|ip)[a-z_-]{0,2}\d[\da-z-]{0,14}$)");
  std::vector<std::vector<std::string>> likely;
  std::map<std::string, std::set<std::string>> by_shape;
  for (const std::string& name : known) by_shape[without_digits(name)].insert(name);
  for (const std::string& given : paths) {
    std::string path = unpacked(given);
    std::ranges::replace_if(
        path, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; }, ' ');
    likely.push_back(likely_nodes_in(path));
    for (const std::string& name : likely.back()) by_shape[without_digits(name)].insert(name);
  }
  std::vector<std::string> nodes;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    nodes.push_back(known_node_in(unpacked(paths[index]), known));
    for (const std::string& name : likely[index]) {
      if (nodes.back().empty() &&
          (usual.matches(name) || by_shape[without_digits(name)].size() > 1)) {
        nodes.back() = name;
      }
    }
  }
  return nodes;
}

}  // namespace errkb::evidence
