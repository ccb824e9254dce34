#include "input/archives.hpp"

#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <utility>

#include "input/decoder.hpp"
#include "input/libarchive_container.hpp"
#include "input/member_name.hpp"

namespace errkb::input {
namespace {

using model::say;

class Archive : public LibarchiveContainer {
 public:
  std::size_t read(std::span<char> into) final {
    while (hole_bytes_ == 0 && output_.empty()) {
      throw_if_damaged();
      if (!is_in_member_) return 0;
      decode();
    }
    if (hole_bytes_ > 0) {
      const std::size_t count = std::min<std::uint64_t>(hole_bytes_, into.size());
      std::fill_n(into.data(), count, '\0');
      hole_bytes_ -= count;
      return count;
    }
    const std::size_t count = output_.copy(into.data(), into.size());
    output_.remove_prefix(count);
    return count;
  }

  std::optional<Member> next_member() final {
    if (has_ended_) return std::nullopt;
    if (!std::exchange(is_opened_, true) && open() != ARCHIVE_OK) give_up(failure());
    while (archive_entry* entry = next_entry()) {
      budget().spend_on_member();
      ++entries_;
      is_in_member_ = true;
      output_ = {};
      hole_bytes_ = member_bytes_ = 0;
      if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
        return Member{name_of_entry(entry), archive_entry_mtime(entry)};
      }
    }
    has_ended_ = true;
    return std::nullopt;
  }

 protected:
  using LibarchiveContainer::LibarchiveContainer;

  /// Skips what is left of the last entry. Null at a sound end.
  virtual archive_entry* next_entry() = 0;
  /// Takes note of a block of the current member, and of what is wrong with it.
  virtual void account_for(const Block& block) = 0;

  int read_entry(archive_entry*& entry) {
    const Utf8Locale locale;
    return read_header(entry);
  }

  [[noreturn]] void give_up(model::Text cause) {
    has_ended_ = true;
    fail(std::move(cause));
  }

  /// For a failure within a member that leaves nothing after it.
  void note_last_damage() {
    has_ended_ = true;
    note_damage(failure());
  }

  [[nodiscard]] bool is_in_member() const { return is_in_member_; }
  [[nodiscard]] std::uint64_t entries() const { return entries_; }

 private:
  std::string name_of_entry(archive_entry* entry) const {
    const Utf8Locale locale;
    const char* stored = archive_entry_pathname(entry);
    const std::string name = member_name(stored == nullptr ? "" : stored);
    return name.empty() ? fmt::format("#{}", entries_) : name;
  }

  void decode() {
    const Block block = read_block();
    is_in_member_ = block.status == ARCHIVE_OK;
    account_for(block);
    const auto offset = static_cast<std::uint64_t>(std::max<std::int64_t>(block.offset, 0));
    const bool may_be_sparse = format() == Format::tar && !is_damaged();
    const std::uint64_t hole = may_be_sparse ? offset - std::min(offset, member_bytes_) : 0;
    // A hole costs nothing to skip, so one that is too large spoils only its member.
    if (hole > 0 && !budget().affords(hole)) {
      note_damage(say("not read past byte {}: a sparse file with a hole of {} bytes",
                      "第 {} 字节之后未读取：该稀疏文件有 {} 字节的空洞", member_bytes_, hole),
                  Damage::Extent::member);
      return;
    }
    budget().spend_on_output(hole);
    hole_bytes_ = hole;
    output_ = block.bytes;
    member_bytes_ += hole + output_.size();
  }

  std::string_view output_;
  std::uint64_t hole_bytes_ = 0;  ///< Zeros that come before `output_`.
  std::uint64_t member_bytes_ = 0;
  std::uint64_t entries_ = 0;
  bool is_opened_ = false;
  bool is_in_member_ = false;
  bool has_ended_ = false;
};

class Tar final : public Archive {
 public:
  Tar(ByteSource& source, Budget& budget) : Archive(Format::tar, source, budget) {
    archive_read_support_format_tar(handle());
    // This also reads to the very end, where a compressed stream has its checksum.
    archive_read_set_format_option(handle(), "tar", "read_concatenated_archives", "1");
  }

