#include "cli/explainer.hpp"

#include <deque>
#include <future>
#include <nlohmann/json.hpp>

#include "cli/scanning.hpp"

namespace errkb::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Source = Explainer::Source;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// A command that says less than this and succeeds never has the store opened.
constexpr std::size_t least_backlog_bytes = mebibyte;
constexpr std::size_t most_backlog_bytes = 64 * mebibyte;
constexpr std::size_t longest_line_bytes = std::size_t{64} * 1024;
constexpr std::chrono::milliseconds same_moment{250};
/// To receive, longer than the library waits for a locked store.
constexpr Helper::Patience explainer_patience{.to_send = 10s, .to_receive = 60s};

struct Frame {
  Clock::time_point time;
  std::uint32_t size;
  std::uint32_t source;
};

Session without_store(const Session& session) {
  Session bare = session;
  bare.options.db = "/nonexistent/store.db";
  bare.options.rules.clear();
  return bare;
}

/// The verdict, and the ranked matches for where it names no known cause.
class Scans {
 public:
  explicit Scans(Session session)
      : session_(std::move(session)),
        diagnosis_(session_, {.mode = ERRKB_MODE_DIAGNOSE, .needs_store = true}),
        search_(session_, {.mode = ERRKB_MODE_SCAN, .needs_store = true}) {
    for (Scan* scan : {&diagnosis_, &search_}) {
      session_.call(errkb_scanner_start_input, scan->scanner(), "output");
    }
  }

  void feed(std::string_view bytes) {
    for (Scan* scan : {&diagnosis_, &search_}) {
      session_.call(errkb_scanner_feed, scan->scanner(), bytes.data(), bytes.size());
    }
  }

  Json finish(std::string_view last_words) {
    const auto matches = [this] { return Json::parse(json_text_of(*search_.finish()))["matches"]; };
    Json findings{{"verdict", Json::parse(json_text_of(*diagnosis_.finish()))},
                  {"matches", matches()},
                  {"warnings", warnings}};
    session_.call(errkb_scanner_start_input, search_.scanner(), "signal");
    session_.call(errkb_scanner_feed, search_.scanner(), last_words.data(), last_words.size());
    findings["signal_match"] = matches()[0];
    return findings;
  }

  std::vector<std::string> warnings;

 private:
  Session session_;
  Scan diagnosis_;
  Scan search_;
};

std::unique_ptr<Scans> open_scans(const Session& session) {
  try {
    return std::make_unique<Scans>(session);
  } catch (const Failure& failure) {
    if (session.options.no_builtin) throw;
    auto scans = std::make_unique<Scans>(without_store(session));
    scans->warnings = {failure.message, session.say("going by the built-in records and rules alone",
                                                    "仅依据内置的记录和规则")};
    return scans;
  }
}

std::optional<Failure> refusal_of(Session session) {
  try {
    Scan(session, {.mode = ERRKB_MODE_DIAGNOSE, .needs_store = true}).scanner();
  } catch (const Failure& failure) {
    return failure;
  }
  return std::nullopt;
}

/// Keeps the text while the store is opened, which may take a while.
class Reader {
 public:
  explicit Reader(const Session& session) : session_(&session) {}

  void feed(std::string_view text) {
    // Output that starts with an archive is not one, and must not be refused by its first bytes.
    // Two blanks keep UTF-16 in step, and its byte order mark must stay first.
    if (!std::exchange(has_begun_, true) && text.find('\0') != std::string_view::npos &&
        !text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff")) {
      backlog_ = "  ";
    }
    if (scans_) {
      scans_->feed(text);
      return;
    }
    backlog_ += text;
    if (backlog_.size() < least_backlog_bytes) return;
    if (!opening_.valid()) opening_ = std::async(open_scans, std::cref(*session_));
    if (backlog_.size() >= most_backlog_bytes ||
        opening_.wait_for(0s) != std::future_status::timeout) {
      scans();
    }
  }

  Scans& scans() {
    if (!scans_) {
      scans_ = opening_.valid() ? opening_.get() : open_scans(*session_);
      scans_->feed(std::exchange(backlog_, {}));
    }
    return *scans_;
  }

 private:
  const Session* session_;
  bool has_begun_ = false;
  std::string backlog_;
  std::future<std::unique_ptr<Scans>> opening_;
  std::unique_ptr<Scans> scans_;
};

/// Makes one log of two streams, in whole lines and in the order in which they were read. But a
/// program that fails flushes its output last, and its error would seem to have been survived. So
/// the one piece of output that comes just after errors goes before them, unless more errors
/// follow.
class Merger {
 public:
  explicit Merger(Reader& reader) : reader_(&reader) {}

  void take(Source source, Clock::time_point time, std::string_view bytes) {
    if (source == Source::errors) {
      if (!flushed_.empty()) {
        release_errors(Clock::time_point::max());
        add(Source::output, std::exchange(flushed_, {}));
      }
      held_.emplace_back(time, bytes);
      held_bytes_ += bytes.size();
    } else if (!flushed_.empty()) {
      release_all();
    }
    release_errors(time - same_moment);
    if (source == Source::errors) return;
    if (held_.empty()) {
      add(source, bytes);
    } else {
      flushed_ = bytes;
    }
  }

