// The calls into errkb.h, for any number of threads. It only ever reads.
#pragma once

#include <errkb.h>

#include <memory>
#include <mutex>
#include <optional>

#include "client/calls.hpp"
#include "http/refusal.hpp"

namespace errkb::http {

using client::Owned;

/// Tells whoever runs the service what its clients must not see. Called from any thread.
using Log = std::function<void(const Words&)>;

struct Question {
  errkb_mode mode;
  std::string input_name;  ///< A label for the results, never opened.
  std::string language;
  std::vector<std::string> environment;
  std::vector<std::string> tried;
  std::string encoding;
};

/// A call that fails throws Refusal. Results are JSON, but for that of html().
class Library : public client::Calls<Library> {
 public:
  Library(Owned<errkb_db> db, Owned<errkb_matcher> matcher, Log log);

  /// Nothing where the deadline came first.
  std::optional<std::string> answer(const Question& question, std::string_view log,
                                    Clock::time_point deadline);
  [[nodiscard]] std::string search(const std::string& query, unsigned limit,
                                   const std::string& language) const;
  [[nodiscard]] std::string record(const std::string& id) const;
  [[nodiscard]] std::string advice(const std::string& id, const std::string& language) const;
  [[nodiscard]] std::string html(const std::string& json, const std::string& language) const;

 private:
  /// With the records as they now are; or as they last were, while the store cannot be used.
  std::shared_ptr<const errkb_matcher> matcher();

  friend Calls;
  [[noreturn]] void fail(errkb_status status, const errkb_error& error) const;

  Owned<errkb_db> db_;
  Log log_;
  std::mutex reloading_;
  std::shared_ptr<const errkb_matcher> matcher_;
  Clock::time_point next_reload_;
  std::string last_complaint_;
};

}  // namespace errkb::http
