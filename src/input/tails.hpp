// Files that grow, are rotated and are truncated, followed by polling.
#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <map>
#include <set>

#include "input/files.hpp"
#include "input/selection.hpp"

namespace errkb::input {

class Tails {
 public:
  struct Listener {
    /// A tail is one file from its start; after a truncation, the file is a new tail.
    std::function<void(std::uint64_t tail, const File& file, std::string_view bytes)> on_bytes;
    std::function<void(std::uint64_t tail)> on_end;
    /// For a compressed or binary file that was there at first. Later ones are rotated copies.
    std::function<void(const File& file, std::size_t typed_bytes)> on_packed;
  };

  /// The selection must outlive it.
  Tails(std::vector<std::string> paths, const Selection& selection, Listener listener);
  Tails(const Tails&) = delete;
  Tails& operator=(const Tails&) = delete;
  ~Tails();

  /// Looks for new files, and passes on all bytes that are new.
  void poll();
  /// What could not be read at the last poll.
  [[nodiscard]] std::vector<model::Problem> problems() const { return problems_; }

 private:
  using Identity = decltype(File::identity);
  struct Tail;
  struct PassedOver {
    File file;  ///< As it was judged. Once it changes, or its inode is reused, it is judged anew.
    bool is_copy;
    bool is_missed;  ///< An archive that came later, and is no followed log's rotation.
  };

  void find_files();
  void consider(const File& file, std::size_t typed_bytes);
  [[nodiscard]] bool is_copy(const File& file, std::string_view head) const;
  void read_rest_from_copy(const Tail& tail);
  /// Returns whether to keep following it.
  bool read_on(Tail& tail);

  std::vector<std::string> paths_;
  const Selection* selection_;
  Listener listener_;
  std::list<Tail> tails_;  // The oldest first, so that a rotated file ends before its successor.
  std::set<Identity> followed_;  // Those of the tails.
  std::map<Identity, PassedOver> passed_over_;
  std::set<Identity> found_;  // At the last poll.
  std::set<std::string> paths_seen_;
  std::vector<model::Problem> problems_;
  std::string buffer_;
  std::uint64_t tails_started_ = 0;
  bool is_first_poll_ = true;
};

}  // namespace errkb::input
