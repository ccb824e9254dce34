// The code actions that report whether a fix worked, and their commands.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "lsp/library.hpp"

namespace errkb::lsp {

constexpr const char* report_command = "errkb.report";
constexpr const char* withdraw_command = "errkb.withdraw";

class Outcomes {
 public:
  explicit Outcomes(const Library& library) : library_(&library) {}

  /// Two for each fix of the match; for a fix that was reported from this document, one that takes
  /// the report back.
  [[nodiscard]] std::vector<Json> commands_for(const std::string& uri, const Json& match) const;
  /// Returns the outcome, as `errkb report --json`.
  Json report(const Json& argument);
  void withdraw(const std::string& outcome);

 private:
  struct Reported {
    std::string outcome;
    bool worked;
  };

  [[nodiscard]] std::string title_of(const Json& fix, bool worked) const;

  const Library* library_;
  std::map<std::array<std::string, 3>, Reported> reported_;  // By document, record and fix.
};

}  // namespace errkb::lsp
