// The standard streams. Callers pass text from logs, records and file names through printable().
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace errkb::cli {

/// "" where the variable is not set.
std::string environment(const char* name);

/// Returns the errno, or 0.
int write_all(int descriptor, std::string_view bytes);

bool input_is_terminal();
/// Passes on each chunk as soon as it arrives.
void read_standard_input(const std::function<void(std::string_view)>& on_chunk);

/// What has arrived, or 0 at the end; nothing once the program is interrupted.
std::optional<std::size_t> read_standard_input(std::span<char> into);

/// From now on, the first SIGINT or SIGTERM is only noted.
void catch_interrupts();
bool is_interrupted();

enum class Style : std::uint8_t { plain, bold, faint, red, green, yellow, cyan };

/// Thrown when standard output is gone; `error` is the errno.
struct OutputFailure {
  int error;
};

class Terminal {
 public:
  Terminal();

  /// Very large where the output is no terminal: files and pipes get unbroken lines.
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::string styled(Style style, std::string_view text) const;
  void write(std::string_view text);
  void flush();
  /// From now on, output that nobody reads any more is dropped, and the command goes on.
  void outlive_reader() { outlives_reader_ = true; }
  /// Writes "errkb: message" to standard error, after what is waiting for standard output.
  void warn(std::string_view message);

  /// The columns of standard error, or 0 where it is no terminal that can show a status.
  [[nodiscard]] static std::size_t status_columns();
  /// Shows a line on standard error until other output comes. "" removes it.
  void show_status(std::string_view line);

 private:
  std::string buffer_;
  int write_error_ = 0;  // From a warning's write, for the next flush to throw.
  bool interactive_;
  bool colour_;
  bool has_status_ = false;
  bool outlives_reader_ = false;
  std::size_t columns_;
};

}  // namespace errkb::cli
