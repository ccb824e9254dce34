// Reduces a Jupyter notebook to what its cells printed. Source code may quote any message without
// that error having happened.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace errkb::text {

/// `head` is the start of the content; 64 bytes tell all but notebooks that open with metadata.
bool is_notebook(std::string_view name, std::string_view head);

/// Turns every byte into a CR, except LFs and the JSON strings of outputs, so that lines and
/// offsets stay those of the file. What it gives does not depend on the chunking, and is to be read
/// with Wrapping::notebook.
class NotebookFilter {
 public:
  /// Appends to `out`, which may lag behind by this much.
  static constexpr std::size_t most_held_bytes = std::size_t{256} * 1024;

  void feed(std::string_view raw, std::string& out);
  /// Appends what was held back, and makes the filter as new.
  void finish(std::string& out);

 private:
  /// What a JSON value is to the notebook.
  enum class Part : std::uint8_t {
    notebook,
    worksheets,
    worksheet,
    cells,
    cell,
    outputs,
    output,
    data,
    text,
    traceback,
    error_value,
    key,
    other,
  };

  [[nodiscard]] Part next_part() const;
  // Each returns how many bytes it has used.
  std::size_t read_structure(std::string_view raw, std::string& out);
  std::size_t read_string(std::string_view raw, std::string& out);

  void open_container(char bracket);
  void close_container(std::string& out);
  void open_string();
  [[nodiscard]] bool keeps_string() const;
  std::string& target(std::string& out) { return is_holding_ ? held_ : out; }
  void release(std::string& out);

  std::vector<Part> path_;
  std::size_t ignored_depth_ = 0;  // Of containers below the path.
  std::string key_;
  bool expects_key_ = false;
  bool in_string_ = false;
  bool after_backslash_ = false;
  Part string_ = Part::other;
  // A traceback repeats the error's value, which therefore waits until it is known to be alone.
  bool has_traceback_ = false;
  bool is_holding_ = false;
  std::string held_;
  std::size_t held_value_bytes_ = 0;
};

}  // namespace errkb::text