 protected:
  archive_entry* next_entry() override {
    if (entry_after_gap_ != nullptr) return std::exchange(entry_after_gap_, nullptr);
    if (entries() > 0 && skip_data() < ARCHIVE_WARN) give_up(failure());
    const std::uint64_t start = used_bytes();
    archive_entry* entry = nullptr;
    int status = read_bounded_entry(entry);
    if (status == ARCHIVE_RETRY) {
      while (status == ARCHIVE_RETRY) status = read_bounded_entry(entry);
      if (status != ARCHIVE_OK) {
        give_up(corrupt_near(start, say("no member is found after it", "其后找不到任何成员")));
      }
      entry_after_gap_ = entry;
      fail(corrupt_near(start, say("skipped to the next member", "已跳到下一个成员")));
    }
    if (status == ARCHIVE_OK) return entry;
    const bool has_end_mark = std::min(used_bytes() - start, trailing_zeros_) >= tar_block_bytes;
    if (!has_end_mark || !feed().has_ended()) give_up(failure());
    return nullptr;
  }

  int read_bounded_entry(archive_entry*& entry) {
    header_bytes_ = 0;
    const int status = read_entry(entry);
    header_bytes_.reset();
    return status;
  }

  void inspect(std::string_view input) override {
    const std::size_t last = input.find_last_not_of('\0');
    if (last == std::string_view::npos) {
      trailing_zeros_ += input.size();
      return;
    }
    trailing_zeros_ = input.size() - last - 1;
    if (!header_bytes_) return;
    if (*header_bytes_ > budget().limits().header_bytes) {
      give_up(say("refused: the headers of a tar member take more than {} bytes",
                  "已停止读取：tar 成员的头部超过 {} 字节", budget().limits().header_bytes));
    }
    *header_bytes_ += input.size();
  }

  void account_for(const Block& block) override {
    if (block.status < ARCHIVE_OK) note_last_damage();
  }

 private:
  /// Found past a damaged header, which is reported first.
  archive_entry* entry_after_gap_ = nullptr;
  std::uint64_t trailing_zeros_ = 0;
  /// Counted while a header is being read.
  std::optional<std::uint64_t> header_bytes_;
};

class Zip final : public Archive {
 public:
  Zip(ByteSource& source, Budget& budget) : Archive(Format::zip, source, budget) {
    archive_read_support_format_zip_streamable(handle());
  }

 protected:
  archive_entry* next_entry() override {
    if (entries() > 0 && is_in_member()) drain_member();
    archive_entry* entry = nullptr;
    const int status = read_entry(entry);
    if (status == ARCHIVE_EOF) {
      check_directory();
      return nullptr;
    }
    // The failure to skip an encrypted member of unknown length comes with the next header.
    if (status != ARCHIVE_OK && (status != ARCHIVE_FAILED || !is_encrypted_)) {
      if (is_member_reported_ && !feed().has_ended()) {
        give_up(say("the members after the damaged one cannot be found",
                    "找不到损坏成员之后的其他成员"));
      }
      give_up(failure());
    }
    is_encrypted_ = archive_entry_is_encrypted(entry) != 0;
    has_size_ = archive_entry_size_is_set(entry) != 0;
    is_empty_ = has_size_ && archive_entry_size(entry) == 0;
    is_member_reported_ = false;
    member_head_ = unused_input().substr(0, member_head_bytes);
    has_large_window_.reset();
    return entry;
  }

  void inspect(std::string_view input) override {
    member_head_ += input.substr(0, member_head_bytes - member_head_.size());
  }

  /// libarchive gives an LZMA or xz member whatever memory it asks for. Known after its first
  /// block.
  bool has_large_window() {
    if (has_large_window_) return *has_large_window_;
    constexpr std::size_t window_offset = 5;  // After a version, a length and the literal settings.
    const std::uint64_t most = budget().limits().window_bytes;
    bool is_large = false;
    if (!is_encrypted_ && method() == "lzma" && member_head_.size() >= window_offset + 4) {
      is_large = little_endian(member_head_, window_offset, 4) > most;
    } else if (!is_encrypted_ && method() == "xz") {
      const std::unique_ptr<Decoder> decoder = make_xz_decoder(most);
      decoder->start_stream();
      std::array<char, 1> output{};
      is_large = decoder->decode(member_head_, output).status == Decoder::Status::window_too_large;
    }
    return has_large_window_.emplace(is_large);
  }

  /// libarchive's own skipping would inflate uncounted, and takes a stored zip's end for its own.
  void drain_member() {
    for (bool goes_on = !has_large_window_.value_or(false); goes_on;) {
      const Block block = read_block();
      budget().spend_on_output(block.bytes.size());
      goes_on = block.status == ARCHIVE_OK && !has_large_window();
    }
  }

