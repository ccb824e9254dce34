// errkb.h with owning types, in the client's language.
#pragma once

#include <errkb.h>
#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "client/calls.hpp"
#include "lsp/json.hpp"
#include "lsp/settings.hpp"

namespace errkb::lsp {

/// A call into the library failed.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using client::Owned;

class Library : public client::Calls<Library> {
 public:
  explicit Library(Settings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const Settings& settings() const { return settings_; }

  template <class... Args>
  [[nodiscard]] std::string say(const char* english, const char* chinese,
                                const Args&... args) const {
    return fmt::format(fmt::runtime(settings_.language == "zh" ? chinese : english), args...);
  }

  /// `locale` is the client's, or "". This and all below throw Failure.
  void open(const std::string& locale);
  /// Whether the store had changed. Scanners made before go on with the old records.
  bool reload_if_stale();

  [[nodiscard]] Owned<errkb_scanner> new_scanner(errkb_mode mode,
                                                 errkb_hit_callback on_hit = nullptr,
                                                 void* user_data = nullptr) const;
  /// Returns whether to go on.
  bool feed(errkb_scanner& scanner, std::string_view bytes) const;
  [[nodiscard]] Owned<errkb_report> peek(errkb_scanner& scanner) const;
  void peek_hits(errkb_scanner& scanner, errkb_hit_callback on_hit, void* user_data) const;
  [[nodiscard]] Owned<errkb_report> finish(errkb_scanner& scanner) const;
  [[nodiscard]] Owned<errkb_report> explain(const errkb_hit& hit) const;
  [[nodiscard]] std::string markdown_of(const Json& result) const;

  /// `environment` is what the log shows. Returns the outcome.
  [[nodiscard]] Json report(const std::string& id, const std::string& fix, bool worked,
                            const std::vector<std::string>& environment) const;
  void withdraw(const std::string& outcome) const;

 private:
  friend Calls;
  [[noreturn]] void fail(errkb_status status, const errkb_error& error) const;

  Settings settings_;
  Owned<errkb_db> db_{nullptr, errkb_db_close};
  Owned<errkb_matcher> matcher_{nullptr, errkb_matcher_free};
};

Json json_of(const errkb_report& report);

}  // namespace errkb::lsp
