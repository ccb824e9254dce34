// Opens a stream as the leaves in it: itself if it is plain, else all that it holds at any depth.
// Formats are known by content. Nothing is written to disk, and no program is run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/budget.hpp"
#include "input/byte_source.hpp"
#include "input/limits.hpp"
#include "input/lookahead.hpp"
#include "input/selection.hpp"
#include "model/error.hpp"

namespace errkb::input {

struct Entry {
  /// A compressed file keeps its name; a member is `bundle.tar.gz!node-02/syslog`.
  std::string name;
  std::int64_t modified_s = 0;
  bool is_member = false;
  bool is_binary = false;
};

/// Damage, refusals and the source's model::Error of Fault::io become problems, after the bytes
/// before them have been given. Anything else that the source throws passes through next() and
/// read(), after which only take_problems() may be called.
class Unpacker {
 public:
  /// Reads nothing yet. `bytes` and `selection` must outlive this; Selection explains
  /// `typed_bytes`.
  Unpacker(std::string name, std::int64_t modified_s, ByteSource& bytes, const Selection& selection,
           std::size_t typed_bytes = 0, const Limits& limits = {});
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker();

  /// The next selected leaf. The rest of the last one is read only if an archive must get past it.
  std::optional<Entry> next();

  /// Of the current leaf; 0 at its end, and may be short.
  std::size_t read(std::span<char> into);

  /// Those met since the last call. The last of them come with the next() that gives nothing.
  std::vector<model::Problem> take_problems();

 private:
  struct Level;

  std::optional<Entry> next_member();
  std::optional<Entry> open(Entry entry, Lookahead& content);
  [[nodiscard]] std::optional<model::Text> refusal(Format format) const;
  void recover_from(const Damage& damage);
  void report(model::Text message, const std::string& name);

  Entry file_;
  const Selection* selection_;
  std::size_t typed_bytes_;
  Budget budget_;
  Lookahead file_content_;
  std::vector<std::unique_ptr<Level>> levels_;  ///< The open containers, outermost first.
  ByteSource* leaf_ = nullptr;
  std::vector<model::Problem> problems_;
  std::size_t problem_count_ = 0;
  bool has_started_ = false;
  bool has_ended_ = false;
};

}  // namespace errkb::input
