#include "engine/cache.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>

#include "input/files.hpp"
#include "model/digest.hpp"

namespace errkb::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t files_kept = 32;
constexpr std::string_view extension = ".errkb-cache";

/// The seal at the start of a file ties its content to its name.
std::string seal(const std::string& key, std::string_view bytes) {
  return model::digest(key + model::digest(bytes));
}

std::optional<std::string> read_if_possible(const fs::path& path) {
  try {
    return input::read_file(path);
  } catch (const model::Error&) {
    return std::nullopt;
  }
}

void remove_least_used(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == extension) {
      files.emplace_back(entry->last_write_time(ignored), entry->path());
    }
  }
  std::ranges::sort(files, std::greater());
  for (std::size_t index = files_kept; index < files.size(); ++index) {
    fs::remove(files[index].second, ignored);
  }
}

std::error_code save(const fs::path& path, const std::string& key, const std::string& bytes) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) return error;
  const fs::path draft =
      path.parent_path() / fmt::format("draft-{}{}", std::random_device()(), extension);
  std::ofstream file(draft, std::ios::binary);
  file << seal(key, bytes) << bytes;
  file.close();
  if (file) {
    fs::rename(draft, path, error);
  } else {
    error.assign(errno, std::generic_category());
  }
  std::error_code ignored;
  fs::remove(draft, ignored);
  remove_least_used(path.parent_path());
  return error;
}

}  // namespace

std::string cached(const std::string& folder, std::string_view origin,
                   const std::function<std::string()>& derive,
                   std::optional<model::Problem>* trouble) {
  if (folder.empty()) return derive();
  const std::string key = model::digest(ERRKB_DERIVING_CODE_DIGEST + model::digest(origin));
  const fs::path path = fs::path(folder) / (key + std::string(extension));
  const std::optional<std::string> file = read_if_possible(path);
  if (file) {
    const auto kept = std::string_view(*file).substr(std::min(key.size(), file->size()));
    if (file->starts_with(seal(key, kept))) {
      std::error_code ignored;
      fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
      return std::string(kept);
    }
  }
  std::string bytes = derive();
  const std::error_code error = save(path, key, bytes);
  if (trouble != nullptr && error) {
    *trouble = {
        model::say("the cache cannot be written ({}), so every run compiles the records "
                   "again; XDG_CACHE_HOME chooses another place",
                   "无法写入缓存（{}），每次运行都要重新编译记录；可用 XDG_CACHE_HOME 指定其他位置",
                   error.message()),
        folder};
  } else if (trouble != nullptr && file) {
    *trouble = {model::say("the cache was damaged and has been made again; nothing was lost",
                           "缓存已损坏，现已重建；没有丢失任何内容"),
                folder};
  }
  return bytes;
}

}  // namespace errkb::engine
