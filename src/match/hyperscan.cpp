#include "match/hyperscan.hpp"

#include <hs.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "model/error.hpp"

namespace errkb::match {
namespace {

void require(hs_error_t status) {
  if (status == HS_NOMEM) throw std::bad_alloc();
  if (status == HS_SUCCESS) return;
  if (status == HS_ARCH_ERROR) {
    throw model::Error(model::Fault::internal,
                       model::say("this CPU lacks vector instructions that Hyperscan needs; in a "
                                  "virtual machine, choose a newer CPU model",
                                  "此 CPU 缺少 Hyperscan 所需的向量指令；若是虚拟机，请选用较新的 "
                                  "CPU 型号"));
  }
  throw model::Error(model::Fault::internal,
                     model::say("Hyperscan failed: {}", "Hyperscan 出错：{}", status));
}

/// Hyperscan compares just three version numbers, which do not tell Intel's from Vectorscan.
std::string library_stamp() { return std::string(hs_version()) + '\n'; }

}  // namespace

Cpu host_cpu() {
  require(hs_valid_platform());
  hs_platform_info_t platform{};
  require(hs_populate_platform(&platform));
  return (platform.cpu_features & HS_CPU_FEATURES_AVX2) != 0 ? Cpu::avx2 : Cpu::baseline;
}

std::string filter_build_tag() {
  // A home folder may be shared with machines of another kind, which a database does not record.
  utsname system{};
  ::uname(&system);
  return fmt::format("{} {} {}", hs_version(), system.machine, static_cast<int>(host_cpu()));
}

std::variant<ExpressionSet, Refusal> ExpressionSet::compile(
    const std::vector<std::string>& expressions, Cpu cpu) {
  ExpressionSet compiled;
  std::vector<const char*> texts;
  std::vector<unsigned> numbers;
  for (unsigned number = 0; number < expressions.size(); ++number) {
    if (expressions[number].empty()) continue;
    texts.push_back(expressions[number].c_str());
    numbers.push_back(number);
  }
  if (texts.empty()) return compiled;
  const std::vector<unsigned> flags(texts.size(), HS_FLAG_CASELESS);
  hs_platform_info_t platform{};
  platform.cpu_features = cpu == Cpu::avx2 ? HS_CPU_FEATURES_AVX2 : 0;
  hs_database* database = nullptr;
  hs_compile_error_t* raw_error = nullptr;
  if (hs_compile_multi(texts.data(), flags.data(), numbers.data(),
                       static_cast<unsigned>(texts.size()), HS_MODE_BLOCK, &platform, &database,
                       &raw_error) == HS_SUCCESS) {
    compiled.database_.reset(database, hs_free_database);
    return compiled;
  }
  const std::unique_ptr<hs_compile_error_t, decltype(&hs_free_compile_error)> error(
      raw_error, hs_free_compile_error);
  Refusal refusal{std::nullopt, error->message};
  if (error->expression >= 0) {
    refusal.expression = numbers[static_cast<std::size_t>(error->expression)];
  }
  return refusal;
}

std::optional<ExpressionSet> ExpressionSet::load(std::string_view bytes) {
  ExpressionSet loaded;
  if (bytes.empty()) return loaded;
  const std::string stamp = library_stamp();
  if (!bytes.starts_with(stamp)) return std::nullopt;
  bytes.remove_prefix(stamp.size());
  hs_database* database = nullptr;
  if (hs_deserialize_database(bytes.data(), bytes.size(), &database) != HS_SUCCESS) {
    return std::nullopt;
  }
  loaded.database_.reset(database, hs_free_database);
  return loaded;
}

std::string ExpressionSet::serialize() const {
  if (!database_) return {};
  char* bytes = nullptr;
  std::size_t length = 0;
  require(hs_serialize_database(database_.get(), &bytes, &length));
  const std::unique_ptr<char, decltype(&std::free)> owner(bytes, std::free);
  return library_stamp().append(bytes, length);
}

void ExpressionSet::prepare(Scratch& scratch) const {
  if (!database_) return;
  hs_scratch* memory = scratch.memory_.release();
  const hs_error_t status = hs_alloc_scratch(database_.get(), &memory);
  scratch.memory_ = {memory, hs_free_scratch};
  require(status);
}

bool ExpressionSet::scan(std::string_view text, Scratch& scratch, Callback callback,
                         void* context) const {
  if (!database_ || text.empty()) return true;
  const hs_error_t status =
      hs_scan(database_.get(), text.data(), static_cast<unsigned>(text.size()), 0,
              scratch.memory_.get(), callback, context);
  if (status == HS_SCAN_TERMINATED) return false;
  require(status);
  return true;
}

std::string literal_expression(std::string_view bytes) {
  std::string expression;
  for (const unsigned char byte : bytes) expression += fmt::format("\\x{:02x}", byte);
  return expression;
}

}  // namespace errkb::match
