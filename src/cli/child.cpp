#include "cli/child.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <chrono>
#include <fstream>
#include <map>
#include <sstream>

#include "cli/layout.hpp"

namespace errkb::cli {
namespace {

using namespace std::chrono_literals;

constexpr int cannot_execute = 126;
constexpr int not_found = 127;
constexpr int signal_base = 128;
/// A command that goes on for longer after a SIGINT has survived it.
constexpr std::chrono::seconds time_to_clean_up{5};

bool is_ignored(int signal) noexcept {
  struct sigaction action{};
  return ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

/// Read before main() ignores it.
const bool inherited_ignored_pipe = is_ignored(SIGPIPE);

void set_ignored(int signal, bool ignored) {
  static_cast<void>(std::signal(signal, ignored ? SIG_IGN : SIG_DFL));
}

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

/// A fault of errkb's own kills it even while that signal is blocked.
sigset_t passed_signals() {
  sigset_t set;
  sigfillset(&set);
  return set;
}

bool is_ignored_by(pid_t process, int signal) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  std::uint64_t ignored = 0;
  for (std::string line; std::getline(status, line);) {
    std::string label;
    if (line.starts_with("SigIgn:")) std::istringstream(line) >> label >> std::hex >> ignored;
  }
  return ((ignored >> static_cast<unsigned>(signal - 1)) & 1U) != 0;
}

void raise_unblocked(int signal) {
  const sigset_t set = set_of({signal});
  sigset_t before;
  static_cast<void>(std::raise(signal));
  ::pthread_sigmask(SIG_UNBLOCK, &set, &before);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void stop_unless_continued(int signal) {
  sigset_t pending;
  ::sigpending(&pending);
  if (sigismember(&pending, SIGCONT) != 1) raise_unblocked(signal);
}

/// Nothing in a signal tells whether it was sent to one process or to its group. So another member
/// of the group is asked whether it got it too.
void witness_signals(int socket) {
  constexpr timespec patience{0, 20'000'000};  // A scheduler signals its processes one by one.
  for (int signal = 0; receive_value(socket, signal);) {
    const sigset_t set = set_of({signal});
    send_value(socket, ::sigtimedwait(&set, nullptr, &patience) == signal);
  }
}

std::vector<std::string> places_of(const std::string& name) {
  if (name.find('/') != std::string::npos) return {name};
  const char* path = std::getenv("PATH");
  std::istringstream folders(std::string(path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin") +
                             ":");
  std::vector<std::string> places;
  for (std::string folder; std::getline(folders, folder, ':');) {
    places.push_back((folder.empty() ? "." : folder) + "/" + name);
  }
  return places;
}

/// Returns why no file could be run, in a shell's words, which the catalog knows. Unlike execvp(),
/// it never hands a file to sh.
std::pair<int, std::string> execute(const Session& session) {
  std::vector<std::string> words = session.options.operands;
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  const bool is_path = words.front().find('/') != std::string::npos;
  std::pair<int, std::string> refusal{not_found, session.say("command not found", "未找到命令")};
  for (const std::string& place : places_of(words.front())) {
    ::execv(place.c_str(), pointers.data());
    int error = errno;
    struct stat file{};
    const bool exists = ::stat(place.c_str(), &file) == 0;
    if (exists && S_ISDIR(file.st_mode)) error = EISDIR;
    if (!is_path && (!exists || error == EISDIR)) continue;
    refusal = {error == ENOENT ? not_found : cannot_execute,
               std::generic_category().message(error)};
    if (exists && error == ENOENT) {
      refusal.second =
          session.say("cannot execute: required file not found", "无法执行：找不到需要的文件");
    }
    if (error != EACCES) break;
  }
  return refusal;
}

Ending ending_of(int wait_status, const sigset_t& received, bool is_cleaning_up) {
  if (WIFEXITED(wait_status)) {
    const int status = WEXITSTATUS(wait_status);
    const bool says_so = status == signal_base + SIGINT && sigismember(&received, SIGINT) == 1;
    return {.status = status, .was_interrupted = says_so || is_cleaning_up};
  }
  const int signal = WTERMSIG(wait_status);
  return {.status = signal_base + signal,
          .signal = signal,
          .dumped_core = WCOREDUMP(wait_status) != 0,
          .was_interrupted = signal == SIGINT,
          .was_passed_on = sigismember(&received, signal) == 1};
}

}  // namespace

std::string signal_name(int signal) {
  static const std::map<int, const char*> names{
      {SIGHUP, "HUP"},   {SIGINT, "INT"},       {SIGQUIT, "QUIT"}, {SIGILL, "ILL"},
      {SIGTRAP, "TRAP"}, {SIGABRT, "ABRT"},     {SIGBUS, "BUS"},   {SIGFPE, "FPE"},
      {SIGKILL, "KILL"}, {SIGUSR1, "USR1"},     {SIGSEGV, "SEGV"}, {SIGUSR2, "USR2"},
      {SIGPIPE, "PIPE"}, {SIGALRM, "ALRM"},     {SIGTERM, "TERM"}, {SIGXCPU, "XCPU"},
      {SIGXFSZ, "XFSZ"}, {SIGVTALRM, "VTALRM"}, {SIGPROF, "PROF"}, {SIGIO, "IO"},
      {SIGPWR, "PWR"},   {SIGSYS, "SYS"}};
  const auto known = names.find(signal);
  return "SIG" + (known != names.end() ? known->second : std::to_string(signal));
}

void end_as(const Ending& ending) {
  if (ending.signal != 0) {
    ::prctl(PR_SET_DUMPABLE, 0);  // A core of errkb's would overwrite the command's.
    set_ignored(ending.signal, false);
    raise_unblocked(ending.signal);
  }
  ::_exit(ending.status);  // No signal kills a container's first process from within.
}

Child::Child(const Session& session) : session_(&session), ignored_children_(is_ignored(SIGCHLD)) {
  set_ignored(SIGCHLD, false);
  const sigset_t passed = passed_signals();
  ::pthread_sigmask(SIG_BLOCK, &passed, &original_mask_);
}

void Child::watch_group() {
  witness_.emplace("signal-witness", Helper::Patience{2s, 2s}, witness_signals);
}

void Child::start(std::array<int, 2> outputs) {
  const pid_t parent = ::getpid();
  ::sigpending(&before_start_);
  pid_ = checked(::fork(), "fork");
  if (pid_ != 0) return;
  die_with(parent);  // SIGKILL cannot be passed on otherwise.
  if (outputs[0] >= 0) ::dup2(outputs[0], STDOUT_FILENO);
  if (outputs[1] >= 0) ::dup2(outputs[1], STDERR_FILENO);
  replace_this_process();
}

void Child::replace_this_process() const {
  set_ignored(SIGCHLD, ignored_children_);
  set_ignored(SIGPIPE, inherited_ignored_pipe);
  ::pthread_sigmask(SIG_SETMASK, &original_mask_, nullptr);
  const auto [status, cause] = execute(*session_);
  write_all(STDERR_FILENO,
            "errkb: " + printable(session_->options.operands.front()) + ": " + cause + "\n");
  ::_exit(status);
}

bool Child::has_reached_command(const siginfo_t& signal) {
  const int number = signal.si_signo;
  bool was_witnessed = false;
  if (witness_ && !(send_value(witness_->socket(), number) &&
                    receive_value(witness_->socket(), was_witnessed))) {
    witness_.reset();
  }
  const sigset_t of_terminal = set_of({SIGINT, SIGQUIT, SIGTSTP, SIGTTIN, SIGTTOU});
  const bool is_from_terminal =
      signal.si_code == SI_KERNEL && sigismember(&of_terminal, number) == 1;
  const bool came_early = sigismember(&before_start_, number) == 1;
  sigdelset(&before_start_, number);
  return (was_witnessed || is_from_terminal) && !came_early && ::getpgid(pid_) == ::getpgrp();
}

Ending Child::wait(const Hooks& hooks) {
  const sigset_t passed = passed_signals();
  sigset_t received = set_of({});
  int stopped_by = 0;
  const auto now = std::chrono::steady_clock::now;
  auto clean_up_end = now();
  while (true) {
    siginfo_t signal{};
    const int number = ::sigwaitinfo(&passed, &signal);
    if (number < 0) continue;
    if (number == SIGINT && !is_ignored_by(pid_, SIGINT)) clean_up_end = now() + time_to_clean_up;
    const bool is_own = number == SIGCHLD && signal.si_code > 0;  // Not sent by a process.
    if (!is_own && !has_reached_command(signal)) ::kill(pid_, number);
    // The terminal's own SIGWINCH may have come before the stand-in had the new size.
    if ((number == SIGWINCH || number == SIGCONT) && hooks.follow_size()) {
      ::killpg(::getpgid(pid_), SIGWINCH);
    }
    sigaddset(&received, number);
    if (number == SIGCONT) sigdelset(&received, SIGTSTP);

    for (int status = 0; ::waitpid(pid_, &status, WNOHANG | WUNTRACED | WCONTINUED) == pid_;) {
      if (WIFEXITED(status) || WIFSIGNALED(status)) {
        const sigset_t stop = set_of({SIGTSTP, SIGTTIN, SIGTTOU});
        ::pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
        witness_.reset();
        return ending_of(status, received, now() < clean_up_end);
      }
      stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
    }
    // Whoever sends SIGSTOP to the command alone will send SIGCONT to it alone.
    if (stopped_by != 0 && (stopped_by != SIGSTOP || sigismember(&received, SIGTSTP) == 1)) {
      hooks.before_stop();
      stop_unless_continued(stopped_by == SIGSTOP ? SIGTSTP : stopped_by);
      stopped_by = 0;
    }
  }
}

bool Child::is_asked_to_end() {
  const sigset_t requests = set_of({SIGHUP, SIGINT, SIGQUIT, SIGTERM});
  const timespec at_once{};
  const int signal = ::sigtimedwait(&requests, nullptr, &at_once);
  return signal > 0 && !is_ignored(signal);
}

}  // namespace errkb::cli
