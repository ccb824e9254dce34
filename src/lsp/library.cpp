#include "lsp/library.hpp"

#include <nlohmann/json.hpp>

namespace errkb::lsp {

void Library::fail(errkb_status /*status*/, const errkb_error& error) const {
  throw Failure(errkb_error_message(&error, settings_.language.c_str()));
}

void Library::open(const std::string& locale) {
  if (!settings_.is_language_fixed && !locale.empty()) {
    settings_.language = locale.starts_with("zh") ? "zh" : "en";
  }
  db_ = make(errkb_db_close, errkb_db_open, settings_.store, &settings_.db_options);
  matcher_ = make(errkb_matcher_free, errkb_matcher_new, db_.get(), nullptr);
  // A bad --env is to fail now, and not with each document.
  static_cast<void>(new_scanner(ERRKB_MODE_SCAN));
}

bool Library::reload_if_stale() {
  if (errkb_matcher_is_current(matcher_.get()) != 0) return false;
  matcher_ = make(errkb_matcher_free, errkb_matcher_new, db_.get(), nullptr);
  return true;
}

Owned<errkb_scanner> Library::new_scanner(errkb_mode mode, errkb_hit_callback on_hit,
                                          void* user_data) const {
  const std::vector<const char*> environment = client::pointers_to(settings_.environment);
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = mode;
  options.language = settings_.language.c_str();
  options.encoding = "UTF-8";
  options.on_hit = on_hit;
  options.user_data = user_data;
  options.environment = environment.data();
  options.environment_count = environment.size();
  return make(errkb_scanner_free, errkb_scanner_new, matcher_.get(), &options);
}

bool Library::feed(errkb_scanner& scanner, std::string_view bytes) const {
  return call(errkb_scanner_feed, &scanner, bytes.data(), bytes.size());
}

Owned<errkb_report> Library::peek(errkb_scanner& scanner) const {
  return make(errkb_report_free, errkb_scanner_peek, &scanner);
}

void Library::peek_hits(errkb_scanner& scanner, errkb_hit_callback on_hit, void* user_data) const {
  call(errkb_scanner_peek_hits, &scanner, on_hit, user_data);
}

Owned<errkb_report> Library::finish(errkb_scanner& scanner) const {
  return make(errkb_report_free, errkb_scanner_finish, &scanner);
}

Owned<errkb_report> Library::explain(const errkb_hit& hit) const {
  return make(errkb_report_free, errkb_hit_explain, &hit);
}

std::string Library::markdown_of(const Json& result) const {
  return text(errkb_render, dump(result).c_str(), ERRKB_FORMAT_MARKDOWN,
              settings_.language.c_str());
}

Json Library::report(const std::string& id, const std::string& fix, bool worked,
                     const std::vector<std::string>& environment) const {
  const std::vector<const char*> settings = client::pointers_to(environment);
  return Json::parse(text(errkb_db_add_outcome, db_.get(), id.c_str(), fix.c_str(), worked ? 1 : 0,
                          settings.data(), settings.size()));
}

void Library::withdraw(const std::string& outcome) const {
  call(errkb_db_withdraw_outcome, db_.get(), outcome.c_str());
}

Json json_of(const errkb_report& report) { return Json::parse(client::json_text_of(report)); }

}  // namespace errkb::lsp
