#include "text/notebook.hpp"

#include <algorithm>
#include <array>

#include "text/lane_search.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t longest_key = 16;
constexpr std::size_t notebook_head_bytes = 4096;

char blanked(char byte) { return byte == '\n' ? '\n' : '\r'; }

}  // namespace

bool is_notebook(std::string_view name, std::string_view head) {
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  std::string start(head.substr(0, notebook_head_bytes));
  std::erase_if(start, [](char byte) { return byte > '\0' && byte <= ' '; });
  const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  // The filter reads 8-bit text only.
  if (!start.starts_with('{') || start.find('\0') != std::string::npos) return false;
  return name.ends_with(".ipynb") || start.starts_with(R"({"cells":[{)") ||
         start.starts_with(R"({"cells":[],"metadata")") || start.starts_with(R"({"nbformat)") ||
         (start.starts_with(R"({"metadata":{)") &&
          (has(R"("nbformat":)") || has(R"("cell_type":)")));
}

void NotebookFilter::feed(std::string_view raw, std::string& out) {
  while (!raw.empty()) {
    const std::string_view next = is_holding_ ? raw.substr(0, most_held_bytes - held_.size()) : raw;
    raw.remove_prefix(in_string_ ? read_string(next, out) : read_structure(next, out));
    // A second hit is better than none.
    if (held_.size() == most_held_bytes) release(out);
  }
}

void NotebookFilter::finish(std::string& out) {
  release(out);
  *this = {};
}

void NotebookFilter::release(std::string& out) {
  out += held_;
  held_.clear();
  held_value_bytes_ = 0;
  is_holding_ = false;
}

NotebookFilter::Part NotebookFilter::next_part() const {
  struct Step {
    Part parent;
    std::string_view key;  // Empty for the items of an array.
    Part child;
  };
  static constexpr auto steps = std::to_array<Step>({
      {Part::notebook, "cells", Part::cells},
      {Part::notebook, "worksheets", Part::worksheets},  // Before version 4 of the format.
      {Part::worksheets, "", Part::worksheet},
      {Part::worksheet, "cells", Part::cells},
      {Part::cells, "", Part::cell},
      {Part::cell, "outputs", Part::outputs},
      {Part::outputs, "", Part::output},
      {Part::output, "text", Part::text},
      {Part::output, "traceback", Part::traceback},
      {Part::output, "evalue", Part::error_value},
      {Part::output, "data", Part::data},
      {Part::data, "text/plain", Part::text},
      {Part::text, "", Part::text},
      {Part::traceback, "", Part::traceback},
  });
  if (ignored_depth_ > 0) return Part::other;
  if (path_.empty()) return Part::notebook;
  for (const Step& step : steps) {
    if (step.parent == path_.back() && (step.key.empty() || step.key == key_)) return step.child;
  }
  return Part::other;
}

void NotebookFilter::open_container(char bracket) {
  const Part part = next_part();
  const bool is_object = part == Part::notebook || part == Part::worksheet || part == Part::cell ||
                         part == Part::output || part == Part::data;
  if (part == Part::other || part == Part::error_value || is_object != (bracket == '{') ||
      (!path_.empty() && path_.back() == part)) {
    ++ignored_depth_;
    return;
  }
  path_.push_back(part);
  expects_key_ = true;
  if (part == Part::output) has_traceback_ = false;
}

void NotebookFilter::close_container(std::string& out) {
  if (ignored_depth_ > 0) {
    --ignored_depth_;
  } else if (!path_.empty()) {
    if (path_.back() == Part::output) release(out);
    path_.pop_back();
  }
}

void NotebookFilter::open_string() {
  in_string_ = true;
  string_ = next_part();
  const bool in_lines =
      !path_.empty() && (path_.back() == Part::text || path_.back() == Part::traceback);
  if (expects_key_ && ignored_depth_ == 0 && !in_lines) {
    string_ = Part::key;
    key_.clear();
  } else if (string_ == Part::error_value) {
    if (has_traceback_ || is_holding_) string_ = Part::other;
    is_holding_ = !has_traceback_;
  }
}

bool NotebookFilter::keeps_string() const {
  return string_ == Part::text || string_ == Part::traceback || string_ == Part::error_value;
}

std::size_t NotebookFilter::read_structure(std::string_view raw, std::string& out) {
  for (std::size_t at = 0; at < raw.size(); ++at) {
    const char byte = raw[at];
    if (byte == '"') {
      open_string();
      target(out) += keeps_string() ? byte : '\r';
      if (string_ == Part::error_value) held_value_bytes_ = held_.size();
      return at + 1;
    }
    target(out) += blanked(byte);
    if (byte == '{' || byte == '[') open_container(byte);
    if (byte == '}' || byte == ']') close_container(out);
    if (byte == ',' || byte == ':') expects_key_ = byte == ',';
  }
  return raw.size();
}

std::size_t NotebookFilter::read_string(std::string_view raw, std::string& out) {
  const char first = raw.front();
  // No string holds an LF, so one that is damaged spoils only its own line.
  in_string_ = first != '\n' && (first != '"' || after_backslash_);
  after_backslash_ = first == '\\' && !after_backslash_;
  const auto ends_run = [](lanes::Bytes each) {
    return (each == '"') | (each == '\\') | (each == '\n');
  };
  const bool is_content = in_string_ && !after_backslash_;
  const std::string_view run = raw.substr(0, is_content ? lanes::find(raw, 1, ends_run) : 1);
  if (is_content && string_ == Part::key) key_ += run.substr(0, longest_key - key_.size());
  if (in_string_ && string_ == Part::traceback && !has_traceback_) {
    has_traceback_ = true;
    const auto value_end = held_.begin() + static_cast<std::ptrdiff_t>(held_value_bytes_);
    std::transform(held_.begin(), value_end, held_.begin(), blanked);
    release(out);
  }
  if (keeps_string()) {
    target(out) += run;
  } else {
    target(out).append(run.size(), blanked(first));
  }
  if (string_ == Part::error_value) held_value_bytes_ = held_.size();
  return run.size();
}

}  // namespace errkb::text
