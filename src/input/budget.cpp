#include "input/budget.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace errkb::input {
namespace {

/// What a byte of nested compressed data costs, in bytes of output. Honest compressed data does
/// not shrink again, so there is little more of it than the file is long.
constexpr std::uint64_t nested_input_weight = 32;

}  // namespace

std::size_t Budget::read(std::span<char> into) {
  throw_if_stopped();
  try {
    const std::size_t count = file_->read(into);
    file_bytes_ += count;
    return count;
  } catch (const model::Error& error) {
    if (error.fault() != model::Fault::io) throw;
    stop_cause_ = file_bytes_ == 0
                      ? error.summary()
                      : model::say("reading failed at byte {}: {}", "读到第 {} 字节时出错：{}",
                                   file_bytes_, error.summary());
    throw Damage{*stop_cause_};
  }
}

void Budget::spend_on_output(std::uint64_t bytes) {
  if (!stop_cause_ && !affords(bytes)) {
    stop_cause_ = model::say(
        "refused as a decompression bomb: its first {} bytes expand more than {}-fold; "
        "if you trust it, unpack it first",
        "疑似解压炸弹，已停止读取：前 {} 字节膨胀超过 {} 倍；如确认可信，请先自行解压", file_bytes_,
        limits_.expansion_ratio);
  }
  throw_if_stopped();
  output_bytes_ += bytes;
}

void Budget::spend_on_input(std::uint64_t bytes) {
  input_bytes_ += bytes;
  spend_on_output(0);
}

void Budget::spend_on_member() {
  ++members_;
  if (!stop_cause_ && members_ > limits_.members_floor &&
      members_ * limits_.least_bytes_per_member > file_bytes_) {
    stop_cause_ = model::say(
        "refused as a decompression bomb: its first {} bytes hold more than {} members; "
        "if you trust it, unpack it first",
        "疑似解压炸弹，已停止读取：前 {} 字节包含的成员超过 {} 个；如确认可信，请先自行解压",
        file_bytes_, members_ - 1);
  }
  throw_if_stopped();
}

bool Budget::affords(std::uint64_t output_bytes) const {
  const std::uint64_t nested_bytes = input_bytes_ - std::min(input_bytes_, file_bytes_);
  const std::uint64_t spent = output_bytes_ + nested_bytes * nested_input_weight;
  const std::uint64_t allowed =
      std::max(limits_.expansion_floor_bytes, file_bytes_ * limits_.expansion_ratio);
  return spent <= allowed && output_bytes <= allowed - spent;
}

void Budget::throw_if_stopped() const {
  if (stop_cause_) throw Damage{*stop_cause_};
}

}  // namespace errkb::input
