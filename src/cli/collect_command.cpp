// Gathers one node's evidence with tools that only read.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "cli/commands.hpp"
#include "cli/layout.hpp"
#include "cli/process.hpp"

namespace errkb::cli {
namespace {

namespace fs = std::filesystem;
using End = Finished::End;

constexpr std::chrono::seconds tool_patience{20};

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    names.insert(entry.path().filename());
  }
  return names;
}

class Collector {
 public:
  Collector(Session& session, const fs::path& folder)
      : session_(&session), node_(this_node()), folder_(folder / node_) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error) throw std::runtime_error(printable(folder_.string()) + ": " + error.message());
  }

  /// Returns whether the tool ran well.
  bool gather(const std::string& stem, const char* subject,
              const std::vector<std::string>& command) {
    const Finished run = run_program(command, tool_patience);
    const std::string line = fmt::format("{}", fmt::join(command, " "));
    // A broken GPU makes nvidia-smi fail, and what it says then is evidence.
    const bool is_kept =
        run.end == End::succeeded || (!run.output.empty() && command.front() == "nvidia-smi");
    const std::string file = is_kept ? save(stem, subject, run.output) : "";
    const char* status = std::array{"collected", "failed", "absent", "timed_out"}.at(
        static_cast<std::size_t>(run.end));
    items_.push_back(
        {{"command", line},
         {"status", status},
         {"file", is_kept ? Json(file) : Json()},
         {"message", run.end == End::refused ? run.errors.substr(0, run.errors.find('\n')) : ""}});
    return run.end == End::succeeded;
  }

  /// Returns whether any counters could be read.
  bool gather_counters() {
    bool any = false;
    std::set<std::string> devices = names_in("/sys/class/net");
    std::erase_if(devices, [](const std::string& device) {
      std::error_code ignored;
      return !fs::exists("/sys/class/net/" + device + "/device", ignored);
    });
    for (const std::string& device : devices) {
      const std::string subject = "ethtool -S " + device;
      any = gather("ethtool-" + device, subject.c_str(), {"ethtool", "-S", device}) || any;
    }
    const std::set<std::string> adapters = names_in("/sys/class/infiniband");
    for (const std::string& adapter : adapters) {
      for (const std::string& port : names_in("/sys/class/infiniband/" + adapter + "/ports")) {
        any = gather(fmt::format("perfquery-{}-{}", adapter, port), "counters",
                     {"perfquery", "-C", adapter, "-P", port}) ||
              any;
      }
    }
    return (adapters.empty() && gather("perfquery", "counters", {"perfquery"})) || any;
  }

  void report() {
    const Json all = {{"node", node_}, {"folder", folder_.string()}, {"tools", items_}};
    // Commands and statuses only: a tool's complaint in this folder would be read as the job's.
    std::string list;
    for (const Json& item : items_) {
      list += fmt::format("{} ({})\n", item["command"].get<std::string>(),
                          item["status"].get<std::string>());
    }
    save("tools", "what was tried", list);
    if (session_->print_if_json(all.dump(-1, ' ', true, Json::error_handler_t::replace))) return;
    for (const Json& item : items_) {
      session_->terminal.write(
          printable(fmt::format("{}: {}: {}", node_, item["command"].get<std::string>(),
                                outcome_of(item))) +
          "\n");
    }
  }

 private:
  [[nodiscard]] std::string outcome_of(const Json& item) const {
    if (item["status"] == "collected") return item["file"];
    if (item["status"] == "absent") return session_->say("not installed", "未安装");
    if (item["status"] == "timed_out") {
      return session_->say("no answer in {} s", "{} 秒内没有响应", tool_patience.count());
    }
    return session_->say("failed: {}", "失败：{}", item["message"].get<std::string>());
  }

  /// Never over an earlier file, so that a prolog's snapshot and an epilog's make a pair.
  std::string save(const std::string& stem, const char* subject, const std::string& text) const {
    fs::path path;
    std::error_code ignored;
    for (int number = 1; path.empty() || fs::exists(path, ignored); ++number) {
      path = folder_ / fmt::format("{}.{}.txt", stem, number);
    }
    std::ofstream file(path, std::ios::binary);
    file << fmt::format("# errkb collect on {} at {:%FT%T}: {}\n", node_,
                        fmt::localtime(std::time(nullptr)), subject)
         << text;
    if (!file.flush()) {
      throw std::runtime_error(printable(path.string()) + ": " +
                               std::generic_category().message(errno));
    }
    return path;
  }

  Session* session_;
  std::string node_;
  fs::path folder_;
  Json items_ = Json::array();
};

}  // namespace

int run_collect(Session& session) {
  const Options& options = session.options;
  if (options.job.find_first_not_of("0123456789_+.") != std::string::npos) {
    throw std::invalid_argument(session.say("--job: \"{}\" is not a Slurm job id",
                                            "--job：“{}”不是 Slurm 作业号",
                                            printable(options.job)));
  }
  Collector collector(session, options.operands.front());
  if (!collector.gather("kernel", "kernel log", {"dmesg", "--ctime"})) {
    collector.gather("kernel", "kernel log",
                     {"journalctl", "--dmesg", "--no-pager", "--output=short-iso"});
  }
  collector.gather("nvidia-smi", "GPU status", {"nvidia-smi", "-q"});
  if (collector.gather_counters() && options.interval_s > 0) {
    std::this_thread::sleep_for(std::chrono::seconds(options.interval_s));
    collector.gather_counters();
  }
  if (!options.job.empty()) {
    const auto ask = [&](const std::string& more) {
      return collector.gather("sacct", "job state",
                              {"sacct", "--jobs=" + options.job, "--duplicates", "--parsable2",
                               "--format=JobID,State,ExitCode,Start,End,NodeList" + more});
    };
    // Older versions of Slurm refuse the field.
    if (!ask(",FailedNode")) ask("");
  }
  collector.report();
  return found;
}

}  // namespace errkb::cli
