#include "paddock/gltf/node_tables.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace paddock {
namespace {

class TableWriter {
 public:
  /// Leaves out what glTF takes as absent: a negative index, or anything empty.
  template <class Value>
  void member(std::string_view key, const Value& value) {
    if (is_absent(value)) return;
    if (!text.ends_with('{')) text += ',';
    text.append(1, '"').append(key).append("\":");
    write(value);
  }

  /// As to_value() has it.
  void write(const Json& json) {
    if (json.is_string()) return write(json.get_ref<const std::string&>());
    if (json.is_number_integer() && std::abs(json.get<double>()) <= INT32_MAX) return write(json.get<int>());
    if (json.is_number()) return write(json.get<double>());
    if (json.is_boolean()) return write(tinygltf::Value(json.get<bool>()));
    if (is_absent(json)) return write(tinygltf::Value());
    text += json.is_array() ? '[' : '{';
    for (auto item = json.begin(); item != json.end(); ++item) {
      if (json.is_object() && is_absent(*item)) continue;
      if (!text.ends_with('{') && !text.ends_with('[')) text += ',';
      if (json.is_object()) {
        write(item.key());
        text += ':';
      }
      write(*item);
    }
    text += json.is_array() ? ']' : '}';
  }

  static bool is_absent(const Json& json) {
    return json.empty() || (json.is_object() &&
                            std::all_of(json.begin(), json.end(), [](const Json& item) { return is_absent(item); }));
  }

  std::string text;

 private:
  static bool is_absent(int index) { return index < 0; }
  static bool is_absent(const tinygltf::Value& value) { return value.Type() == tinygltf::NULL_TYPE; }
  static bool is_absent(const auto& items) { return items.empty(); }

  void write(int number) { fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), number); }

  void write(double number) {
    const std::size_t start = text.size();
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), number);
    if (!std::isfinite(number)) {
      text.replace(start, std::string::npos, "null");
    } else if (text.find_first_of(".e", start) == std::string::npos) {
      // Blender gives a custom property the type that it is written in.
      text += ".0";
    }
  }

  void write(const std::string& string) {
    if (std::ranges::all_of(string, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
      text.append(1, '"').append(string).append(1, '"');
    } else {
      text += Json(string).dump();
    }
  }

  template <class Item>
  void write(const std::vector<Item>& items) {
    text += '[';
    for (const Item& item : items) {
      if (&item != items.data()) text += ',';
      write(item);
    }
    text += ']';
  }

  template <class Item>
  void write(const std::map<std::string, Item>& members) {
    text += '{';
    for (const auto& [key, item] : members) {
      if (!text.ends_with('{')) text += ',';
      write(key);
      text += ':';
      write(item);
    }
    text += '}';
  }

  void write(const tinygltf::Value& value) {
    if (value.IsObject()) return write(value.Get<tinygltf::Value::Object>());
    if (value.IsArray()) return write(value.Get<tinygltf::Value::Array>());
    if (value.IsString()) return write(value.Get<std::string>());
    if (value.IsInt()) return write(value.Get<int>());
    if (value.IsReal()) return write(value.Get<double>());
    text += !value.IsBool() ? "null" : value.Get<bool>() ? "true" : "false";
  }

  void write(const tinygltf::Node& node) {
    text += '{';
    member("name", node.name);
    member("children", node.children);
    member("translation", node.translation);
    member("rotation", node.rotation);
    member("scale", node.scale);
    member("mesh", node.mesh);
    member("skin", node.skin);
    member("camera", node.camera);
    if (!node.extras_json_string.empty()) text.append(R"(,"extras":)").append(node.extras_json_string);
    end_object(node);
  }

  void write(const tinygltf::Primitive& primitive) {
    text += '{';
    member("attributes", primitive.attributes);
    member("indices", primitive.indices);
    member("material", primitive.material);
    member("mode", primitive.mode);
    member("targets", primitive.targets);
    end_object(primitive);
  }

  void write(const tinygltf::Mesh& mesh) {
    text += '{';
    member("name", mesh.name);
    member("primitives", mesh.primitives);
    member("weights", mesh.weights);
    end_object(mesh);
  }

  void end_object(const auto& object) {
    member("extensions", object.extensions);
    member("extras", object.extras);
    text += '}';
  }
};

}  // namespace

std::string extras_text(const Json& extras) {
  TableWriter writer;
  if (!TableWriter::is_absent(extras)) writer.write(extras);
  return std::move(writer.text);
}

std::string take_node_tables(tinygltf::Model& model) {
  TableWriter writer;
  writer.member("meshes", std::exchange(model.meshes, {}));
  writer.member("nodes", std::exchange(model.nodes, {}));
  return std::move(writer.text);
}

}  // namespace paddock
