// Changes one value of a JSON document. Changes to its bytes seldom get past the syntax.
#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <random>

#include "model/json.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

namespace {

using errkb::model::Json;

void list_values(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& member : value) list_values(member, values);
}

std::string mutated(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + 64);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

void mutate(Json& document, std::minstd_rand& random) {
  static const Json extremes = Json::parse(R"([null, true, false, "", [], {}, [[]], [{}], [""],
    0, 1, -1, 2, 0.5, 1.0, 1e-300, 1e19, 1e300, -1e300, 2147483647, 2147483648, -2147483649,
    4294967296, 9223372036854775807, -9223372036854775808, 18446744073709551615, "\u0000"])");
  std::vector<Json*> values;
  list_values(document, values);
  Json& value = *values[random() % values.size()];
  const Json& other = *values[random() % values.size()];
  const auto some_member = [&](auto& parent) {
    return std::next(parent.begin(), static_cast<std::ptrdiff_t>(random() % parent.size()));
  };
  const auto choice = random() % 8;
  if (choice == 0) {
    value = Json(other);
  } else if (choice == 1 || !(value.is_string() || value.is_structured())) {
    value = *some_member(extremes);
  } else if (value.is_string()) {
    value = mutated(value.get<std::string>());
  } else if (choice < 4 && !value.empty()) {
    value.erase(some_member(value));
  } else if (value.is_array()) {
    value.push_back(Json(choice < 7 && !value.empty() ? *some_member(value) : other));
  } else if (choice < 6 && other.is_object() && !other.empty()) {
    const auto member = some_member(other);
    value[std::string(member.key())] = Json(*member);
  } else {
    value[mutated("")] = Json(other);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  Json document = Json::parse(text, nullptr, false);
  if (document.is_discarded() || random() % 4 == 0) return LLVMFuzzerMutate(bytes, size, room);
  mutate(document, random);
  const std::string changed = errkb::model::dump(document);
  if (changed.size() > room) return LLVMFuzzerMutate(bytes, size, room);
  std::ranges::copy(changed, bytes);
  return changed.size();
}
