#include <atomic>
#include <cerrno>
#include <system_error>
#include <variant>

#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "capi/results.hpp"

using namespace errkb;
using namespace errkb::capi;

struct errkb_scanner {
  using Engine = std::variant<engine::Scanner, engine::Diagnoser>;

  errkb_scanner(const errkb_matcher& matcher, const errkb_scanner_options& options)
      : compiled(matcher.compiled),
        language(language_named(options.language)),
        has_progress_callback(options.on_progress != nullptr),
        engine(new_engine(options)) {}

  [[nodiscard]] Engine new_engine(const errkb_scanner_options& options) const {
    if (mode_of(options) == ERRKB_MODE_DIAGNOSE) {
      return Engine(std::in_place_type<engine::Diagnoser>, compiled, diagnosing_options(options));
    }
    engine::Scanner::Options translated = scanning_options(options);
    if (options.on_hit != nullptr) {
      translated.on_hit = [this, options](const model::Hit& hit) {
        const HitView view(hit, compiled->matcher.record(hit.record), [this, &hit] {
          return report_of(std::get<engine::Scanner>(engine).explain(hit), language);
        });
        return options.on_hit(&view, options.user_data) == 0;
      };
    }
    return Engine(std::in_place_type<engine::Scanner>, compiled, std::move(translated));
  }

  std::shared_ptr<const engine::CompiledKnowledge> compiled;
  model::Language language;
  bool has_progress_callback;
  Engine engine;
  std::atomic_flag in_use;
};

