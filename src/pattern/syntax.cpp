#include "pattern/syntax.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <tuple>

#include "model/ascii.hpp"
#include "pattern/cursor.hpp"

namespace errkb::pattern {
namespace {

using Kind = Node::Kind;
using model::say;

constexpr unsigned max_nesting = 100;
constexpr unsigned max_repeat = 65535;

struct Flags {
  bool caseless = true;
  bool verbose = false;
  bool ascii_only = false;
  bool ungreedy = false;
};

Node wrap(Kind kind, Node child, std::string_view marker = {}) {
  Node node{.kind = kind, .marker = marker};
  node.children.push_back(std::move(child));
  return node;
}

/// Lines reach the matcher with these characters already replaced (text/cleaner.cpp).
char32_t as_cleaned(char32_t character) {
  switch (character) {
    case 0xa0:
    case 0x2007:
    case 0x202f: return U' ';
    case 0x17f: return U's';
    case 0x212a: return U'K';
    default: return character;
  }
}

/// Lines have lost these, but a pattern copied from a web page may not have.
bool is_zero_width(const Node& item) {
  return item.kind == Kind::literal &&
         (item.text == U"\u200b" || item.text == U"\u2060" || item.text == U"\ufeff");
}

void append_to_sequence(Node& sequence, Node item) {
  if (is_zero_width(item)) return;
  if (item.kind == Kind::sequence) {
    for (Node& child : item.children) append_to_sequence(sequence, std::move(child));
    return;
  }
  Node* last = sequence.children.empty() ? nullptr : &sequence.children.back();
  if (item.kind == Kind::literal && last != nullptr && last->kind == Kind::literal &&
      last->caseless == item.caseless) {
    last->text += item.text;
  } else {
    sequence.children.push_back(std::move(item));
  }
}

class Parser {
 public:
  explicit Parser(std::string_view pattern) : cursor_(pattern) {}

  Syntax parse() {
    Node root = alternation();
    if (!cursor_.at_end()) {
      cursor_.next();
      cursor_.fail(say("unmatched )", "多余的 )"));
    }
    return {std::move(root), std::move(group_names_)};
  }

 private:
  Node alternation() {
    Node node = wrap(Kind::alternation, sequence());
    while (cursor_.take("|")) node.children.push_back(sequence());
    if (node.children.size() == 1) return std::move(node.children.front());
    return node;
  }

  Node sequence() {
    Node node;
    for (skip_ignored(); quoting_ || !at_sequence_end(); skip_ignored()) {
      append_to_sequence(node, repeated(atom()));
    }
    if (node.children.size() == 1) return std::move(node.children.front());
    return node;
  }

  [[nodiscard]] bool at_sequence_end() const {
    return cursor_.at_end() || cursor_.peek() == U'|' || cursor_.peek() == U')';
  }

  void skip_ignored() {
    while (true) {
      if (cursor_.take("\\E") || (quoting_ && cursor_.at_end())) {
        quoting_ = false;
        continue;
      }
      if (quoting_) return;
      if (cursor_.take("\\Q")) {
        quoting_ = true;
      } else if (cursor_.take("(?#")) {
        cursor_.take_until(')');
      } else if (!flags_.verbose || !skip_layout()) {
        return;
      }
    }
  }

  bool skip_layout() {
    if (!cursor_.take("#")) {
      return cursor_.take(" ") || cursor_.take("\t") || cursor_.take("\n") || cursor_.take("\r");
    }
    while (!cursor_.at_end() && cursor_.peek() != U'\n') cursor_.next();
    return true;
  }

  /// A brace that opens no count is an ordinary character.
  std::optional<std::pair<unsigned, unsigned>> take_bounds() {
    if (quoting_) return std::nullopt;
    if (cursor_.take("*")) return {{0, unbounded}};
    if (cursor_.take("+")) return {{1, unbounded}};
    if (cursor_.take("?")) return {{0, 1}};
    const std::size_t start = cursor_.position();
    if (!cursor_.take("{")) return std::nullopt;
    const std::optional<unsigned> low = cursor_.take_decimal();
    const bool comma = cursor_.take(",");
    const std::optional<unsigned> high = comma ? cursor_.take_decimal() : low;
    if ((!low && !comma) || !cursor_.take("}")) {
      cursor_.rewind(start);
      return std::nullopt;
    }
    if (std::max(low, high) > max_repeat) {
      cursor_.fail(say("a count is above {}", "重复次数超过 {}", max_repeat));
    }
    if (high && low > high) {
      cursor_.fail(say("the counts are out of order", "重复次数的下限大于上限"));
    }
    return {{low.value_or(0), high.value_or(unbounded)}};
  }

