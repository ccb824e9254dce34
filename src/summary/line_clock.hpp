// Tells when each line of a log was written: the last time shown at or before it, so that a
// traceback has the time of the line that led into it.
#pragma once

#include "model/log_time.hpp"
#include "text/block.hpp"

namespace errkb::summary {

/// For one log, or a piece of one.
class LineClock {
 public:
  /// A date without a year is taken to be the last such up to `modified_s`.
  void start_block(const text::Block& block, std::int64_t modified_s);
  /// Of the segment that ends here. Within a block, the places must not go back.
  model::LogTime at(std::size_t segment_end);
  /// Reads the rest of the block.
  model::LogTime end_block() { return at(block_->text().size()); }

 private:
  [[nodiscard]] model::LogTime time_on(std::string_view line) const;
  void read_envelopes(std::size_t end);

  const text::Block* block_ = nullptr;
  std::size_t read_to_ = 0;
  std::size_t envelopes_read_ = 0;
  model::LogTime last_;
  std::int64_t latest_s_ = 0;
  int year_ = 0;
};

}  // namespace errkb::summary
