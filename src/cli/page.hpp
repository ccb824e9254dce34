// Headings and paragraphs on the terminal, for the views of matches, records and components.
#pragma once

#include <string>
#include <string_view>

#include "cli/session.hpp"
#include "words/phrases.hpp"

namespace errkb::cli {

using words::percent_of;

/// The string under `key`, or "" for null.
std::string text_at(const Json& object, const char* key);

/// "est. 70%", or the reported rate with its count and interval, of a workaround or dead end.
std::string rate_in_words(const Session& session, const Json& fix);

class Page {
 public:
  explicit Page(Terminal& terminal) : out_(&terminal) {}

  void heading(const std::string& text, Style style = Style::bold);
  /// Later lines are indented as far as `lead` reaches.
  void paragraph(const std::string& lead, std::string_view text, Style style = Style::plain);
  /// One line, with the text cut to fit.
  void row(const std::string& lead, std::string_view text, Style style = Style::plain);
  /// A row for each record: its id, then its signature.
  void record_table(const std::string& indent, const Json& records);

 private:
  Terminal* out_;
};

}  // namespace errkb::cli
