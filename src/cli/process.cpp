#include "cli/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>

#include "cli/terminal.hpp"

namespace errkb::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::string find_program(const std::string& name) {
  std::istringstream folders(environment("PATH") + ":/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin");
  for (std::string path; std::getline(folders, path, ':');) {
    if (!path.empty() && ::access(path.append("/").append(name).c_str(), X_OK) == 0) return path;
  }
  return {};
}

/// Returns whether both ended in time.
bool drain(const Pipe& output, const Pipe& errors, Finished& result, Clock::time_point deadline) {
  std::array<pollfd, 2> open{
      {{output.reading_end.number(), POLLIN, 0}, {errors.reading_end.number(), POLLIN, 0}}};
  std::array<char, 65536> buffer{};
  while (open[0].fd >= 0 || open[1].fd >= 0) {
    const auto left =
        std::chrono::duration_cast<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return false;
    if (::poll(open.data(), open.size(), static_cast<int>(left.count())) <= 0) continue;
    for (pollfd& stream : open) {
      if (stream.revents == 0) continue;
      const ssize_t count = ::read(stream.fd, buffer.data(), buffer.size());
      std::string& text = &stream == open.data() ? result.output : result.errors;
      if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
      if (count == 0 || (count < 0 && errno != EINTR)) stream.fd = -1;
    }
  }
  return true;
}

/// So that a signal sent to errkb by its name or command line passes its helpers by.
void rename_process(const char* name) {
  ::prctl(PR_SET_NAME, name);
  std::ifstream file("/proc/self/cmdline");
  const std::string old(std::istreambuf_iterator<char>(file), {});
  // Under a loader or an emulator, the kernel's command line is not the one that main() got.
  if (!old.empty() && std::strcmp(old.c_str(), program_invocation_name) == 0) {
    std::strncpy(program_invocation_name, name, old.size() - 1);
  }
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "pipe");
  reading_end = Descriptor(ends[0]);
  writing_end = Descriptor(ends[1]);
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool receive_all(int socket, void* into, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = ::recv(socket, static_cast<char*>(into) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return true;
}

std::vector<int> numbers_in_folder(const std::string& folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    numbers.push_back(std::stoi(entry->path().filename()));
  }
  return numbers;
}

void close_descriptors_if(const std::function<bool(int)>& is_unwanted) {
  for (const int number : numbers_in_folder("/proc/self/fd")) {
    if (is_unwanted(number)) ::close(number);
  }
}

void release_stream(int stream) {
  const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  if (nothing.is_open()) ::dup2(nothing.number(), stream);
}

void die_with(pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
}

Helper::Helper(const char* name, Patience patience, const std::function<void(int socket)>& work) {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  for (const auto& [option, wait] :
       {std::pair(SO_SNDTIMEO, patience.to_send), std::pair(SO_RCVTIMEO, patience.to_receive)}) {
    const timeval limit{wait.count(), 0};
    ::setsockopt(socket(), SOL_SOCKET, option, &limit, sizeof limit);
  }
  const pid_t parent = ::getpid();
  pid_ = checked(::fork(), "fork");
  if (pid_ != 0) return;

  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  die_with(parent);
  socket_.close();
  try {
    close_descriptors_if(
        [&](int number) { return number > STDERR_FILENO && number != far_end.number(); });
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) release_stream(stream);
    rename_process(name);
    work(far_end.number());
  } catch (...) {
    ::_exit(1);
  }
  ::_exit(0);
}

Helper::~Helper() {
  ::kill(pid_, SIGKILL);
  // One that is stuck on a dead network disk cannot be waited for.
  constexpr int attempts = 200;
  for (int attempt = 0; attempt < attempts && ::waitpid(pid_, nullptr, WNOHANG) == 0; ++attempt) {
    ::poll(nullptr, 0, 1);
  }
}

Finished run_program(std::vector<std::string> arguments, std::chrono::seconds patience) {
  const std::string path = find_program(arguments.front());
  if (path.empty()) return {Finished::End::absent, {}, {}};
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  // Dates must come in the form that `diagnose` reads.
  std::string locale = "LC_ALL=C";
  std::vector<char*> variables{locale.data()};
  for (char* const* variable = environ; *variable != nullptr; ++variable) {
    const std::string_view setting = *variable;
    if (!setting.starts_with("LC_ALL=") && !setting.starts_with("SLURM_TIME_FORMAT=")) {
      variables.push_back(*variable);
    }
  }
  variables.push_back(nullptr);

  Pipe output;
  Pipe errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.writing_end.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writing_end.number(), STDERR_FILENO);
  pid_t child = 0;
  const int refusal =
      posix_spawn(&child, path.c_str(), &actions, nullptr, pointers.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (refusal != 0) return {Finished::End::refused, {}, std::generic_category().message(refusal)};
  output.writing_end.close();
  errors.writing_end.close();

  Finished result{Finished::End::timed_out, {}, {}};
  if (!drain(output, errors, result, Clock::now() + patience)) {
    // Not waited for: a program stuck in the GPU's driver cannot even be killed.
    ::kill(child, SIGKILL);
    return result;
  }
  int status = 0;
  const bool succeeded = ::waitpid(child, &status, 0) == child && status == 0;
  result.end = succeeded ? Finished::End::succeeded : Finished::End::refused;
  return result;
}

std::string this_node() {
  std::string name = environment("SLURMD_NODENAME");
  std::array<char, 256> host{};
  if (name.empty() && ::gethostname(host.data(), host.size() - 1) == 0) name = host.data();
  name = name.substr(0, name.find_first_of("./ "));
  return name.empty() ? "localhost" : name;
}

}  // namespace errkb::cli
