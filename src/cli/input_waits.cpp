#include "cli/input_waits.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "cli/process.hpp"

namespace errkb::cli {
namespace {

constexpr std::uint64_t most_watched = 1024;

/// Newer architectures have only the later form of each call.
#ifdef SYS_poll
constexpr std::array select_calls{SYS_select, SYS_pselect6};
constexpr std::array poll_calls{SYS_poll, SYS_ppoll};
constexpr std::array epoll_calls{SYS_epoll_wait, SYS_epoll_pwait};
#else
constexpr std::array select_calls{SYS_pselect6};
constexpr std::array poll_calls{SYS_ppoll};
constexpr std::array epoll_calls{SYS_epoll_pwait};
#endif

/// `thread` is its folder in /proc, here and below. Empty if the memory cannot be read.
template <class Item>
std::vector<Item> array_in(const std::string& thread, std::uint64_t address, std::size_t count) {
  std::vector<Item> items(count);
  const Descriptor memory(::open((thread + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
  const std::size_t size = count * sizeof(Item);
  if (::pread(memory.number(), items.data(), size, static_cast<off_t>(address)) !=
      static_cast<ssize_t>(size)) {
    items.clear();
  }
  return items;
}

std::vector<int> selected_by(const std::string& thread, std::uint64_t count, std::uint64_t set) {
  constexpr std::size_t word_bits = 64;
  const std::size_t bits = std::min(count, most_watched);
  const auto words = array_in<std::uint64_t>(thread, set, (bits + word_bits - 1) / word_bits);
  std::vector<int> numbers;
  for (std::size_t bit = 0; bit < bits && !words.empty(); ++bit) {
    if (std::bitset<word_bits>(words[bit / word_bits])[bit % word_bits]) {
      numbers.push_back(static_cast<int>(bit));
    }
  }
  return numbers;
}

std::vector<int> polled_by(const std::string& thread, std::uint64_t list, std::uint64_t count) {
  std::vector<int> numbers;
  for (const pollfd& entry : array_in<pollfd>(thread, list, std::min(count, most_watched))) {
    if ((entry.events & POLLIN) != 0) numbers.push_back(entry.fd);
  }
  return numbers;
}

std::vector<int> epolled_by(const std::string& thread, std::uint64_t epoll) {
  // Some runtimes register every descriptor for both directions, whether or not they will read it.
  constexpr unsigned everything = EPOLLIN | EPOLLOUT | EPOLLET;
  std::vector<int> numbers;
  std::ifstream file(thread + "/fdinfo/" + std::to_string(epoll));
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("tfd:")) continue;
    std::string label;
    int number = -1;
    unsigned events = 0;
    std::istringstream(line) >> label >> number >> label >> std::hex >> events;
    if ((events & EPOLLIN) != 0 && (events & everything) != everything) numbers.push_back(number);
  }
  return numbers;
}

InputWait wait_of_thread(const std::string& thread, const std::string& device) {
  const Descriptor file(::open((thread + "/syscall").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 256> text{};
  if (!file.is_open() || ::read(file.number(), text.data(), text.size() - 1) < 0) {
    const bool has_ended = ::access((thread + "/cwd").c_str(), F_OK) != 0 && errno != EACCES;
    return has_ended ? InputWait::none : InputWait::hidden;
  }
  int call = -1;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  if (!(std::istringstream(text.data()) >> call >> std::hex >> first >> second)) {
    return InputWait::none;  // It is running.
  }
  std::vector<int> numbers;
  if (std::ranges::count(select_calls, call) != 0) numbers = selected_by(thread, first, second);
  if (std::ranges::count(poll_calls, call) != 0) numbers = polled_by(thread, first, second);
  if (std::ranges::count(epoll_calls, call) != 0) numbers = epolled_by(thread, first);
  const auto is_device = [&](int number) {
    std::error_code ignored;
    return std::filesystem::read_symlink(thread + "/fd/" + std::to_string(number), ignored) ==
           device;
  };
  return std::ranges::any_of(numbers, is_device) ? InputWait::seen : InputWait::none;
}

}  // namespace

InputWait wait_for_input_from(const std::string& device) {
  const bool can_list = ::access("/proc/thread-self/children", R_OK) == 0;
  InputWait wait = can_list ? InputWait::none : InputWait::hidden;
  for (std::vector<std::string> processes{"self"}; !processes.empty() && wait != InputWait::seen;) {
    const std::string process = processes.back();
    processes.pop_back();
    const std::string threads = "/proc/" + process + "/task/";
    for (const int number : numbers_in_folder(threads)) {
      const std::string thread = threads + std::to_string(number);
      if (process != "self") wait = std::max(wait, wait_of_thread(thread, device));
      std::ifstream children(thread + "/children");
      for (std::string child; children >> child;) processes.push_back(child);
    }
  }
  return wait;
}

}  // namespace errkb::cli
