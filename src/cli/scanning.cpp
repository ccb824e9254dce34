#include "cli/scanning.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/layout.hpp"

namespace errkb::cli {

template <class Step>
int Scan::guarded(void* self, const Step& step) noexcept {
  Scan& scan = *static_cast<Scan*>(self);
  try {
    return step(scan) ? 0 : 1;
  } catch (...) {
    scan.failure_ = std::current_exception();
    return 1;
  }
}

Scan::Scan(Session& session, Plan plan)
    : session_(&session), plan_(std::move(plan)), progress_(session) {
  const Options& given = session.options;
  lists_ = {pointers_to(given.environment), pointers_to(given.tried), pointers_to(given.include),
            pointers_to(given.exclude)};
  const auto view = [](const std::vector<const char*>& list) {
    return std::pair(list.data(), list.size());
  };
  std::tie(options_.environment, options_.environment_count) = view(lists_[0]);
  std::tie(options_.tried, options_.tried_count) = view(lists_[1]);
  std::tie(options_.include, options_.include_count) = view(lists_[2]);
  std::tie(options_.exclude, options_.exclude_count) = view(lists_[3]);
  options_.mode = plan_.mode;
  options_.language = session.language();
  options_.encoding = given.encoding.c_str();
  options_.least_severity = severity_named(given.severity);
  options_.threads = given.threads;
  options_.redact = given.redact ? 1 : 0;
  options_.no_unknown = given.no_unknown ? 1 : 0;
  baseline_.name = given.baseline.c_str();
  if (!given.baseline.empty()) options_.baseline = &baseline_;
  if (plan_.mode == ERRKB_MODE_DIAGNOSE) {
    options_.since = given.since.c_str();
    options_.until = given.until.c_str();
    options_.nodes = given.nodes.c_str();
  }

  options_.user_data = this;
  options_.on_progress = [](const errkb_progress* progress, void* self) {
    return guarded(self, [&](Scan& scan) {
      scan.session_->terminal.flush();  // The reader may be waiting for hits as they happen.
      if (!scan.session_->options.follow) scan.progress_.show(*progress);
      return !is_interrupted();
    });
  };
  if (plan_.on_hit) {
    options_.on_hit = [](const errkb_hit* hit, void* self) {
      return guarded(self, [&](Scan& scan) {
        scan.plan_.on_hit(*hit);
        return true;
      });
    };
  }
  if (plan_.output) {
    options_.output_format = *plan_.output;
    options_.on_output = [](const char* text, std::size_t length, void* self) {
      return guarded(self, [&](Scan& scan) {
        scan.session_->terminal.write({text, length});
        return true;
      });
    };
  }
}

errkb_scanner* Scan::scanner() {
  if (!scanner_) {
    // Following would tell of a missing store only when it ends.
    const bool best_effort = !plan_.needs_store && !session_->options.follow;
    scanner_ = session_->make(errkb_scanner_free, errkb_scanner_new,
                              session_->new_matcher(best_effort).get(), &options_);
  }
  return scanner_.get();
}

void Scan::rethrow() const {
  session_->terminal.show_status({});
  if (failure_) std::rethrow_exception(failure_);
}

void Scan::feed_stdin(const char* name) {
  const errkb_read_callback read = [](void* buffer, std::size_t capacity, std::size_t* length,
                                      void* self) {
    return guarded(self, [&](Scan& scan) {
      scan.session_->terminal.flush();  // The other end may be `tail -f`.
      const auto count = read_standard_input({static_cast<char*>(buffer), capacity});
      *length = count.value_or(0);
      return count.has_value();
    });
  };
  errkb_scanner* const handle = scanner();
  session_->prompt_for_stdin();
  session_->call(errkb_scanner_feed_stream, handle, name, read, this);
  rethrow();
}

void Scan::feed(const std::vector<std::string>& paths) {
  for (auto first = paths.begin(); first != paths.end();) {
    const auto dash = std::find(first, paths.end(), "-");
    if (dash == first) {
      feed_stdin("-");
      ++first;
      continue;
    }
    const std::vector<std::string> files(first, dash);
    session_->call(errkb_scanner_feed_paths, scanner(), pointers_to(files).data(), files.size());
    rethrow();
    first = dash;
  }
}

void Scan::follow(const std::vector<std::string>& paths) {
  session_->call(errkb_scanner_follow, scanner(), pointers_to(paths).data(), paths.size());
  rethrow();
}

Owned<errkb_report> Scan::finish() {
  Owned<errkb_report> report = session_->make(errkb_report_free, errkb_scanner_finish, scanner());
  rethrow();
  return report;
}

errkb_severity severity_named(const std::string& name) {
  if (name == "info") return ERRKB_SEVERITY_INFO;
  return name == "error" ? ERRKB_SEVERITY_ERROR : ERRKB_SEVERITY_WARNING;
}

bool print_problems(Session& session, const Json& report) {
  for (const char* list : {"warnings", "problems"}) {
    for (const Json& item : report.value(list, Json())) {
      session.terminal.warn(printable(item["message"].get<std::string>()));
    }
  }
  return !report["problems"].empty();
}

}  // namespace errkb::cli
