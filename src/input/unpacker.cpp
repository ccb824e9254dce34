#include "input/unpacker.hpp"

#include <utility>

#include "input/archives.hpp"
#include "input/compressed.hpp"
#include "input/content.hpp"
#include "input/gzip.hpp"

namespace errkb::input {
namespace {

using model::say;

/// Reproducible archives date their members 1970 or, in zip, 1980.
constexpr std::int64_t start_of_1981_s = 347'155'200;

std::unique_ptr<Container> open_container(Format format, Lookahead& source, Budget& budget) {
  switch (format) {
    case Format::gzip: return open_gzip(source, budget);
    case Format::tar: return open_tar(source, budget);
    case Format::zip: return open_zip(source, budget);
    default: return open_compressed(format, source.head(), source, budget);
  }
}

}  // namespace

struct Unpacker::Level {
  Level(Entry its_entry, std::unique_ptr<Container> opened)
      : entry(std::move(its_entry)), container(std::move(opened)), content(*container) {}

  Entry entry;
  std::unique_ptr<Container> container;
  Lookahead content;
  std::string member_name;  ///< In full; empty between members.
  bool has_damage_inside = false;
};

Unpacker::Unpacker(std::string name, std::int64_t modified_s, ByteSource& bytes,
                   const Selection& selection, std::size_t typed_bytes, const Limits& limits)
    : file_{std::move(name), modified_s},
      selection_(&selection),
      typed_bytes_(typed_bytes),
      budget_(bytes, limits),
      file_content_(budget_) {}

Unpacker::~Unpacker() = default;

std::optional<Entry> Unpacker::next() {
  leaf_ = nullptr;
  while (!has_ended_) {
    try {
      std::optional<Entry> leaf;
      if (!std::exchange(has_started_, true)) {
        leaf = open(file_, file_content_);
      } else if (levels_.empty()) {
        budget_.throw_if_stopped();
        has_ended_ = true;
      } else if (std::optional<Entry> member = next_member()) {
        leaf = open(std::move(*member), levels_.back()->content);
      } else {
        levels_.pop_back();
      }
      if (leaf) return leaf;
    } catch (const Damage& damage) {
      recover_from(damage);
    }
  }
  return std::nullopt;
}

std::size_t Unpacker::read(std::span<char> into) {
  if (leaf_ == nullptr || into.empty()) return 0;
  try {
    return leaf_->read(into);
  } catch (const Damage& damage) {
    recover_from(damage);
    return 0;
  }
}

std::vector<model::Problem> Unpacker::take_problems() { return std::exchange(problems_, {}); }

std::optional<Entry> Unpacker::next_member() {
  Level& level = *levels_.back();
  level.container->throw_if_damaged();
  level.member_name.clear();
  level.has_damage_inside = false;
  const std::optional<Member> member = level.container->next_member();
  if (!member) return std::nullopt;
  Entry entry = level.entry;
  if (!member->name.empty()) {
    entry.name.append("!").append(member->name);
    entry.is_member = true;
  }
  if (member->modified_s >= start_of_1981_s) entry.modified_s = member->modified_s;
  level.member_name = entry.name;
  return entry;
}

/// Gives the entry back if it is a selected leaf; a container becomes the innermost level.
std::optional<Entry> Unpacker::open(Entry entry, Lookahead& content) {
  if (selection_->excludes(entry.name, typed_bytes_)) return std::nullopt;
  const Format format = content.sniff();
  if (format == Format::plain) {
    if (!selection_->includes(entry.name, typed_bytes_)) return std::nullopt;
    entry.is_binary = is_binary(content.head());
    leaf_ = &content;
    return entry;
  }
  if (std::optional<model::Text> cause = refusal(format)) {
    report(std::move(*cause), entry.name);
  } else {
    levels_.push_back(
        std::make_unique<Level>(std::move(entry), open_container(format, content, budget_)));
  }
  return std::nullopt;
}

std::optional<model::Text> Unpacker::refusal(Format format) const {
  const Limits& limits = budget_.limits();
  if (is_only_named(format)) {
    return say("{} archives are not read; unpack it first", "不支持读取 {} 压缩包；请先解压",
               name_of(format));
  }
  if (levels_.size() >= limits.depth) {
    return say("not read: archives are nested more than {} deep", "未读取：压缩包嵌套超过 {} 层",
               limits.depth);
  }
  return std::nullopt;
}

/// Closes all that is inside the damaged container, which itself may have more to give.
void Unpacker::recover_from(const Damage& damage) {
  leaf_ = nullptr;
  std::string innermost;
  if (!levels_.empty()) {
    const Level& level = *levels_.back();
    innermost = level.member_name.empty() ? level.entry.name : level.member_name;
  }
  while (!levels_.empty() && levels_.back()->container.get() != damage.origin) levels_.pop_back();
  has_ended_ = levels_.empty();

  std::string name = file_.name;
  if (!has_ended_) {
    const Level& level = *levels_.back();
    level.container->clear_damage();
    if (damage.is_checksum && level.has_damage_inside) return;
    name = damage.extent == Damage::Extent::member ? level.member_name : level.entry.name;
    for (const auto& outer : levels_) outer->has_damage_inside = true;
  }
  report(innermost.size() > name.size()
             ? say("{} (while reading {})", "{}（当时正在读取 {}）", damage.cause,
                   std::string_view(innermost).substr(name.size() + 1))
             : damage.cause,
         name);
}

void Unpacker::report(model::Text message, const std::string& name) {
  const std::size_t most = budget_.limits().problems;
  // Why the whole file was given up is always told.
  if (problem_count_ < most || has_ended_) {
    problems_.push_back({std::move(message), name});
  } else if (problem_count_ == most) {
    problems_.push_back(
        {say("problems after the first {} are not listed", "前 {} 个之后的问题不再列出", most),
         file_.name});
  }
  ++problem_count_;
}

}  // namespace errkb::input
