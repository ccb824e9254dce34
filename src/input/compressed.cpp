#include "input/compressed.hpp"

#include <utility>

#include "input/libarchive_container.hpp"

namespace errkb::input {
namespace {

int filter_code(Format format) {
  switch (format) {
    case Format::zstd: return ARCHIVE_FILTER_ZSTD;
    case Format::xz: return ARCHIVE_FILTER_XZ;
    case Format::bzip2: return ARCHIVE_FILTER_BZIP2;
    default: return ARCHIVE_FILTER_LZ4;
  }
}

/// Where libarchive was built without a decoder it warns, and would run a program instead.
bool is_built_in(Format format, archive* handle) {
  switch (format) {
    case Format::zstd: return archive_read_support_filter_zstd(handle) == ARCHIVE_OK;
    case Format::xz: return archive_read_support_filter_xz(handle) == ARCHIVE_OK;
    case Format::bzip2: return archive_read_support_filter_bzip2(handle) == ARCHIVE_OK;
    default: return archive_read_support_filter_lz4(handle) == ARCHIVE_OK;
  }
}

class Compressed final : public LibarchiveContainer {
 public:
  Compressed(Format format, ByteSource& source, Budget& budget)
      : LibarchiveContainer(format, source, budget) {}

  std::optional<Member> next_member() override {
    if (std::exchange(is_opened_, true)) return std::nullopt;
    // Appending the filter keeps libarchive from adding others of its own accord.
    if (!is_built_in(format(), handle()) ||
        archive_read_append_filter(handle(), filter_code(format())) != ARCHIVE_OK) {
      fail(model::say("not read: the installed libarchive lacks {}",
                      "未读取：已安装的 libarchive 不支持 {}", name_of(format())));
    }
    archive_read_support_format_raw(handle());
    archive_read_support_format_empty(handle());
    // A failure in the first block passes for empty content, but for its message.
    if (open() != ARCHIVE_OK || !library_message().empty()) {
      throw_if_damaged_beneath();
      fail(failure());
    }
    archive_entry* entry = nullptr;
    has_ended_ = read_header(entry) != ARCHIVE_OK;
    if (has_ended_) check_rest();
    return Member{};
  }

  std::size_t read(std::span<char> into) override {
    while (output_.empty()) {
      throw_if_damaged();
      if (has_ended_) return 0;
      decode();
    }
    const std::size_t count = output_.copy(into.data(), into.size());
    output_.remove_prefix(count);
    return count;
  }

 private:
  void decode() {
    const Block block = read_block();
    budget().spend_on_output(block.bytes.size());
    output_ = block.bytes;
    if (block.status == ARCHIVE_EOF) {
      check_rest();
      has_ended_ = true;
    } else if (block.status != ARCHIVE_OK) {
      note_damage(failure());
    }
  }

  /// bzip2 and lz4 stop without a word at what they do not know.
  void check_rest() {
    const bool wanted_more = feed().has_ended();
    for (std::string_view rest = pull_unused(); !rest.empty(); rest = pull_unused()) {
      if (rest.find_first_not_of('\0') == std::string_view::npos) continue;
      fail(wanted_more ? failure() : garbage_at(used_bytes()));
    }
  }

  std::string_view output_;
  bool is_opened_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Container> open_compressed(Format format, ByteSource& source, Budget& budget) {
  return std::make_unique<Compressed>(format, source, budget);
}

}  // namespace errkb::input
