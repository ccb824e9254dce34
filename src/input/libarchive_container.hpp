// What the containers that libarchive decodes have in common.
#pragma once

#include <archive.h>

#include <exception>
#include <memory>
#include <string_view>

#include "input/container.hpp"
#include "input/feed.hpp"

namespace errkb::input {

/// Each handle decodes one layer, so that every layer is counted against the limits.
class LibarchiveContainer : public Container {
 protected:
  struct Block {
    int status = ARCHIVE_OK;
    std::string_view bytes = {};  ///< May come with a failure; valid until the next call.
    std::int64_t offset = 0;
  };

  LibarchiveContainer(Format format, ByteSource& source, Budget& budget);

  // These give libarchive's status, and throw what the source threw beneath it.
  int open();
  int read_header(archive_entry*& entry);
  int skip_data();
  Block read_block();

  /// Sees each block of input before libarchive does. May throw Damage to end the input.
  virtual void inspect(std::string_view /*input*/) {}

  /// What libarchive has not yet used of the last block of input.
  [[nodiscard]] std::string_view unused_input() const;
  /// The input that libarchive has not used, piece by piece, once it is done; empty at the end.
  std::string_view pull_unused();

  /// Why the last call failed.
  [[nodiscard]] model::Text failure() const;
  [[nodiscard]] std::string_view library_message() const;
  [[nodiscard]] std::uint64_t used_bytes() const;
  [[nodiscard]] archive* handle() const { return handle_.get(); }
  [[nodiscard]] const Feed& feed() const { return feed_; }
  [[nodiscard]] Budget& budget() const { return *budget_; }

 private:
  static la_ssize_t supply(archive* handle, void* self, const void** bytes) noexcept;
  [[nodiscard]] int checked(int status) const;

  Feed feed_;
  Budget* budget_;
  std::string_view last_input_;
  std::exception_ptr damage_beneath_;
  std::exception_ptr interruption_;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle_;
};

}  // namespace errkb::input
