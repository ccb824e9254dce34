// The routes: what each request means. Sockets, threads and limits are the server's affair.
#pragma once

#include <map>
#include <variant>

#include "http/library.hpp"

namespace errkb::http {

class Target;

class Service {
 public:
  struct Settings {
    Limits limits;
    std::string token;     ///< "" for none.
    std::string language;  ///< For a request that asks for none.
    Log log;
  };

  /// An answer that is ready at once, or the work that will give it.
  using Plan = std::variant<Response, Work>;

  Service(Owned<errkb_db> db, Owned<errkb_matcher> matcher, Settings settings);

  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// Decides on a request before its body is read, and is quick. It and the work throw Refusal.
  Plan plan(const Head& head, const std::string& language);

 private:
  Work read_log(errkb_mode mode, const Head& head, const Target& target,
                const std::string& language);
  [[nodiscard]] Work search(const Target& target, const std::string& language) const;
  [[nodiscard]] Work show(const std::string& id, const Target& target,
                          const std::string& language) const;

  Settings settings_;
  Library library_;
  /// By path, the answers that never change.
  std::map<std::string, Response> fixed_;
};

}  // namespace errkb::http