  Node repeated(Node item) {
    skip_ignored();
    const auto bounds = take_bounds();
    if (!bounds) return item;
    Node node = wrap(Kind::repeat, std::move(item));
    std::tie(node.min, node.max) = *bounds;
    if (cursor_.take("+")) {
      node.marker = "+";
    } else if (cursor_.take("?") != flags_.ungreedy) {
      node.marker = "?";
    }
    return node;
  }

  [[nodiscard]] Node literal(char32_t character) const {
    return {.kind = Kind::literal, .text = {as_cleaned(character)}, .caseless = flags_.caseless};
  }

  [[nodiscard]] Node char_class(CharClass set) const {
    return {.kind = Kind::char_class, .set = std::move(set), .caseless = flags_.caseless};
  }

  static Node assertion(std::string_view marker) {
    return {.kind = Kind::assertion, .marker = marker};
  }

  Node atom() {
    if (quoting_) return literal(cursor_.next());
    if (take_bounds()) cursor_.fail(say("nothing to repeat", "量词前没有可重复的内容"));
    const char32_t character = cursor_.next();
    switch (character) {
      case U'(': return group();
      case U'[': return char_class(cursor_.take_bracket_class(flags_.ascii_only));
      case U'.': return char_class({{}, {}, true});
      case U'^': return assertion("^");
      case U'$': return assertion("$");
      case U'\\': return escape();
      default: return literal(character);
    }
  }

  Node escape() {
    if (cursor_.take("A")) return assertion("^");
    if (cursor_.take("Z") || cursor_.take("z")) return assertion("$");
    for (const std::string_view marker : {"\\b", "\\B", "\\K"}) {
      if (cursor_.take(marker.substr(1))) return assertion(marker);
    }
    if (cursor_.take("k<")) return backreference(cursor_.take_until('>'));
    if (cursor_.take("k{") || cursor_.take("g{")) return backreference(cursor_.take_until('}'));
    if (CharClass set; cursor_.take_class_escape(set, flags_.ascii_only)) {
      return char_class(std::move(set));
    }
    // As in Python: a leading zero or three digits are octal, anything shorter names a group.
    const std::size_t start = cursor_.position();
    const bool zero = cursor_.peek() == U'0';
    const std::optional<unsigned> number = cursor_.take_decimal();
    if (number && !zero && *number < 100) return backreference(std::to_string(*number));
    cursor_.rewind(start);
    return literal(cursor_.take_character_escape());
  }

  [[nodiscard]] unsigned group_number(const std::string& reference) const {
    unsigned number = 0;
    std::from_chars(reference.data(), reference.data() + reference.size(), number);
    if (number == 0 && !reference.empty()) {
      number =
          static_cast<unsigned>(std::ranges::find(group_names_, reference) - group_names_.begin()) +
          1;
    }
    if (number == 0 || number > group_names_.size()) {
      cursor_.fail(say("there is no earlier group {}", "前面没有分组 {}", reference));
    }
    return number;
  }

  [[nodiscard]] Node backreference(const std::string& reference) const {
    return {
        .kind = Kind::backreference, .group = group_number(reference), .caseless = flags_.caseless};
  }

  /// The rest of a group, through its closing parenthesis. Flags set inside end with it.
  template <class Parse>
  Node enclosed(Flags flags, const Parse& parse_inside) {
    if (++depth_ > max_nesting) {
      cursor_.fail(say("groups are nested over {} deep", "分组嵌套超过 {} 层", max_nesting));
    }
    std::swap(flags_, flags);
    Node node = parse_inside();
    if (!cursor_.take(")")) cursor_.fail(say("missing )", "缺少 )"));
    flags_ = flags;
    --depth_;
    return node;
  }

