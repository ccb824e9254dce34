// Hyperscan, behind owning types. All calls into it are in this file's source.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct hs_database;
struct hs_scratch;

namespace errkb::match {

enum class Cpu : std::uint8_t { baseline, avx2 };

/// Throws model::Error where Hyperscan cannot run on it.
Cpu host_cpu();
/// Names the Hyperscan version and the CPU that a compiled database is good for.
std::string filter_build_tag();

/// Working memory for one thread's scans.
class Scratch {
  friend class ExpressionSet;
  std::unique_ptr<hs_scratch, int (*)(hs_scratch*)> memory_{nullptr, nullptr};
};

struct Refusal {
  std::optional<std::size_t> expression;  ///< Absent where no one expression is to blame.
  std::string cause;
};

/// Caseless expressions over bytes, numbered from 0. Immutable, so threads share it.
class ExpressionSet {
 public:
  /// Gets an expression's number, and the offset just past a match. Must not throw.
  using Callback = int (*)(unsigned number, unsigned long long unused, unsigned long long end,
                           unsigned flags, void* context);

  /// An empty expression only takes up its number.
  static std::variant<ExpressionSet, Refusal> compile(const std::vector<std::string>& expressions,
                                                      Cpu cpu);
  /// Nothing where the bytes are damaged, or are for another CPU or Hyperscan version.
  static std::optional<ExpressionSet> load(std::string_view bytes);
  [[nodiscard]] std::string serialize() const;

  /// Grows the scratch to fit this set.
  void prepare(Scratch& scratch) const;
  /// False if the callback ended the scan. Hyperscan takes under 4 GiB of text, and the callback
  /// must not use the same scratch.
  bool scan(std::string_view text, Scratch& scratch, Callback callback, void* context) const;

 private:
  std::shared_ptr<hs_database> database_;  // Null for no expressions.
};

/// The expression that matches just these bytes.
std::string literal_expression(std::string_view bytes);

}  // namespace errkb::match