  void finish() {
    release_all();
    for (const Source source : {Source::output, Source::errors}) {
      if (!unfinished(source).empty()) add(source, "\n");
    }
  }

 private:
  std::string& unfinished(Source source) {
    return unfinished_.at(static_cast<std::size_t>(source));
  }

  void release_all() {
    if (!flushed_.empty()) add(Source::output, std::exchange(flushed_, {}));
    release_errors(Clock::time_point::max());
  }

  void release_errors(Clock::time_point until) {
    while (!held_.empty() && (held_.front().first < until || held_bytes_ > mebibyte)) {
      add(Source::errors, held_.front().second);
      held_bytes_ -= held_.front().second.size();
      held_.pop_front();
    }
  }

  void add(Source source, std::string_view bytes) {
    std::string& text = unfinished(source);
    const std::size_t last_break = bytes.rfind('\n');
    const std::size_t rest = last_break == std::string_view::npos ? text.size() + bytes.size()
                                                                  : bytes.size() - last_break - 1;
    text += bytes;
    const std::size_t ready = text.size() - (rest < longest_line_bytes ? rest : 0);
    if (ready == 0) return;
    if (mid_line_ && mid_line_ != source) reader_->feed("\n");
    reader_->feed({text.data(), ready});
    mid_line_ = text[ready - 1] == '\n' ? std::nullopt : std::optional(source);
    text.erase(0, ready);
  }

  Reader* reader_;
  std::deque<std::pair<Clock::time_point, std::string>> held_;
  std::size_t held_bytes_ = 0;
  std::string flushed_;
  std::array<std::string, 2> unfinished_;
  std::optional<Source> mid_line_;
};

/// Returns the last words.
std::string read_frames(int socket, const std::function<void(Frame, std::string_view)>& on_output) {
  std::string bytes;
  for (Frame frame{}; receive_value(socket, frame);) {
    bytes.resize(frame.size);
    if (!receive_all(socket, bytes.data(), bytes.size())) break;
    if (static_cast<Source>(frame.source) == Source::end) return bytes;
    on_output(frame, bytes);
  }
  throw std::system_error(EPIPE, std::generic_category());
}

void explain(const Session& session, int socket) {
  Reader reader(session);
  Merger merger(reader);
  Json findings;
  const auto attempt = [&](const auto& step) {
    try {
      if (findings.is_null()) step();
    } catch (const Failure& failure) {
      findings = {{"warnings", Json::array({failure.message})}};
    }
  };
  const std::string last_words = read_frames(socket, [&](Frame frame, std::string_view bytes) {
    attempt([&] { merger.take(static_cast<Source>(frame.source), frame.time, bytes); });
  });
  attempt([&] {
    merger.finish();
    findings = reader.scans().finish(last_words);
  });
  const std::string answer = findings.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (send_value(socket, answer.size())) send_all(socket, answer);
}

}  // namespace

void check_scan_options(const Session& session) {
  const Options& given = session.options;
  const bool names_folder = !given.catalog.empty() || !given.rules.empty();
  if (!names_folder && given.environment.empty() && given.encoding.empty()) return;
  // A damaged store is no reason to refuse.
  Session bare = without_store(session);
  bare.options.rules = given.rules;
  const std::optional<Failure> refusal = refusal_of(bare);
  if (!refusal || (!names_folder && refusal->status != ERRKB_ERROR_ARGUMENT)) return;
  // The tests of rules may need the user's records.
  if (given.rules.empty() || refusal_of(session)) throw Failure(*refusal);
}

Explainer::Explainer(const Session& session)
    : process_("explainer", explainer_patience,
               [&session](int socket) { explain(session, socket); }) {}

void Explainer::send(Source source, std::string_view bytes) {
  const Frame frame{Clock::now(), static_cast<std::uint32_t>(bytes.size()),
                    static_cast<std::uint32_t>(source)};
  is_lost_ =
      is_lost_ || !send_value(process_.socket(), frame) || !send_all(process_.socket(), bytes);
}

void Explainer::take(Source source, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (source == Source::output) {
    // An archive or a dump on stdout is the command's product, and no log.
    if (!is_output_binary_) is_output_binary_ = bytes.find('\0') != std::string_view::npos;
    if (*is_output_binary_) return;
  }
  send(source, bytes);
}

Json Explainer::conclude(std::string_view last_words) {
  const std::scoped_lock lock(mutex_);
  send(Source::end, last_words);
  std::size_t size = 0;
  if (is_lost_ || !receive_value(process_.socket(), size)) return nullptr;
  std::string answer(size, '\0');
  return receive_all(process_.socket(), answer.data(), size) ? Json::parse(answer) : nullptr;
}

}  // namespace errkb::cli
