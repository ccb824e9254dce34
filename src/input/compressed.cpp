#include "input/compressed.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "input/decoder.hpp"
#include "input/feed.hpp"

namespace errkb::input {
namespace {

using model::say;
using Status = Decoder::Status;

std::unique_ptr<Decoder> make_decoder(Format format, std::string_view head, const Limits& limits) {
  switch (format) {
    case Format::zstd: return make_zstd_decoder(limits.window_bytes);
    case Format::xz: return make_xz_decoder(limits.window_bytes);
    case Format::bzip2: return make_bzip2_decoder();
    default:
      return head.starts_with(legacy_lz4_magic) ? make_legacy_lz4_decoder() : make_lz4_decoder();
  }
}

class Compressed final : public Container {
 public:
  Compressed(Format format, std::string_view head, ByteSource& source, Budget& budget)
      : Container(format),
        feed_(source, &budget),
        budget_(&budget),
        decoder_(make_decoder(format, head, budget.limits())) {}

  std::optional<Member> next_member() override {
    return std::exchange(is_opened_, true) ? std::nullopt : std::optional(Member{});
  }

  std::size_t read(std::span<char> into) override {
    into = into.first(std::min<std::size_t>(into.size(), std::numeric_limits<std::int32_t>::max()));
    while (true) {
      throw_if_damaged();
      if (!is_in_stream_ && !start_stream()) return 0;
      // Input is given only once all output is out, so a pipe, a cut or damage holds nothing back.
      Decoder::Step step = decode(0, into);
      if (step.output_bytes == 0 && step.status == Status::in_stream) {
        if (!has_input()) {
          if (decoder_->may_end()) return 0;
          fail(truncated_at(offset()));
        }
        check_magic();
        step = decode(step.wanted_bytes, into);
      }
      if (step.output_bytes > 0) {
        budget_->spend_on_output(step.output_bytes);
        return step.output_bytes;
      }
    }
  }

 private:
  [[nodiscard]] std::uint64_t offset() const { return feed_.pulled_bytes() - input_.size(); }

  bool has_input() {
    if (input_.empty()) input_ = feed_.pull();
    return !input_.empty();
  }

  /// Files that were joined, or written in parallel, have many streams; tapes pad them with zeros.
  bool start_stream() {
    while (has_input() && input_.front() == '\0') {
      input_.remove_prefix(std::min(input_.find_first_not_of('\0'), input_.size()));
    }
    if (input_.empty()) return false;
    decoder_->start_stream();
    stream_offset_ = offset();
    is_in_stream_ = true;
    return true;
  }

  /// The libraries wait for a whole header, so a few stray bytes would pass for a cut.
  void check_magic() {
    const std::uint64_t used_bytes = offset() - stream_offset_;
    if (used_bytes >= Decoder::magic_bytes) return;
    magic_.resize(used_bytes);
    magic_ += input_.substr(0, Decoder::magic_bytes - used_bytes);
    if (!decoder_->recognizes(magic_)) fail(garbage_at(stream_offset_));
  }

  Decoder::Step decode(std::size_t most_input_bytes, std::span<char> into) {
    const Decoder::Step step = decoder_->decode(input_.substr(0, most_input_bytes), into);
    input_.remove_prefix(step.used_bytes);
    take_note_of(step.status);
    return step;
  }

  void take_note_of(Status status) {
    switch (status) {
      case Status::in_stream: break;
      case Status::stream_ended: is_in_stream_ = false; break;
      case Status::corrupt:
        note_damage(corrupt_near(offset(), say("it cannot be decoded", "无法解码")));
        break;
      case Status::wrong_checksum:
        note_damage(corrupt_near(offset(), say("wrong checksum", "校验和不符")),
                    Damage::Extent::container, true);
        break;
      case Status::window_too_large:
        note_damage(
            say("not read past byte {}: the {} data needs more than {} MiB of memory; "
                "unpack it first",
                "第 {} 字节之后未读取：该 {} 数据需要的内存超过了 {} MiB 的上限；请先解压",
                offset(), name_of(format()), budget_->limits().window_bytes >> 20U));
        break;
      case Status::unsupported:
        note_damage(
            say("not read past byte {}: the {} data needs a dictionary or an unknown option",
                "第 {} 字节之后未读取：该 {} 数据需要字典或使用了未知的选项", offset(),
                name_of(format())));
        break;
    }
  }

  Feed feed_;
  Budget* budget_;
  std::unique_ptr<Decoder> decoder_;
  std::string_view input_;
  std::uint64_t stream_offset_ = 0;
  std::string magic_;  ///< As much of the current stream's as has come.
  bool is_opened_ = false;
  bool is_in_stream_ = false;
};

}  // namespace

std::unique_ptr<Container> open_compressed(Format format, std::string_view head, ByteSource& source,
                                           Budget& budget) {
  return std::make_unique<Compressed>(format, head, source, budget);
}

}  // namespace errkb::input
