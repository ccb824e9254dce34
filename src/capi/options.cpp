#include "capi/options.hpp"

#include "capi/boundary.hpp"

namespace errkb::capi {
namespace {

void refuse_if(bool is_set, const char* name, const char* mode) {
  if (is_set) refuse(model::say("{} takes no `{}`", "{} 不接受 `{}`", mode, name));
}

void refuse_bounds(const errkb_scanner_options& options) {
  if (options.since != nullptr || options.until != nullptr || options.nodes != nullptr) {
    refuse(model::say("only a diagnosis takes `since`, `until` and `nodes`",
                      "只有诊断模式接受 `since`、`until` 和 `nodes`"));
  }
}

void refuse_hit_options(const errkb_scanner_options& options, const char* mode) {
  refuse_if(options.on_hit != nullptr, "on_hit", mode);
  refuse_if(options.on_output != nullptr, "on_output", mode);
  refuse_if(options.redact != 0, "redact", mode);
  refuse_if(options.baseline != nullptr, "baseline", mode);
}

engine::Circumstances circumstances_of(const errkb_scanner_options& options) {
  return {language_named(options.language),
          engine::read_environment(
              required_texts(options.environment, options.environment_count, "environment")),
          required_texts(options.tried, options.tried_count, "tried")};
}

input::Selection selection_of(const errkb_scanner_options& options) {
  return {required_texts(options.include, options.include_count, "include"),
          required_texts(options.exclude, options.exclude_count, "exclude")};
}

engine::Watch::Listener listener_of(const errkb_scanner_options& options) {
  if (options.on_progress == nullptr) return {};
  return
      [callback = options.on_progress, data = options.user_data](const engine::Advance& advance) {
        const errkb_progress progress{advance.bytes_read, advance.bytes_total};
        return callback(&progress, data) == 0;
      };
}

render::ListFormat list_format_of(const errkb_scanner_options& options) {
  const int format = number_in(options.output_format, ERRKB_FORMAT_SARIF, "output_format");
  return static_cast<render::ListFormat>(format);
}

}  // namespace

errkb_mode mode_of(const errkb_scanner_options& options) {
  return static_cast<errkb_mode>(number_in(options.mode, ERRKB_MODE_SUMMARY, "mode"));
}

engine::Scanner::Options scanning_options(const errkb_scanner_options& options) {
  using engine::ScanMode;
  refuse_bounds(options);
  const errkb_mode mode = mode_of(options);
  const int least = number_in(options.least_severity, ERRKB_SEVERITY_ERROR, "least_severity");
  engine::Scanner::Options translated{
      .mode = mode == ERRKB_MODE_MATCH ? ScanMode::lookup : ScanMode::advise,
      .least_severity = least == ERRKB_SEVERITY_DEFAULT
                            ? model::Severity::warning
                            : static_cast<model::Severity>(ERRKB_SEVERITY_ERROR - least),
      .circumstances = circumstances_of(options),
      .encoding = optional_text(options.encoding),
      .selection = selection_of(options),
      .threads = options.threads,
      .redact = options.redact != 0,
      .with_unknown = options.no_unknown == 0,
      .on_progress = listener_of(options),
      .output_format = list_format_of(options)};
  if (mode == ERRKB_MODE_SUMMARY) translated.mode = ScanMode::summary;
  if (options.baseline != nullptr) {
    require_summary(mode == ERRKB_MODE_SUMMARY, "baseline");
    translated.baseline = std::make_shared<const summary::Summary>(
        engine::load_summary(read_source(*options.baseline)).summary);
  }
  if (options.on_output != nullptr) {
    translated.on_output = [callback = options.on_output,
                            data = options.user_data](std::string_view text) {
      return callback(text.data(), text.size(), data) == 0;
    };
  }
  return translated;
}

engine::Diagnoser::Options diagnosing_options(const errkb_scanner_options& options) {
  refuse_hit_options(options, "ERRKB_MODE_DIAGNOSE");
  number_in(options.least_severity, ERRKB_SEVERITY_ERROR, "least_severity");
  list_format_of(options);
  return {circumstances_of(options), optional_text(options.encoding),
          engine::read_bounds(optional_text(options.since), optional_text(options.until),
                              optional_text(options.nodes)),
          selection_of(options), listener_of(options)};
}

engine::LearningOptions learning_options(const errkb_scanner_options& options) {
  refuse_bounds(options);
  refuse_hit_options(options, "errkb_db_learn");
  return {optional_text(options.encoding), selection_of(options), listener_of(options),
          language_named(options.language)};
}

}  // namespace errkb::capi
