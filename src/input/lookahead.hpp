// Looks at the start of a stream, then gives all of the stream.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "input/byte_source.hpp"
#include "input/damage.hpp"
#include "input/format.hpp"

namespace errkb::input {

class Lookahead final : public ByteSource {
 public:
  explicit Lookahead(ByteSource& source) : source_(&source) {}

  /// Starts on the stream that the source now gives, and reads no more than it needs to judge it.
  /// Damage is thrown only if it comes before any byte; otherwise read() throws it in its turn.
  Format sniff();

  /// The sniffed bytes, less whole pages of NULs before them.
  [[nodiscard]] std::string_view head() const { return {page_.data(), filled_bytes_}; }

  /// Gives the sniffed bytes as short reads, then lets the source fill `into` itself.
  std::size_t read(std::span<char> into) override;

 private:
  [[nodiscard]] bool has_enough() const;

  ByteSource* source_;
  std::size_t zeros_before_ = 0;
  std::size_t filled_bytes_ = 0;
  std::size_t given_bytes_ = 0;
  bool has_ended_ = false;
  std::optional<Damage> damage_;
  /// A whole page, so that the reads after it stay aligned with the file.
  std::array<char, 4096> page_{};
};

}  // namespace errkb::input
