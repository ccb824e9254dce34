// Other processes: programs run without a shell, and forked helpers.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/descriptor.hpp"

namespace errkb::cli {

/// Neither end survives an exec.
struct Pipe {
  Pipe();
  Descriptor reading_end;
  Descriptor writing_end;
};

/// False where the other side is gone, or the socket's patience ran out.
bool send_all(int socket, std::string_view bytes);
bool receive_all(int socket, void* into, std::size_t size);

template <class Plain>
bool send_value(int socket, const Plain& value) {
  return send_all(socket, {reinterpret_cast<const char*>(&value), sizeof value});
}

template <class Plain>
bool receive_value(int socket, Plain& value) {
  return receive_all(socket, &value, sizeof value);
}

/// The entries of a folder in /proc, such as descriptors or threads.
std::vector<int> numbers_in_folder(const std::string& folder);

void close_descriptors_if(const std::function<bool(int)>& is_unwanted);
/// Lets go of a standard stream, and keeps its number taken.
void release_stream(int stream);

/// For a forked process: it is killed when its parent ends.
void die_with(pid_t parent);

/// A fork of this process at the other end of a socket. It has every signal blocked and no other
/// descriptor, and is killed with this object. Make it before any thread.
class Helper {
 public:
  struct Patience {
    std::chrono::seconds to_send;
    std::chrono::seconds to_receive;
  };

  Helper(const char* name, Patience patience, const std::function<void(int socket)>& work);
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper();

  [[nodiscard]] int socket() const { return socket_.number(); }

 private:
  Descriptor socket_;
  pid_t pid_ = 0;
};

struct Finished {
  enum class End : std::uint8_t { succeeded, refused, absent, timed_out };
  End end;
  std::string output;
  std::string errors;
};

/// Looks in PATH and then in the sbin folders, since Slurm gives an epilog no PATH.
Finished run_program(std::vector<std::string> arguments, std::chrono::seconds patience);

/// As Slurm names this node, else the host name without its domain.
std::string this_node();

}  // namespace errkb::cli
