// Keeps the work of unpacking a file in proportion to the file.
#pragma once

#include <cstdint>
#include <optional>

#include "input/byte_source.hpp"
#include "input/damage.hpp"
#include "input/limits.hpp"

namespace errkb::input {

/// Reading the outermost file through this earns what the containers in it spend.
/// After a read error or a refusal, every call that reads or spends throws the same Damage.
class Budget final : public ByteSource {
 public:
  Budget(ByteSource& file, const Limits& limits) : file_(&file), limits_(limits) {}

  std::size_t read(std::span<char> into) override;

  void spend_on_output(std::uint64_t bytes);
  /// For what a decoder takes in: a stream of empty blocks costs time but gives no output.
  void spend_on_input(std::uint64_t bytes);
  void spend_on_member();

  [[nodiscard]] bool affords(std::uint64_t output_bytes) const;
  [[nodiscard]] const Limits& limits() const { return limits_; }
  void throw_if_stopped() const;

 private:
  ByteSource* file_;
  Limits limits_;
  std::uint64_t file_bytes_ = 0;
  std::uint64_t input_bytes_ = 0;
  std::uint64_t output_bytes_ = 0;
  std::uint64_t members_ = 0;
  std::optional<model::Text> stop_cause_;
};

}  // namespace errkb::input