  void account_for(const Block& block) override {
    budget().spend_on_output(block.bytes.size());
    // zstd has the same limit of its own, which libarchive reports as damage.
    if (has_large_window() || (block.status < ARCHIVE_OK && method() == "zstd" &&
                               library_message().find("too much memory") != std::string::npos)) {
      is_member_reported_ = true;
      note_damage(say("not read: the {} data needs more than {} MiB of memory; unpack it first",
                      "未读取：该 {} 数据需要的内存超过了 {} MiB 的上限；请先解压", method(),
                      budget().limits().window_bytes >> 20U),
                  Damage::Extent::member);
      throw_if_damaged();  // Now, or this block would be searched.
    }
    // libarchive 3.6 fails on an empty LZMA member, in which there is nothing to miss.
    if (block.status >= ARCHIVE_OK || (is_empty_ && method() == "lzma")) return;
    if (block.status == ARCHIVE_FATAL && feed().has_ended()) {
      note_last_damage();
      return;
    }
    is_member_reported_ = true;
    const std::string_view message = library_message();
    constexpr auto extent = Damage::Extent::member;
    if (is_encrypted_) {
      note_damage(say("not read: it is encrypted", "未读取：该成员已加密"), extent);
    } else if (message.starts_with("Unsupported")) {
      note_damage(say("not read: {}", "未读取：不支持该压缩方式（{}）", message), extent);
    } else if (!has_size_ && message.starts_with("Truncated") && !feed().has_ended()) {
      // For these methods libarchive 3.6 takes the missing size for zero, and blames the data.
      note_damage(say("not read: its method, {}, is not supported in a zip written as a stream; "
                      "unpack it first",
                      "未读取：不支持以流方式写入的 zip 中的 {} 压缩方式；请先解压", method()),
                  extent);
    } else if (message.find("CRC") != std::string_view::npos) {
      note_damage(corrupt_near(used_bytes(), say("wrong checksum", "校验和不符")), extent, true);
    } else {
      note_damage(failure(), extent);
    }
  }

 private:
  /// libarchive tells it only in the format's name, as in "ZIP 6.3 (lzma)".
  [[nodiscard]] std::string_view method() const {
    std::string_view name = archive_format_name(handle());
    name.remove_prefix(name.find('(') + 1);
    name = name.substr(0, name.find(')'));
    return name == "bzip" ? "bzip2" : name;
  }

  /// libarchive stops where the central directory starts, and passes over members that it does
  /// not recognize. The record at the end shows that the file is whole, and how many there were.
  void check_directory() {
    constexpr std::string_view end_magic = "PK\5\6";
    constexpr std::size_t end_record_bytes = 22;
    constexpr std::uint64_t many = 0xffff;
    std::optional<std::uint64_t> listed;
    std::string window;
    for (std::string_view rest = pull_unused(); !rest.empty(); rest = pull_unused()) {
      window += rest;
      if (window.size() < end_record_bytes) continue;
      const std::size_t at = window.rfind(end_magic, window.size() - end_record_bytes);
      if (at != std::string::npos) listed = little_endian(window, at + 10, 2);
      window.erase(0, window.size() - end_record_bytes + 1);
    }
    if (!listed) give_up(truncated_at(feed().pulled_bytes()));
    if (*listed != many && *listed > entries()) {
      give_up(
          say("the zip lists {} members, but only {} were found; the rest are damaged or overlap",
              "zip 目录列出了 {} 个成员，但只找到 {} 个；其余成员已损坏或相互重叠", *listed,
              entries()));
    }
  }

  /// Enough for the headers of an xz stream and its first block.
  static constexpr std::size_t member_head_bytes = 2048;

  std::string member_head_;  ///< As it is stored.
  std::optional<bool> has_large_window_;
  bool is_encrypted_ = false;
  bool has_size_ = false;  ///< Otherwise it follows the data, in a descriptor.
  bool is_empty_ = false;
  bool is_member_reported_ = false;
};

}  // namespace

std::unique_ptr<Container> open_tar(ByteSource& source, Budget& budget) {
  return std::make_unique<Tar>(source, budget);
}

std::unique_ptr<Container> open_zip(ByteSource& source, Budget& budget) {
  return std::make_unique<Zip>(source, budget);
}

}  // namespace errkb::input
