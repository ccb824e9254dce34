// For the targets that go through errkb.h.
#pragma once

#include <errkb.h>

#include <memory>

#include "fuzz/fuzzing.hpp"

namespace fuzz {

using Scanner = std::unique_ptr<errkb_scanner, decltype(&errkb_scanner_free)>;

inline const errkb_matcher* builtin_matcher() {
  static const errkb_matcher* const matcher = [] {
    errkb_db* db = nullptr;
    errkb_matcher* made = nullptr;
    errkb_db_open(scratch_path("store").c_str(), nullptr, &db, nullptr);
    require(errkb_matcher_new(db, nullptr, &made, nullptr) == ERRKB_OK, "the catalog opens");
    errkb_db_close(db);
    return made;
  }();
  return matcher;
}

/// Bad input may be refused, but is never an internal error.
template <class Function, class... Arguments>
bool call(Function function, Arguments... arguments) {
  errkb_error* error = nullptr;
  const errkb_status status = function(arguments..., &error);
  require(status != ERRKB_ERROR_INTERNAL && status != ERRKB_ERROR_MEMORY,
          errkb_error_message(error, nullptr));
  errkb_error_free(error);
  return status == ERRKB_OK;
}

/// Null where the options are refused.
inline Scanner new_scanner(const errkb_scanner_options& options) {
  errkb_scanner* scanner = nullptr;
  call(errkb_scanner_new, builtin_matcher(), &options, &scanner);
  return {scanner, errkb_scanner_free};
}

inline std::string finish(const Scanner& scanner) {
  errkb_report* report = nullptr;
  require(call(errkb_scanner_finish, scanner.get(), &report), "a scan has a result");
  const char* text = errkb_report_json(report);
  require(text != nullptr && is_utf8(text), "a result is UTF-8");
  std::string json = text;
  errkb_report_free(report);
  return json;
}

inline bool render(const std::string& json, errkb_format format) {
  char* text = nullptr;
  if (!call(errkb_render, json.c_str(), format, "zh", &text)) return false;
  require(is_utf8(text), "a page is UTF-8");
  errkb_string_free(text);
  return true;
}

}  // namespace fuzz
