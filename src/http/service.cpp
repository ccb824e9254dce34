#include "http/service.hpp"

#include <generated/service_files.hpp>

#include "http/access.hpp"
#include "http/openapi.hpp"
#include "http/target.hpp"

namespace errkb::http {
namespace {

constexpr unsigned most_search_results = 1000;
constexpr std::string_view signatures_path = "/v1/signatures/";
constexpr const char* html_type = "text/html; charset=utf-8";

constexpr const char* page_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types rendered";
constexpr const char* fragment_policy = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

const char* type_of(std::string_view name) {
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return name.ends_with(".html") ? html_type : "application/json";
}

std::string filled_in(std::string_view text) {
  constexpr std::string_view blank = "@VERSION@";
  std::string filled(text);
  const std::size_t at = filled.find(blank);
  return at == std::string::npos ? filled : filled.replace(at, blank.size(), errkb_version());
}

/// Every fragment opens with the same style sheet, which the page's policy wants as a file.
std::string shared_style(const Library& library) {
  const std::string fragment = library.html(R"({"matches":[],"similar":[]})", "en");
  const std::size_t begin = fragment.find('>') + 1;
  return fragment.substr(begin, fragment.find("</style>") - begin);
}

std::map<std::string, Response> fixed_answers(const Library& library) {
  std::map<std::string, Response> answers;
  for (const auto& file : generated::service_files) {
    const Response answer{.body = filled_in(file.text), .type = type_of(file.name)};
    if (file.name == "index.html") {
      (answers["/"] = answer).fields = {{"Content-Security-Policy", page_policy}};
    } else if (file.name == "openapi.json") {
      answers["/openapi.json"] = {.body = with_schemas(answer.body)};
    } else {
      answers["/page/" + std::string(file.name)] = answer;
    }
  }
  answers["/page/report.css"] = {.body = shared_style(library), .type = type_of(".css")};
  answers["/healthz"] = {.body = filled_in(R"({"status":"ok","version":"@VERSION@"})") + '\n'};
  return answers;
}

void require_get(const Head& head) {
  if (head.method != "GET" && head.method != "HEAD") throw Refusal::wrong_method("GET, HEAD");
}

bool wants_html(const Target& target) {
  return target.choice("format", {"json", "html"}) == "html";
}

/// Not any name, because ICU looks for a file of a name that it does not know.
std::string encoding_of(const Target& target) {
  return target.choice("encoding", {"utf-8", "utf-16le", "utf-16be", "gb18030", "big5", "shift_jis",
                                    "euc-kr", "latin1", "windows-1251", "windows-1252"});
}

Response as_json(const std::string& json) { return {.body = json + '\n'}; }

Response as_html(std::string fragment) {
  return {.body = std::move(fragment),
          .type = html_type,
          .fields = {{"Content-Security-Policy", fragment_policy}}};
}

/// The library knows these by their first bytes. Others would be taken for a binary file.
void check_coding(const Head& head) {
  const std::string codings = lower_case(head.field("content-encoding"));
  for (const std::string_view item : split(codings, ',')) {
    const std::string_view name = trimmed(item);
    if (name.empty() || name == "identity" || name == "gzip" || name == "zstd") continue;
    throw Refusal::unknown_coding();
  }
}

}  // namespace

Service::Service(Owned<errkb_db> db, Owned<errkb_matcher> matcher, Settings settings)
    : settings_(std::move(settings)),
      library_(std::move(db), std::move(matcher), settings_.log),
      fixed_(fixed_answers(library_)) {}

Service::Plan Service::plan(const Head& head, const std::string& language) {
  const Target target(head.target);
  const std::string& path = target.path();
  const auto fixed = fixed_.find(path);
  check_access(head, settings_.token, fixed != fixed_.end());
  if (fixed != fixed_.end()) {
    require_get(head);
    return fixed->second;
  }
  static_cast<void>(target.choice("lang", {"en", "zh"}));
  if (path == "/v1/match") return read_log(ERRKB_MODE_MATCH, head, target, language);
  if (path == "/v1/diagnose") return read_log(ERRKB_MODE_DIAGNOSE, head, target, language);
  if (path != "/v1/search" && !path.starts_with(signatures_path)) throw Refusal::no_route();
  require_get(head);
  return path == "/v1/search" ? search(target, language)
                              : show(path.substr(signatures_path.size()), target, language);
}

Work Service::read_log(errkb_mode mode, const Head& head, const Target& target,
                       const std::string& language) {
  if (head.method != "POST") throw Refusal::wrong_method("POST");
  target.allow_only({"lang", "format", "env", "tried", "name", "encoding"});
  check_coding(head);
  const char* name_of_stdin = mode == ERRKB_MODE_MATCH ? "" : "-";  // As in the commands.
  const Question question{.mode = mode,
                          .input_name = target.single("name").value_or(name_of_stdin),
                          .language = language,
                          .environment = target.all("env"),
                          .tried = target.all("tried"),
                          .encoding = encoding_of(target)};
  return [this, question, is_html = wants_html(target)](std::string_view body,
                                                        Clock::time_point deadline) {
    const std::optional<std::string> json = library_.answer(question, body, deadline);
    if (!json) throw Refusal::out_of_time(settings_.limits);
    return is_html ? as_html(library_.html(*json, question.language)) : as_json(*json);
  };
}

Work Service::search(const Target& target, const std::string& language) const {
  target.allow_only({"lang", "q", "limit"});
  const std::optional<std::string> query = target.single("q");
  if (!query) throw Refusal::missing_parameter("q");
  return [this, words = *query, limit = target.count("limit", most_search_results), language](
             std::string_view /*body*/, Clock::time_point /*deadline*/) {
    return as_json(library_.search(words, limit, language));
  };
}

Work Service::show(const std::string& id, const Target& target, const std::string& language) const {
  target.allow_only({"lang", "format"});
  return [this, id, language, is_html = wants_html(target)](std::string_view /*body*/,
                                                            Clock::time_point /*deadline*/) {
    return is_html ? as_html(library_.html(library_.advice(id, language), language))
                   : as_json(library_.record(id));
  };
}

}  // namespace errkb::http
