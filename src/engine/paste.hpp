// What a lookup reads from pasted text beside its hits. A scan of logs does without, for speed.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/paste_readings.hpp"

namespace errkb::engine {

/// Holds lines back until their paragraph ends, as the next may carry on their message. A copy goes
/// its own way, on the same thread.
class Paste {
 public:
  /// Gets the hits of one message. `chain_line` is its place in the input, whatever its kind.
  using Take = std::function<void(std::span<model::Hit>, const evidence::TracebackLine&)>;

  /// The matcher must outlive it.
  explicit Paste(const match::Matcher& matcher) : matcher_(&matcher) {}

  /// `hits` are the block's, in order.
  void read(const text::Block& block, std::span<model::Hit> hits, const Take& take);
  void end_input(const Take& take);

  /// The last lines that are not quoted source, to look for similar records by.
  [[nodiscard]] const std::deque<std::string>& last_lines() const { return last_lines_; }

 private:
  /// A line that is held back.
  struct Held {
    std::uint64_t number;
    std::string text;
    std::uint32_t byte_offset;
    std::vector<text::Origin> origins;  // Empty where the text is the input's own bytes.
    Hits hits;
  };

  void hold_or_pass(const text::Block& block, model::Span segment, std::uint64_t number,
                    bool is_in_envelope, std::span<model::Hit> hits, const Take& take);
  void hold(const text::Block& block, model::Span segment, std::uint64_t number,
            std::span<model::Hit> hits);
  void release(const Take& take);
  void pass(std::string_view text, std::span<model::Hit> hits, const Take& take);

  const match::Matcher* matcher_;
  std::shared_ptr<PasteReader> reader_;  // Made on first use.
  std::vector<Held> held_;
  evidence::TracebackReader tracebacks_;
  std::uint64_t place_ = 0;
  std::uint64_t last_number_ = 0;  // Of the last segment that was not empty.
  std::size_t effort_ = 0;
  bool is_past_mending_ = false;
  std::deque<std::string> last_lines_;
};

}  // namespace errkb::engine
