#include "evidence/pickle.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "model/error.hpp"

namespace errkb::evidence {
namespace {

using model::Json;
using model::say;

constexpr std::size_t most_text_bytes = std::size_t{256} << 20U;

// The names are those of Python's pickletools.
enum class Op : std::uint8_t {
  mark = '(',
  stop = '.',
  binint = 'J',
  binint1 = 'K',
  binint2 = 'M',
  none = 'N',
  binfloat = 'G',
  binunicode = 'X',
  append = 'a',
  appends = 'e',
  binget = 'h',
  long_binget = 'j',
  binput = 'q',
  long_binput = 'r',
  setitem = 's',
  setitems = 'u',
  tuple = 't',
  empty_tuple = ')',
  empty_list = ']',
  empty_dict = '}',
  proto = 0x80,
  tuple1 = 0x85,
  tuple2 = 0x86,
  tuple3 = 0x87,
  newtrue = 0x88,
  newfalse = 0x89,
  long1 = 0x8a,
  short_binunicode = 0x8c,
  memoize = 0x94,
  frame = 0x95
};

/// The memo refers to containers that are filled later, so values are a graph until the end.
struct Value {
  Json plain;                 // For a container, an empty one of its kind.
  std::vector<Value*> items;  // Of a dict, keys and values in turn.
};

class Unpickler {
 public:
  explicit Unpickler(std::string_view bytes) : bytes_(bytes) {}

  Json read() {
    for (auto op = static_cast<Op>(number(1)); op != Op::stop; op = static_cast<Op>(number(1))) {
      if (!read_scalar(op) && !read_container(op) && !read_bookkeeping(op)) {
        --at_;
        fail(say("opcode {:#04x} is not plain data", "操作码 {:#04x} 不是纯数据",
                 static_cast<unsigned>(op)));
      }
      require_few(std::max({values_.size(), stack_.size() + added_, marks_.size(), memo_.size()}));
    }
    return to_json(top(), 0);
  }

 private:
  [[noreturn]] void fail(const model::Text& cause) const {
    throw model::Error(model::Fault::io,
                       say("pickle, byte {}: {}", "pickle 第 {} 字节：{}", at_, cause));
  }
  [[noreturn]] void fail_as_damaged() const { fail(say("it is damaged", "内容已损坏")); }

  void require_few(std::size_t values) const {
    if (values <= dump_limits.values) return;
    fail(say("it holds too much: over {} values", "内容过多：值超过 {} 个", dump_limits.values));
  }

  void count_text(const std::string& text) {
    text_bytes_ += text.size();
    if (text_bytes_ <= most_text_bytes) return;
    fail(say("it holds too much: over {} MiB of text", "内容过多：文本超过 {} MiB",
             most_text_bytes >> 20U));
  }

