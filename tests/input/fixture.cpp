#include "input/fixture.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>

#include <array>
#include <memory>
#include <random>

#include "input/member_name.hpp"

namespace errkb::input::fixture {
namespace {

void write_item(archive* writer, const Item& item) {
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> owner(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry* entry = owner.get();
  const auto size = static_cast<std::int64_t>(item.bytes.size());
  archive_entry_set_pathname(entry, item.name.c_str());
  archive_entry_set_filetype(entry, item.name.ends_with('/') ? AE_IFDIR : AE_IFREG);
  archive_entry_set_mtime(entry, item.modified_s, 0);
  archive_entry_set_size(entry, item.hole_bytes + size);
  if (!item.hard_link.empty()) archive_entry_set_hardlink(entry, item.hard_link.c_str());
  if (!item.soft_link.empty()) {
    archive_entry_set_filetype(entry, AE_IFLNK);
    archive_entry_set_symlink(entry, item.soft_link.c_str());
  }
  if (item.hole_bytes > 0) archive_entry_sparse_add_entry(entry, item.hole_bytes, size);
  REQUIRE(archive_write_header(writer, entry) >= ARCHIVE_WARN);
  const std::string bytes = std::string(item.hole_bytes, '\0') + item.bytes;
  if (!bytes.empty()) archive_write_data(writer, bytes.data(), bytes.size());
}

std::string write(const std::string& format, const std::string& filter,
                  const std::vector<Item>& items, const std::string& options) {
  const Utf8Locale locale;
  std::string out;
  const std::unique_ptr<archive, decltype(&archive_write_free)> owner(archive_write_new(),
                                                                      archive_write_free);
  archive* writer = owner.get();
  REQUIRE(archive_write_set_format_by_name(writer, format.c_str()) == ARCHIVE_OK);
  if (!filter.empty()) {
    REQUIRE(archive_write_add_filter_by_name(writer, filter.c_str()) == ARCHIVE_OK);
  }
  REQUIRE(archive_write_set_options(writer, options.c_str()) == ARCHIVE_OK);
  archive_write_set_passphrase(writer, "secret");
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* to, const void* bytes, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  REQUIRE(archive_write_open(writer, &out, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const Item& item : items) write_item(writer, item);
  REQUIRE(archive_write_close(writer) == ARCHIVE_OK);
  return out;
}

}  // namespace

std::string pack(const std::string& format, const std::vector<Item>& items,
                 const std::string& options) {
  return write(format, "", items, options);
}

std::string compress(const std::string& filter, const std::string& bytes) {
  return write("raw", filter, {{"content", bytes}}, filter + ":compression-level=1");
}

std::string log_lines(int count) {
  std::string text;
  for (int line = 0; line < count; ++line) text += fmt::format("step {} has finished\n", line);
  return text;
}

std::string noise(std::size_t size) {
  std::mt19937 random(size);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

std::string repeat(const std::string& bytes, int times) {
  std::string all;
  while (times-- > 0) all += bytes;
  return all;
}

std::string flipped(std::string bytes, std::size_t offset) {
  bytes.at(offset) = static_cast<char>(~bytes.at(offset));
  return bytes;
}

std::string field(std::size_t value) {
  std::string bytes;
  for (; bytes.size() < 4; value >>= 8U) bytes += static_cast<char>(value);
  return bytes;
}

std::size_t MemorySource::read(std::span<char> into) {
  if (position == bytes.size()) at_end();
  const std::size_t count = bytes.copy(into.data(), std::min(into.size(), step_bytes), position);
  position += count;
  return count;
}

std::string Result::names() const {
  std::string joined;
  for (const Entry& entry : entries) joined.append(joined.empty() ? "" : " ").append(entry.name);
  return joined;
}

bool Result::complains(std::string_view file, std::string_view words) const {
  const bool does = problems.size() == 1 && problems[0].file == file &&
                    problems[0].message.en.find(words) != std::string::npos &&
                    !problems[0].message.zh.empty();
  if (!does) {
    for (const model::Problem& problem : problems) MESSAGE(problem.file, ": ", problem.message.en);
  }
  return does;
}

Result unpack(ByteSource& source, const Selection& selection, const Limits& limits) {
  Unpacker unpacker("f", file_time_s, source, selection, 1, limits);
  Result result;
  std::array<char, 5000> buffer{};
  while (const std::optional<Entry> entry = unpacker.next()) {
    result.entries.push_back(*entry);
    std::string& content = result.contents.emplace_back();
    while (const std::size_t count = unpacker.read(buffer)) content.append(buffer.data(), count);
  }
  result.problems = unpacker.take_problems();
  return result;
}

Result unpack(const std::string& bytes, const Selection& selection, const Limits& limits) {
  MemorySource source(bytes);
  return unpack(source, selection, limits);
}

}  // namespace errkb::input::fixture
