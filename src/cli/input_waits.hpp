// Whether a process waits for input in select(), poll() or epoll_wait(), as /proc shows it.
// A terminal itself tells only of those that wait in read().
#pragma once

#include <cstdint>
#include <string>

namespace errkb::cli {

/// `hidden`: none was seen to wait, but the system refused a look at some.
enum class InputWait : std::uint8_t { none, hidden, seen };

/// Looks at this process's descendants.
InputWait wait_for_input_from(const std::string& device);

}  // namespace errkb::cli
