#include "http/library.hpp"

namespace errkb::http {
namespace {

constexpr std::chrono::seconds pause_after_failed_reload{2};

Words words_of(const errkb_error* error) {
  return {errkb_error_message(error, "en"), errkb_error_message(error, "zh")};
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

int read_from_view(void* buffer, std::size_t capacity, std::size_t* length, void* view) {
  std::string_view& rest = *static_cast<std::string_view*>(view);
  *length = rest.copy(static_cast<char*>(buffer), capacity);
  rest.remove_prefix(*length);
  return 0;
}

int stop_when_late(const errkb_progress* /*progress*/, void* deadline) {
  return Clock::now() >= *static_cast<const Clock::time_point*>(deadline) ? 1 : 0;
}

}  // namespace

Library::Library(Owned<errkb_db> db, Owned<errkb_matcher> matcher, Log log)
    : db_(std::move(db)), log_(std::move(log)), matcher_(std::move(matcher)) {}

void Library::fail(errkb_status status, const errkb_error& error) const {
  switch (status) {
    // These two speak only of the request. The others may name the server's files.
    case ERRKB_ERROR_ARGUMENT: throw Refusal::bad_parameter(words_of(&error));
    case ERRKB_ERROR_NOT_FOUND: throw Refusal::not_found(words_of(&error));
    case ERRKB_ERROR_MEMORY: throw Refusal::too_many_bytes();
    default:
      log_(words_of(&error));
      throw status == ERRKB_ERROR_INTERNAL ? Refusal::internal() : Refusal::store_unavailable();
  }
}

std::shared_ptr<const errkb_matcher> Library::matcher() {
  const std::scoped_lock lock(reloading_);
  if (Clock::now() < next_reload_ || errkb_matcher_is_current(matcher_.get()) != 0) return matcher_;
  errkb_matcher* fresh = nullptr;
  errkb_error* error = nullptr;
  const errkb_status status = errkb_matcher_new(db_.get(), nullptr, &fresh, &error);
  const Owned<errkb_error> owned(error, errkb_error_free);
  const Words cause = words_of(error);
  const bool is_news = std::exchange(last_complaint_, cause.english) != cause.english;
  if (status == ERRKB_OK) {
    matcher_ = Owned<errkb_matcher>(fresh, errkb_matcher_free);
    return matcher_;
  }
  next_reload_ = Clock::now() + pause_after_failed_reload;
  if (is_news) {
    log_({"going on with the records as they were: " + cause.english,
          "继续使用此前的记录：" + cause.chinese});
  }
  return matcher_;
}

std::optional<std::string> Library::answer(const Question& question, std::string_view log,
                                           Clock::time_point deadline) {
  const std::vector<const char*> environment = client::pointers_to(question.environment);
  const std::vector<const char*> tried = client::pointers_to(question.tried);
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = question.mode;
  options.language = question.language.c_str();
  options.environment = environment.data();
  options.environment_count = environment.size();
  options.tried = tried.data();
  options.tried_count = tried.size();
  options.encoding = or_null(question.encoding);
  options.threads = 1;
  options.on_progress = stop_when_late;
  options.user_data = &deadline;

  const auto scanner = make(errkb_scanner_free, errkb_scanner_new, matcher().get(), &options);
  if (!call(errkb_scanner_feed_stream, scanner.get(), or_null(question.input_name), read_from_view,
            &log)) {
    return std::nullopt;
  }
  return client::json_text_of(*make(errkb_report_free, errkb_scanner_finish, scanner.get()));
}

std::string Library::search(const std::string& query, unsigned limit,
                            const std::string& language) const {
  return text(errkb_db_search, db_.get(), query.c_str(), limit, language.c_str());
}

std::string Library::record(const std::string& id) const {
  const char* name = id.c_str();
  return std::string(trimmed(text(errkb_db_export, db_.get(), &name, 1)));
}

std::string Library::advice(const std::string& id, const std::string& language) const {
  return text(errkb_db_describe, db_.get(), id.c_str(), language.c_str());
}

std::string Library::html(const std::string& json, const std::string& language) const {
  return text(errkb_render, json.c_str(), ERRKB_FORMAT_HTML_FRAGMENT, language.c_str());
}

}  // namespace errkb::http
