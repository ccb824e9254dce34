// What every C entry point does on its way in and out. This layer checks arguments and turns
// exceptions into statuses; it decides nothing.
#pragma once

#include <errkb.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <string>

#include "engine/knowledge.hpp"
#include "model/error.hpp"
#include "store/stamp.hpp"

struct errkb_db {
  errkb::engine::KnowledgeBase base;
};

struct errkb_matcher {
  std::shared_ptr<const errkb::engine::CompiledKnowledge> compiled;
  errkb::store::Stamp stamp;
};

namespace errkb::capi {

/// Call inside a catch block.
errkb_status status_of_current_exception(errkb_error** error) noexcept;

[[noreturn]] void refuse(const model::Text& cause);

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) refuse(model::say("`{}` must not be NULL", "`{}` 不能为 NULL", name));
  return *pointer;
}

/// Refuses a count of items that no memory could hold, as a negative number cast to size_t is.
void require_real(std::size_t count, std::size_t item_bytes, const char* name);

template <class Item>
std::span<Item> required_list(Item* items, std::size_t count, const char* name) {
  if (count == 0) return {};
  require_real(count, sizeof(Item), name);  // NOLINT(bugprone-sizeof-expression): any kind of item.
  return {&required(items, name), count};
}

inline std::string required_text(const char* text, const char* name) {
  return &required(text, name);
}
inline std::string optional_text(const char* text) { return text == nullptr ? "" : text; }
std::string_view required_bytes(const void* bytes, std::size_t length);
std::vector<std::string> required_texts(const char* const* texts, std::size_t count,
                                        const char* name);
intake::Source read_source(const errkb_source& source);
/// `name` is of what only a summary has.
void require_summary(bool is_summary, const char* name);
model::Language language_named(const char* name) noexcept;
/// For errkb_string_free().
char* new_string(const std::string& text);

/// Runs a call's body. Each output is cleared first, so a failure leaves it NULL.
template <class Body, class... Output>
errkb_status guarded(errkb_error** error, const Body& body, Output**... outputs) noexcept {
  if (error != nullptr) *error = nullptr;
  ((outputs != nullptr ? static_cast<void>(*outputs = nullptr) : void()), ...);
  try {
    (required(outputs, "the output"), ...);
    body();
    return ERRKB_OK;
  } catch (...) {
    return status_of_current_exception(error);
  }
}

inline bool all_zero(const unsigned char* bytes, std::size_t count) {
  return std::all_of(bytes, bytes + count, [](unsigned char byte) { return byte == 0; });
}

/// The caller's options, which may come from an older or a newer header.
template <class Options>
Options read_options(const Options* given) {
  constexpr std::size_t largest_plausible = 4096;
  Options options{};
  if (given == nullptr) return options;
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  const std::size_t size = given->struct_size;
  // A struct of zeros means the defaults, but one with fields set and no size is a mistake.
  if (size == 0 && all_zero(bytes, sizeof(Options))) return options;
  if (size == 0 || size % alignof(Options) != 0 || size > largest_plausible) {
    refuse(model::say("`struct_size` is not set; start from the options' _INIT",
                      "未设置 `struct_size`；请用选项对应的 _INIT 初始化"));
  }
  const std::size_t known = std::min(size, sizeof(Options));
  if (!all_zero(bytes + known, size - known)) {
    refuse(model::say("an option is set that errkb {} does not have",
                      "设置了 errkb {} 不支持的选项", ERRKB_VERSION));
  }
  std::memcpy(&options, bytes, known);
  return options;
}

/// A C enum holds any int, which C++ may not read as the enum.
template <class Enum>
int number_in(const Enum& field, int last, const char* name) {
  int number = 0;
  static_assert(sizeof(Enum) == sizeof(int));
  std::memcpy(&number, &field, sizeof number);
  if (number < 0 || number > last) {
    refuse(model::say("`{}` has no value {}", "`{}` 不能取值 {}", name, number));
  }
  return number;
}

}  // namespace errkb::capi
