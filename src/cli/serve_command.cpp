#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <thread>

#include "cli/commands.hpp"
#include "cli/layout.hpp"
#include "http/access.hpp"
#include "http/server.hpp"

namespace errkb::cli {
namespace {

/// So that a few long requests do not hold up the short ones on a small machine.
constexpr unsigned fewest_default_threads = 4;
constexpr unsigned most_default_threads = 16;

[[noreturn]] void refuse(const std::string& cause) {
  throw std::invalid_argument(printable(cause));
}

/// The first line that is not blank.
std::string first_line_of(const Session& session, const std::string& path) {
  std::string bytes(2 * http::longest_token, '\0');
  std::ifstream file(path, std::ios::binary);
  if (file) file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (!file.is_open() || file.bad()) {
    throw std::system_error(errno, std::generic_category(), printable(path));
  }
  std::string_view text(bytes.data(), static_cast<std::size_t>(file.gcount()));
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    refuse(session.say("{}: the file is in UTF-16; save it as UTF-8",
                       "{}：文件是 UTF-16 编码；请另存为 UTF-8", path));
  }
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; text.starts_with(mark)) {
    text.remove_prefix(mark.size());
  }
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  return std::string(text.substr(0, text.find('\n')));
}

/// Never from the command line, which every user of the machine can read.
std::string read_token(const Session& session) {
  const std::string& path = session.options.token_file;
  const std::string text = path.empty() ? environment("ERRKB_TOKEN") : first_line_of(session, path);
  if (path.empty() && text.empty()) return {};
  if (!http::is_fit_token(http::trimmed(text))) {
    refuse(session.say("{}: a token must be {} to {} ASCII characters, without spaces",
                       "{}：令牌必须是 {} 到 {} 个 ASCII 字符，且不含空格",
                       path.empty() ? "ERRKB_TOKEN" : path, http::shortest_token,
                       http::longest_token));
  }
  return std::string(http::trimmed(text));
}

std::string chosen_address(const Session& session, bool has_token) {
  const std::string& host = session.options.host;
  if (host == "localhost" || host == http::local_address) return std::string(http::local_address);
  if (!http::is_ip_address(host)) {
    refuse(session.say("--host: \"{}\" is not an IP address", "--host：“{}”不是 IP 地址", host));
  }
  if (!has_token) {
    refuse(session.say("serving on {} needs a token: set ERRKB_TOKEN, or use --token-file",
                       "在 {} 上提供服务需要令牌：请设置 ERRKB_TOKEN，或使用 --token-file", host));
  }
  return host;
}

http::Limits limits_of(const Options& options) {
  const unsigned usual_threads =
      std::clamp(std::thread::hardware_concurrency(), fewest_default_threads, most_default_threads);
  return {.body_bytes = std::uint64_t{options.max_body_mib} << 20U,
          .time = std::chrono::seconds(options.timeout_s),
          .requests = options.max_requests,
          .threads = options.threads == 0 ? usual_threads : options.threads};
}

std::string place_of(const std::string& address, unsigned port) {
  return address.find(':') == std::string::npos ? fmt::format("{}:{}", address, port)
                                                : fmt::format("[{}]:{}", address, port);
}

void announce(Session& session, const std::string& address, unsigned port) {
  const std::string url = "http://" + place_of(address, port) + "/";
  if (!session.print_if_json(fmt::format(R"({{"url":"{}","port":{}}})", url, port))) {
    session.terminal.write(session.say("Serving at {}\n", "服务地址：{}\n", url));
  }
  session.terminal.flush();
}

}  // namespace

int run_serve(Session& session) {
  const Options& options = session.options;
  const std::string token = read_token(session);
  const std::string address = chosen_address(session, !token.empty());

  Owned<errkb_db> db = session.open_db(servers_lock_wait_ms);
  errkb_matcher_options tested = ERRKB_MATCHER_OPTIONS_INIT;
  tested.test_builtin_rules = 1;
  auto matcher = session.make(errkb_matcher_free, errkb_matcher_new, db.get(), &tested);

  std::mutex warning;
  const auto log = [&](const http::Words& words) {
    const std::scoped_lock lock(warning);
    session.terminal.warn(words.in(options.language));
  };
  http::Service service(std::move(db), std::move(matcher),
                        {limits_of(options), token, options.language, log});
  try {
    http::serve(service, address, static_cast<std::uint16_t>(options.port),
                [&](std::uint16_t port) { announce(session, address, port); });
  } catch (const std::system_error& failure) {
    throw std::runtime_error(session.say("cannot serve at {}: {}", "无法在 {} 上提供服务：{}",
                                         place_of(address, options.port),
                                         failure.code().message()));
  }
  return found;
}

}  // namespace errkb::cli
