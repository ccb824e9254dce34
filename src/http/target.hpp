// What a request asks for: its path, its parameters and its language.
#pragma once

#include <initializer_list>
#include <optional>

#include "http/message.hpp"

namespace errkb::http {

/// Decoded as browsers do, so any text is a target. What throws here throws Refusal.
class Target {
 public:
  explicit Target(std::string_view text);

  [[nodiscard]] const std::string& path() const { return path_; }

  /// A mistyped parameter must not pass for one that was heeded.
  void allow_only(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> single(std::string_view name) const;
  /// "" where it is absent.
  [[nodiscard]] std::string choice(std::string_view name,
                                   std::initializer_list<std::string_view> choices) const;
  /// From 1 to `most`; 0 where it is absent.
  [[nodiscard]] unsigned count(std::string_view name, unsigned most) const;

 private:
  std::string path_;
  Fields parameters_;
};

/// "en" or "zh": by the parameter `lang`, else by Accept-Language, else the fallback.
std::string language_of(const Head& head, const std::string& fallback);

}  // namespace errkb::http
