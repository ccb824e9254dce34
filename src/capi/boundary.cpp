#include "capi/boundary.hpp"

#include <array>
#include <nlohmann/json.hpp>

using errkb::model::Error;
using errkb::model::Fault;
using errkb::model::Language;

namespace {

const char* name_of(Fault fault) {
  switch (fault) {
    case Fault::argument: return "argument";
    case Fault::not_found: return "not_found";
    case Fault::io: return "io";
    case Fault::record: return "record";
    case Fault::store: return "store";
    case Fault::busy: return "busy";
    case Fault::internal: break;
  }
  return "internal";
}

}  // namespace

struct errkb_error {
  explicit errkb_error(const Error& error) {
    for (const Language language : {Language::english, Language::chinese}) {
      const auto index = static_cast<std::size_t>(language);
      json.at(index) = errkb::model::dump({{"error", error.summary().in(language)},
                                           {"code", name_of(error.fault())},
                                           {"problems", to_json(error.problems(), language)}});
      // The way through JSON repairs a file name that is not UTF-8.
      message.at(index) = errkb::model::Json::parse(errkb::model::dump(error.message(language)));
    }
  }
  std::array<std::string, 2> message;
  std::array<std::string, 2> json;
};

namespace errkb::capi {
namespace {

errkb_status status_of(Fault fault) {
  switch (fault) {
    case Fault::argument: return ERRKB_ERROR_ARGUMENT;
    case Fault::not_found: return ERRKB_ERROR_NOT_FOUND;
    case Fault::io: return ERRKB_ERROR_IO;
    case Fault::record: return ERRKB_ERROR_RECORD;
    case Fault::store: return ERRKB_ERROR_STORE;
    case Fault::busy: return ERRKB_ERROR_BUSY;
    case Fault::internal: break;
  }
  return ERRKB_ERROR_INTERNAL;
}

errkb_status hand_over(const Error& failure, errkb_error** error) {
  if (error != nullptr) *error = new errkb_error(failure);
  return status_of(failure.fault());
}

}  // namespace

errkb_status status_of_current_exception(errkb_error** error) noexcept {
  try {
    try {
      throw;
    } catch (const Error& failure) {
      return hand_over(failure, error);
    } catch (const std::bad_alloc&) {
      return ERRKB_ERROR_MEMORY;
    } catch (const std::exception& failure) {
      return hand_over(
          {Fault::internal, model::say("internal error: {}", "内部错误：{}", failure.what())},
          error);
    } catch (...) {
      return hand_over(
          {Fault::internal, model::say("the callback threw an exception", "回调函数抛出了异常")},
          error);
    }
  } catch (...) {
    return ERRKB_ERROR_MEMORY;
  }
}

void refuse(const model::Text& cause) { throw Error(Fault::argument, cause); }

void require_real(std::size_t count, std::size_t item_bytes, const char* name) {
  constexpr std::uint64_t largest_address_space = std::uint64_t{1} << 56U;
  if (count > std::min<std::uint64_t>(largest_address_space, PTRDIFF_MAX) / item_bytes) {
    refuse(model::say("the length of `{}` is negative, or more than any memory holds",
                      "`{}` 的长度为负数，或超出了任何内存的容量", name));
  }
}

std::string_view required_bytes(const void* bytes, std::size_t length) {
  if (length == 0) return "";
  return {required_list(static_cast<const char*>(bytes), length, "bytes").data(), length};
}

std::vector<std::string> required_texts(const char* const* texts, std::size_t count,
                                        const char* name) {
  std::vector<std::string> list;
  list.reserve(std::min<std::size_t>(count, 1024));  // The count is not yet to be trusted.
  for (const char* text : required_list(texts, count, name)) {
    list.push_back(required_text(text, name));
  }
  return list;
}

intake::Source read_source(const errkb_source& source) {
  intake::Source read{required_text(source.name, "name")};
  if (source.bytes != nullptr) read.bytes = required_bytes(source.bytes, source.length);
  return read;
}

void require_summary(bool is_summary, const char* name) {
  if (is_summary) return;
  refuse(model::say("`{}` needs ERRKB_MODE_SUMMARY", "`{}` 需要 ERRKB_MODE_SUMMARY", name));
}

Language language_named(const char* name) noexcept {
  const std::string_view tag = name == nullptr ? "" : name;
  return tag.starts_with("zh") || tag.starts_with("ZH") ? Language::chinese : Language::english;
}

char* new_string(const std::string& text) {
  char* copy = new char[text.size() + 1];
  std::memcpy(copy, text.c_str(), text.size() + 1);
  return copy;
}

}  // namespace errkb::capi

const char* errkb_version() { return ERRKB_VERSION; }

// NOLINTNEXTLINE(readability-non-const-parameter): it takes what the `char**` outputs give.
void errkb_string_free(char* string) { delete[] string; }

const char* errkb_error_message(const errkb_error* error, const char* language) {
  return error == nullptr
             ? ""
             : error->message.at(static_cast<std::size_t>(errkb::capi::language_named(language)))
                   .c_str();
}

const char* errkb_error_json(const errkb_error* error, const char* language) {
  return error == nullptr
             ? "null"
             : error->json.at(static_cast<std::size_t>(errkb::capi::language_named(language)))
                   .c_str();
}

void errkb_error_free(errkb_error* error) { delete error; }