namespace {

/// Refuses a call from the scanner's own callback, or from a second thread.
class Turn {
 public:
  explicit Turn(errkb_scanner* scanner) : scanner_(&required(scanner, "scanner")) {
    if (scanner_->in_use.test_and_set()) {
      refuse(model::say("the scanner is in use, by its own callback or another thread",
                        "该扫描器正被其回调函数或另一个线程使用"));
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { scanner_->in_use.clear(); }

 private:
  errkb_scanner* scanner_;
};

std::size_t checked_length(std::size_t length, std::span<char> buffer) {
  if (length > buffer.size()) {
    refuse(model::say("`read` gave more than `capacity`", "`read` 给出的长度超过了 `capacity`"));
  }
  return length;
}

class CallbackSource final : public input::ByteSource {
 public:
  CallbackSource(errkb_read_callback callback, void* stream)
      : callback_(callback), stream_(stream) {
    if (callback == nullptr) refuse(model::say("`read` must not be NULL", "`read` 不能为 NULL"));
  }

  std::size_t read(std::span<char> into) override {
    std::size_t length = 0;
    if (callback_(into.data(), into.size(), &length, stream_) != 0) throw engine::Stop();
    return checked_length(length, into);
  }

 private:
  errkb_read_callback callback_;
  void* stream_;
};

engine::CallersFile callers_file(const errkb_file& file) {
  const std::string name = required_text(file.name, "name");
  required(file.read, "read");
  if (file.folder != nullptr && !name.starts_with(file.folder)) {
    refuse(model::say("`name` must start with `folder`", "`name` 必须以 `folder` 开头"));
  }
  const auto read = [file](std::uint64_t offset, std::span<char> into) {
    std::size_t length = 0;
    const int failure = file.read(into.data(), into.size(), offset, &length, file.stream);
    if (failure == ECANCELED) throw engine::Stop();
    if (failure != 0) {
      throw model::Error(model::Fault::io, {std::generic_category().message(failure), {}});
    }
    return checked_length(length, into);
  };
  const bool is_named = file.folder == nullptr;
  return {{{name, is_named, true, file.size, file.modified, {}},
           is_named ? name.size() : std::strlen(file.folder)},
          read};
}

engine::Scanner& summariser_of(errkb_scanner& scanner, const char* function) {
  auto* searcher = std::get_if<engine::Scanner>(&scanner.engine);
  require_summary(searcher != nullptr && searcher->is_summary(), function);
  return std::get<engine::Scanner>(scanner.engine);
}

template <class Step>
errkb_status advance(errkb_scanner* scanner, errkb_error** error, const Step& step) {
  bool stopped = false;
  const errkb_status status = guarded(error, [&] {
    const Turn turn(scanner);
    std::visit(step, scanner->engine);
    stopped = std::visit([](const auto& reader) { return reader.is_stopped(); }, scanner->engine);
  });
  return stopped ? ERRKB_STOPPED : status;
}

template <class Result>
errkb_status conclude(errkb_scanner* scanner, const Result& result, errkb_report** report,
                      errkb_error** error) {
  const auto make = [&] {
    const Turn turn(scanner);
    *report = new_report(std::visit(result, scanner->engine));
  };
  return guarded(error, make, report);
}

}  // namespace

errkb_status errkb_scanner_new(const errkb_matcher* matcher, const errkb_scanner_options* options,
                               errkb_scanner** scanner, errkb_error** error) {
  const auto make = [&] {
    *scanner = new errkb_scanner(required(matcher, "matcher"), read_options(options));
  };
  return guarded(error, make, scanner);
}

void errkb_scanner_free(errkb_scanner* scanner) { delete scanner; }

errkb_status errkb_scanner_feed(errkb_scanner* scanner, const void* bytes, size_t length,
                                errkb_error** error) {
  return advance(scanner, error, [&](auto& reader) { reader.feed(required_bytes(bytes, length)); });
}

errkb_status errkb_scanner_start_input(errkb_scanner* scanner, const char* name,
                                       errkb_error** error) {
  return advance(scanner, error, [&](auto& reader) { reader.start_input(optional_text(name)); });
}

errkb_status errkb_scanner_feed_paths(errkb_scanner* scanner, const char* const* paths,
                                      size_t count, errkb_error** error) {
  return advance(scanner, error,
                 [&](auto& reader) { reader.feed_paths(required_texts(paths, count, "paths")); });
}

errkb_status errkb_scanner_feed_stream(errkb_scanner* scanner, const char* name,
                                       errkb_read_callback read, void* stream,
                                       errkb_error** error) {
  return advance(scanner, error, [&](auto& reader) {
    CallbackSource source(read, stream);
    reader.feed_stream(optional_text(name), source);
  });
}

errkb_status errkb_scanner_follow(errkb_scanner* scanner, const char* const* paths, size_t count,
                                  errkb_error** error) {
  return advance(scanner, error, [&](auto& /*reader*/) {
    engine::Scanner& follower = summariser_of(*scanner, "errkb_scanner_follow");
    if (!scanner->has_progress_callback) {
      refuse(model::say("following needs `on_progress`, or nothing could stop it",
                        "跟踪文件需要 `on_progress`，否则无法停止"));
    }
    follower.follow(required_texts(paths, count, "paths"));
  });
}

errkb_status errkb_scanner_add_summary(errkb_scanner* scanner, const errkb_source* summary,
                                       errkb_error** error) {
  return advance(scanner, error, [&](auto& /*reader*/) {
    summariser_of(*scanner, "errkb_scanner_add_summary")
        .add_summary(read_source(required(summary, "summary")));
  });
}

errkb_status errkb_scanner_search_part(errkb_scanner* scanner, const errkb_file* file,
                                       uint64_t begin, uint64_t end, char** part,
                                       errkb_error** error) {
  if (part != nullptr) *part = nullptr;
  return advance(scanner, error, [&](auto& /*reader*/) {
    char*& output = required(part, "the output");
    const std::optional<std::string> text =
        summariser_of(*scanner, "errkb_scanner_search_part")
            .search_part(callers_file(read_options(&required(file, "file"))), {begin, end});
    if (text) output = new_string(*text);
  });
}

errkb_status errkb_scanner_add_part(errkb_scanner* scanner, const char* part, errkb_error** error) {
  return advance(scanner, error, [&](auto& /*reader*/) {
    summariser_of(*scanner, "errkb_scanner_add_part").add_part(&required(part, "part"));
  });
}

errkb_status errkb_part_skip(const char* earlier, const char* part, char** stand_in,
                             errkb_error** error) {
  const auto skip = [&] {
    *stand_in = new_string(engine::stand_in_for(
        earlier == nullptr ? std::nullopt : std::optional<std::string_view>(earlier),
        &required(part, "part")));
  };
  return guarded(error, skip, stand_in);
}

errkb_status errkb_scanner_peek(errkb_scanner* scanner, errkb_report** report,
                                errkb_error** error) {
  return conclude(scanner, [](auto& reader) { return reader.peek(); }, report, error);
}

errkb_status errkb_scanner_peek_hits(errkb_scanner* scanner, errkb_hit_callback on_hit,
                                     void* user_data, errkb_error** error) {
  bool stopped = false;
  const errkb_status status = guarded(error, [&] {
    const Turn turn(scanner);
    auto* searcher = std::get_if<engine::Scanner>(&scanner->engine);
    if (on_hit == nullptr || searcher == nullptr || !searcher->has_hit_callback()) {
      refuse(model::say("peeking at hits needs `on_hit`, both here and in the scanner's options",
                        "预览命中需要 `on_hit`：此处和扫描器的选项中都要提供"));
    }
    searcher->peek_hits([&](const model::Hit& hit, const engine::Collector& collector) {
      const HitView view(hit, scanner->compiled->matcher.record(hit.record),
                         [&] { return report_of(collector.explain(hit), scanner->language); });
      stopped = stopped || on_hit(&view, user_data) != 0;
    });
  });
  return stopped && status == ERRKB_OK ? ERRKB_STOPPED : status;
}

errkb_status errkb_scanner_finish(errkb_scanner* scanner, errkb_report** report,
                                  errkb_error** error) {
  return conclude(scanner, [](auto& reader) { return reader.finish(); }, report, error);
}
