// errkb.h with owning types, for the clients in C++. What a failure means is left to each.
#pragma once

#include <errkb.h>

#include <memory>
#include <new>
#include <string>
#include <vector>

namespace errkb::client {

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// For the library's arrays of strings. They refer to `texts`.
inline std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

/// Borrowed from the report.
inline const char* json_text_of(const errkb_report& report) {
  const char* json = errkb_report_json(&report);
  if (json == nullptr) throw std::bad_alloc();
  return json;
}

/// The base of a `Client` whose `fail(errkb_status, const errkb_error&)` throws. Where memory ran
/// out, std::bad_alloc is thrown instead.
template <class Client>
class Calls {
 public:
  /// Calls a library function with its error parameter added. False if a callback stopped it.
  template <class Function, class... Args>
  bool call(Function function, Args... args) const {  // NOLINT(modernize-use-nodiscard)
    errkb_error* error = nullptr;
    const errkb_status status = function(args..., &error);
    const Owned<errkb_error> owned(error, errkb_error_free);
    if (status == ERRKB_OK || status == ERRKB_STOPPED) return status == ERRKB_OK;
    if (error == nullptr) throw std::bad_alloc();
    static_cast<const Client&>(*this).fail(status, *error);
  }

  /// As call(), for a function that makes a handle.
  template <class Handle, class Function, class... Args>
  Owned<Handle> make(void (*release)(Handle*), Function function, Args... args) const {
    Handle* handle = nullptr;
    call(function, args..., &handle);
    return {handle, release};
  }

  /// As call(), for a function that gives text.
  template <class Function, class... Args>
  std::string text(Function function, Args... args) const {
    return make(errkb_string_free, function, args...).get();
  }

 private:
  friend Client;
  Calls() = default;
};

}  // namespace errkb::client