  Node body(Flags flags) {
    return enclosed(flags, [this] { return alternation(); });
  }

  Node capture(std::string name) {
    group_names_.push_back(std::move(name));
    const auto number = static_cast<unsigned>(group_names_.size());
    Node node = wrap(Kind::capture, body(flags_));
    node.group = number;
    return node;
  }

  Node named_capture(char closer) {
    std::string name = cursor_.take_until(closer);
    const auto is_name_byte = [](char byte) {
      return model::is_word(byte) || static_cast<unsigned char>(byte) > last_ascii;
    };
    if (name.empty() || model::is_digit(name[0]) || !std::ranges::all_of(name, is_name_byte)) {
      cursor_.fail(say("bad group name \"{}\"", "分组名“{}”不合法", name));
    }
    return capture(std::move(name));
  }

  Node conditional() {
    const unsigned number = group_number(cursor_.take_until(')'));
    return enclosed(flags_, [&] {
      Node node = wrap(Kind::conditional, sequence());
      node.children.push_back(cursor_.take("|") ? sequence() : Node());
      node.group = number;
      return node;
    });
  }

  Node flag_group() {
    Flags flags = flags_;
    bool on = true;
    while (!cursor_.take(":")) {
      switch (cursor_.next()) {
        case U')': flags_ = flags; return {};
        case U'-': on = false; break;
        case U'i': flags.caseless = on; break;
        case U'x': flags.verbose = on; break;
        case U'a': flags.ascii_only = on; break;
        case U'U': flags.ungreedy = on; break;
        case U'm':
        case U's':
        case U'u':
        case U'J': break;  // These change nothing within one line.
        default: cursor_.fail(say("this kind of group is not supported", "不支持这种分组"));
      }
    }
    return body(flags);
  }

  Node group() {
    if (!cursor_.take("?")) return capture({});
    for (const std::string_view marker : {"=", "!", "<=", "<!"}) {
      if (cursor_.take(marker)) return wrap(Kind::lookaround, body(flags_), marker);
    }
    if (cursor_.take("P<") || cursor_.take("<")) return named_capture('>');
    if (cursor_.take("'")) return named_capture('\'');
    if (cursor_.take("P=")) return backreference(cursor_.take_until(')'));
    if (cursor_.take(">")) return wrap(Kind::atomic, body(flags_));
    if (cursor_.take("(")) return conditional();
    return flag_group();
  }

  Cursor cursor_;
  Flags flags_;
  bool quoting_ = false;
  unsigned depth_ = 0;
  std::vector<std::string> group_names_;
};

}  // namespace

Syntax parse(std::string_view pattern) { return Parser(pattern).parse(); }

std::size_t least_fixed_bytes(const Node& node) {
  std::size_t bytes = 0;
  switch (node.kind) {
    case Kind::literal: {
      std::string text;
      for (const char32_t character : node.text) append_utf8(text, character);
      return text.size();
    }
    case Kind::alternation:
    case Kind::conditional:
      bytes = std::numeric_limits<std::size_t>::max();
      for (const Node& child : node.children) bytes = std::min(bytes, least_fixed_bytes(child));
      return bytes;
    default:
      if (node.kind == Kind::repeat && node.min == 0) return 0;
      if (node.kind == Kind::lookaround && node.marker.ends_with('!')) return 0;
      for (const Node& child : node.children) bytes += least_fixed_bytes(child);
      return bytes;
  }
}

std::size_t breadth_of(const Node& node) {
  constexpr std::size_t beyond_any_limit = 1U << 30U;
  std::size_t breadth = node.kind == Kind::char_class ? 1 : 0;
  if (node.text.size() > long_text) breadth += node.text.size();
  for (const Node& child : node.children) breadth += breadth_of(child);
  const std::size_t copies = node.max == unbounded ? node.min : node.max;
  if (copies > 1) {
    for_each_node(node, [&](const Node& part) { breadth += part.text.size(); });
    breadth *= copies;
  }
  return std::min(breadth, beyond_any_limit);
}

}  // namespace errkb::pattern
