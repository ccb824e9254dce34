// Tells from the widths of a log's lines whether a terminal or a mail client may have wrapped them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "text/line_shape.hpp"

namespace errkb::text {

/// Gets the segments of one input. It keeps only the last ones, and none once a line is too wide.
class WrapGauge {
 public:
  struct Line {
    std::uint64_t number;
    std::string_view text;
  };
  /// Lines of which none had room for the next one's first word.
  using Run = std::vector<Line>;

  /// Valid until the gauge changes.
  struct Suspicion {
    std::size_t width = 0;
    std::vector<Run> runs = {};      ///< Not empty.
    std::uint64_t telling_line = 0;  ///< A broken one, if shape alone leaves no doubt.
  };

  void add(std::string_view segment, std::uint64_t number);
  /// For an input that cannot have been wrapped.
  void rule_out();

  [[nodiscard]] std::optional<Suspicion> suspicion() const;

 private:
  struct Kept {
    std::uint64_t number;
    std::size_t bytes;
  };

  [[nodiscard]] Suspicion suspicion_by(Measure measure) const;

  bool is_ruled_out_ = false;
  Widths widest_{};  // Of lines of several words, since a word by itself may stick out.
  std::string tail_;
  std::vector<Kept> kept_;
};

}  // namespace errkb::text