  std::string_view take(std::uint64_t count) {
    if (count > bytes_.size() - at_) fail(say("it is cut short", "内容被截断"));
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  std::uint64_t number(std::size_t count) {
    const std::string_view part = take(count);
    std::uint64_t value = 0;
    for (std::size_t at = part.size(); at-- > 0;) {
      value = value << 8U | static_cast<unsigned char>(part[at]);
    }
    return value;
  }

  std::int64_t signed_number(std::size_t count) {
    const std::uint64_t value = number(count);
    if (count == 0 || count >= 8) return static_cast<std::int64_t>(value);
    const std::uint64_t sign = std::uint64_t{1} << (8 * count - 1);
    return static_cast<std::int64_t>((value ^ sign) - sign);
  }

  bool push(Json plain, std::vector<Value*> items = {}) {
    added_ += items.size();
    stack_.push_back(&values_.emplace_back(Value{std::move(plain), std::move(items)}));
    return true;
  }

  Value& top() {
    if (stack_.empty()) fail_as_damaged();
    return *stack_.back();
  }

  std::vector<Value*> pop(std::size_t count) {
    if (count > stack_.size()) fail_as_damaged();
    std::vector<Value*> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<Value*> pop_to_mark() {
    if (marks_.empty()) fail_as_damaged();
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return pop(stack_.size() - mark);
  }

  bool add(const std::vector<Value*>& items, Json::value_t type) {
    if (top().plain.type() != type || (type == Json::value_t::object && items.size() % 2 != 0)) {
      fail_as_damaged();
    }
    added_ += items.size();
    top().items.insert(top().items.end(), items.begin(), items.end());
    return true;
  }

  bool read_scalar(Op op) {
    switch (op) {
      case Op::none: return push(nullptr);
      case Op::newtrue: return push(true);
      case Op::newfalse: return push(false);
      case Op::binint1: return push(number(1));
      case Op::binint2: return push(number(2));
      case Op::binint: return push(signed_number(4));
      case Op::long1: return push(signed_number(number(1)));
      case Op::binfloat: return push(std::bit_cast<double>(__builtin_bswap64(number(8))));
      case Op::binunicode: return push(take(number(4)));
      case Op::short_binunicode: return push(take(number(1)));
      default: return false;
    }
  }

  bool read_container(Op op) {
    switch (op) {
      case Op::empty_dict: return push(Json::object());
      case Op::empty_list:
      case Op::empty_tuple: return push(Json::array());
      case Op::tuple1: return push(Json::array(), pop(1));
      case Op::tuple2: return push(Json::array(), pop(2));
      case Op::tuple3: return push(Json::array(), pop(3));
      case Op::tuple: return push(Json::array(), pop_to_mark());
      case Op::append: return add(pop(1), Json::value_t::array);
      case Op::appends: return add(pop_to_mark(), Json::value_t::array);
      case Op::setitem: return add(pop(2), Json::value_t::object);
      case Op::setitems: return add(pop_to_mark(), Json::value_t::object);
      default: return false;
    }
  }

  bool read_bookkeeping(Op op) {
    if (op == Op::proto || op == Op::frame) {
      take(op == Op::proto ? 1 : 8);
    } else if (op == Op::mark) {
      marks_.push_back(stack_.size());
    } else if (op == Op::memoize) {
      memo_.emplace(memo_.size(), &top());
    } else if (op == Op::binput || op == Op::long_binput) {
      memo_[number(op == Op::binput ? 1 : 4)] = &top();
    } else if (op == Op::binget || op == Op::long_binget) {
      const auto kept = memo_.find(number(op == Op::binget ? 1 : 4));
      if (kept == memo_.end()) fail_as_damaged();
      stack_.push_back(kept->second);
    } else {
      return false;
    }
    return true;
  }

  std::string to_key(const Value& value, std::size_t depth) {
    is_in_key_ = true;
    const Json json = to_json(value, depth);
    is_in_key_ = false;
    return json.is_string() ? json.get<std::string>() : model::dump(json);
  }

  /// The limits also stop cycles, and values that the memo repeats without end.
  Json to_json(const Value& value, std::size_t depth) {
    require_few(++written_);
    if (value.plain.is_string()) count_text(value.plain.get_ref<const std::string&>());
    Json json = value.plain;
    if (json.is_structured() && depth == model::JsonLimits::depth) {
      fail(say("it holds too much: it is nested over {} deep", "内容过多：嵌套超过 {} 层", depth));
    }
    if (json.is_array()) {
      for (const Value* item : value.items) json.push_back(to_json(*item, depth + 1));
    } else if (json.is_object()) {
      // Python allows none, and each key within a key would be escaped again, which doubles it.
      if (is_in_key_) fail(say("a key holds a dict", "键中含有字典"));
      if (value.items.size() / 2 > dump_limits.keys) {
        fail(say("an object has over {} keys", "对象的键超过 {} 个", dump_limits.keys));
      }
      auto& members = json.get_ref<Json::object_t&>();
      members.reserve(value.items.size() / 2);  // One that grows copies all that it holds.
      for (std::size_t index = 0; index < value.items.size(); index += 2) {
        std::string key = to_key(*value.items[index], depth + 1);
        // Appended, since looking for an equal key would take quadratic time.
        members.emplace_back(std::move(key), to_json(*value.items[index + 1], depth + 1));
      }
    }
    return json;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  std::deque<Value> values_;
  std::vector<Value*> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::uint64_t, Value*> memo_;
  std::size_t added_ = 0;  // To containers.
  std::size_t written_ = 0;
  std::size_t text_bytes_ = 0;
  bool is_in_key_ = false;
};

}  // namespace

bool starts_like_pickle(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
}

Json read_pickle(std::string_view bytes) { return Unpickler(bytes).read(); }

}  // namespace errkb::evidence
