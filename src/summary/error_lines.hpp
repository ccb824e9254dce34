// Finds the lines that read like errors, by their level or their words. Whether a record knows
// them is left to the caller.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "match/hyperscan.hpp"
#include "model/hit.hpp"

namespace errkb::summary {

/// One for each thread. The first to be made compiles the trigger words for all.
class ErrorLineFinder {
 public:
  ErrorLineFinder();

  /// Appends, in order, the error-like runs between CRs and LFs. `text` is clean UTF-8.
  void find(std::string_view text, std::vector<model::Span>& segments);

 private:
  struct Mark {
    std::size_t word;  // Index into the trigger words.
    std::size_t end;
  };

  void mark_words(std::string_view text);
  /// `offset` is the line's own, in the text that the marks refer to.
  static bool is_error_like(std::string_view line, std::size_t offset, std::span<const Mark> marks);

  match::Scratch scratch_;
  std::vector<Mark> marks_;
};

}  // namespace errkb::summary
