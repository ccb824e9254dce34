#include "input/libarchive_container.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace errkb::input {

LibarchiveContainer::LibarchiveContainer(Format format, ByteSource& source, Budget& budget)
    : Container(format),
      feed_(source, format == Format::tar ? nullptr : &budget),
      budget_(&budget),
      handle_(archive_read_new(), archive_read_free) {
  if (!handle_) throw std::bad_alloc();
}

/// Exceptions cannot cross C, so they wait here until libarchive has returned.
la_ssize_t LibarchiveContainer::supply(archive* /*handle*/, void* self,
                                       const void** bytes) noexcept {
  auto& container = *static_cast<LibarchiveContainer*>(self);
  if (container.interruption_) return ARCHIVE_FATAL;
  if (container.damage_beneath_) return 0;
  try {
    const std::string_view input = container.feed_.pull();
    if (!input.empty()) container.last_input_ = input;
    container.inspect(input);
    *bytes = input.data();
    return static_cast<la_ssize_t>(input.size());
  } catch (const Damage&) {
    // Told of an end rather than an error, libarchive still gives out what it holds.
    container.damage_beneath_ = std::current_exception();
    return 0;
  } catch (...) {
    container.interruption_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

int LibarchiveContainer::checked(int status) const {
  if (interruption_) std::rethrow_exception(interruption_);
  if (status != ARCHIVE_OK && damage_beneath_) std::rethrow_exception(damage_beneath_);
  return status;
}

int LibarchiveContainer::open() {
  return checked(archive_read_open(handle(), this, nullptr, supply, nullptr));
}

int LibarchiveContainer::read_header(archive_entry*& entry) {
  const int status = archive_read_next_header(handle(), &entry);
  // Warnings are about names and attributes.
  return checked(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
}

int LibarchiveContainer::skip_data() { return checked(archive_read_data_skip(handle())); }

LibarchiveContainer::Block LibarchiveContainer::read_block() {
  const void* bytes = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  const int status = archive_read_data_block(handle(), &bytes, &size, &offset);
  if (bytes == nullptr || size == 0) return {checked(status), {}, offset};
  if (interruption_) std::rethrow_exception(interruption_);
  // Damage beneath is the one to report, and a later call throws it, after these bytes.
  return {damage_beneath_ ? ARCHIVE_OK : status, {static_cast<const char*>(bytes), size}, offset};
}

std::string_view LibarchiveContainer::unused_input() const {
  const std::size_t unused =
      std::min<std::uint64_t>(feed_.pulled_bytes() - used_bytes(), last_input_.size());
  return last_input_.substr(last_input_.size() - unused);
}

std::string_view LibarchiveContainer::pull_unused() {
  const std::string_view unused = unused_input();
  last_input_ = {};
  return unused.empty() ? feed_.pull() : unused;
}

model::Text LibarchiveContainer::failure() const {
  if (feed_.has_ended()) return truncated_at(feed_.pulled_bytes());
  const std::string_view message = library_message();
  return corrupt_near(used_bytes(), message.empty() ? model::say("it cannot be decoded", "无法解码")
                                                    : model::Text{std::string(message), {}});
}

std::string_view LibarchiveContainer::library_message() const {
  const char* text = archive_error_string(handle());
  const std::string_view message = text == nullptr ? "" : text;
  return message.substr(0, message.find('\n'));
}

std::uint64_t LibarchiveContainer::used_bytes() const {
  return static_cast<std::uint64_t>(std::max<la_int64_t>(archive_filter_bytes(handle(), -1), 0));
}

}  // namespace errkb::input
