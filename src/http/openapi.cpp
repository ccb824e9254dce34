#include "http/openapi.hpp"

#include <generated/output_schema_files.hpp>
#include <map>
#include <nlohmann/json.hpp>

namespace errkb::http {
namespace {

class SchemaBundle {
 public:
  using Json = nlohmann::ordered_json;

  /// Points each $ref below `value`, which is from `file`, at a component.
  void resolve(Json& value, const std::string& file) {
    if (!value.is_structured()) return;
    for (Json& inner : value) resolve(inner, file);
    if (!value.contains("$ref")) return;
    const std::string target = value["$ref"];
    if (target.starts_with("#/components/")) return;
    const std::string path = target.substr(0, target.find('#'));
    value["$ref"] =
        "#/components/schemas/" + add(path.empty() ? file : path.substr(path.rfind('/') + 1),
                                      target.substr(std::min(path.size() + 1, target.size())));
  }

  [[nodiscard]] Json components() const { return components_; }

 private:
  /// Returns its name, such as "verdict" or "parts.workaround".
  std::string add(const std::string& file, const std::string& pointer) {
    std::string name = file.substr(0, file.find('.'));
    if (!pointer.empty()) name += '.' + pointer.substr(pointer.rfind('/') + 1);
    if (const auto [entry, is_new] = components_.try_emplace(name); is_new) {
      Json& schema = entry->second = document(file).at(Json::json_pointer(pointer));
      schema.erase("$schema");
      schema.erase("definitions");
      resolve(schema, file);
    }
    return name;
  }

  const Json& document(const std::string& file) {
    if (documents_.empty()) {
      for (const auto& each : generated::output_schema_files) {
        documents_.emplace(each.name, Json::parse(each.text));
      }
    }
    return documents_.at(file);
  }

  std::map<std::string, Json> documents_;
  std::map<std::string, Json> components_;
};

}  // namespace

std::string with_schemas(std::string_view source) {
  auto document = SchemaBundle::Json::parse(source);
  SchemaBundle bundle;
  bundle.resolve(document, {});
  document["components"]["schemas"] = bundle.components();
  return document.dump(2) + '\n';
}

}  // namespace errkb::http
