// Calls a function of errkb.h with good arguments, and with each of them in turn made null, empty
// or huge.
#pragma once

#include <doctest/doctest.h>
#include <errkb.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

namespace sweep {

constexpr errkb_status ok = ERRKB_OK;
constexpr errkb_status refused = ERRKB_ERROR_ARGUMENT;
constexpr errkb_status not_found = ERRKB_ERROR_NOT_FOUND;

template <class Value>
struct Argument {
  struct Odd {
    std::string label;
    Value value;
    errkb_status status;
  };

  Value good;
  std::vector<Odd> odd = {};
};

inline const char* long_text() {
  static const std::string text(std::size_t{1} << 20U, 'x');
  return text.c_str();
}

template <class Value>
Argument<Value> needed(Value good) {
  return {good, {{"null", nullptr, refused}}};
}

/// `other` is the status for text that is very long, or is not UTF-8.
inline Argument<const char*> text(const char* good, errkb_status null, errkb_status empty,
                                  errkb_status other) {
  return {good,
          {{"null", nullptr, null},
           {"empty", "", empty},
           {"long", long_text(), other},
           {"not UTF-8", "\xff{}%s\xe4", other}}};
}

inline Argument<const char*> any_text(const char* good) { return text(good, ok, ok, ok); }

/// A list of one.
inline Argument<const char* const*> texts(const char* good, errkb_status empty,
                                          errkb_status other) {
  static std::deque<const char*> lists;
  Argument<const char* const*> list = needed<const char* const*>(&lists.emplace_back(good));
  for (const auto& odd : text(good, refused, empty, other).odd) {
    list.odd.push_back({"a list of " + odd.label, &lists.emplace_back(odd.value), odd.status});
  }
  return list;
}

/// A length or a count.
inline Argument<std::size_t> size(std::size_t good, errkb_status zero = ok) {
  return {good,
          {{"0", 0, zero},
           {"SIZE_MAX", SIZE_MAX, refused},
           {"PTRDIFF_MAX", PTRDIFF_MAX, refused},
           {"2^59", std::size_t{1} << 59U, refused}}};
}

template <class Number>
Argument<Number> any_number(Number good) {
  using Limits = std::numeric_limits<Number>;
  return {good, {{"least", Limits::min(), ok}, {"greatest", Limits::max(), ok}}};
}

inline Argument<int> choice(int last) {
  return {last,
          {{"-1", -1, refused}, {"past", last + 1, refused}, {"INT_MAX", INT32_MAX, refused}}};
}

/// `good` has a field set. `blank` is the status where none is.
template <class Options>
Argument<const Options*> options(const Options& good, errkb_status blank = ok) {
  struct Newer {
    Options options;
    std::array<char, 4096 - sizeof(Options)> tail;
  };
  static std::deque<Newer> kept;
  const auto with = [&](std::size_t struct_size, bool has_fields = true, char last = 0) {
    Newer& made = kept.emplace_back();
    std::memset(&made, 0, sizeof made);
    if (has_fields) made.options = good;
    made.options.struct_size = struct_size;
    made.tail.back() = last;
    return &made.options;
  };
  return {with(sizeof good),
          {{"null", nullptr, blank},
           {"all zero", with(0, false), blank},
           {"fields without a size", with(0), refused},
           {"size 1", with(1), refused},
           {"the size alone", with(sizeof(std::size_t)), blank},
           {"a size that ends within a field", with(sizeof(std::size_t) + 3), refused},
           {"a zeroed tail", with(sizeof(Newer)), ok},
           {"a tail with an option", with(sizeof(Newer), true, 1), refused},
           {"size 2^32", with(std::size_t{1} << 32U), refused},
           {"size SIZE_MAX", with(SIZE_MAX), refused}}};
}

inline void release(char* text) { errkb_string_free(text); }
inline void release(errkb_db* db) { errkb_db_close(db); }
inline void release(errkb_matcher* matcher) { errkb_matcher_free(matcher); }
inline void release(errkb_scanner* scanner) { errkb_scanner_free(scanner); }
inline void release(errkb_report* report) { errkb_report_free(report); }

inline void check_error(errkb_status status, errkb_status expected, errkb_error* error) {
  INFO(std::string(errkb_error_message(error, nullptr)).substr(0, 200));
  CHECK(status == expected);
  CHECK((error != nullptr) == (status != ok && status != ERRKB_STOPPED));
  errkb_error_free(error);
}

/// Adds the output, where the function has one, and the error.
template <class... Parameters, class... Values>
void check_call(errkb_status (*function)(Parameters...), errkb_status expected, Values... values) {
  using Types = std::tuple<Parameters...>;
  const auto call = [&]<std::size_t... At>(std::index_sequence<At...>, auto... rest) {
    return function(static_cast<std::tuple_element_t<At, Types>>(values)..., rest...);
  };
  const std::index_sequence_for<Values...> places;
  errkb_error* error = nullptr;
  if constexpr (sizeof...(Parameters) == sizeof...(Values) + 1) {
    if (expected != ok) CHECK(call(places, nullptr) == expected);
    const errkb_status status = call(places, &error);
    check_error(status, expected, error);
  } else {
    CHECK(call(places, nullptr, nullptr) == refused);
    using Output = std::remove_pointer_t<std::tuple_element_t<sizeof...(Values), Types>>;
    auto output = reinterpret_cast<Output>(&error);  // A stale value, to be overwritten.
    const errkb_status status = call(places, &output, &error);
    check_error(status, expected, error);
    REQUIRE((output != nullptr) == (status == ok));
    release(output);
  }
}

/// The good call comes last, as it may use something up.
template <class Function, class... Values>
void vary(const std::string& name, Function function, const Argument<Values>&... arguments) {
  const std::tuple all(&arguments...);
  const auto call = [&](const std::tuple<Values...>& values, errkb_status expected) {
    std::apply([&](auto... each) { check_call(function, expected, each...); }, values);
  };
  const auto vary_one = [&]<std::size_t At>(std::integral_constant<std::size_t, At>) {
    for (const auto& odd : std::get<At>(all)->odd) {
      INFO((name + ", argument " + std::to_string(At + 1) + ": " + odd.label));
      std::tuple values(arguments.good...);
      std::get<At>(values) = odd.value;
      call(values, odd.status);
    }
  };
  [&]<std::size_t... At>(std::index_sequence<At...>) {
    (vary_one(std::integral_constant<std::size_t, At>()), ...);
  }(std::index_sequence_for<Values...>());
  INFO(name);
  call({arguments.good...}, ok);
}

}  // namespace sweep
