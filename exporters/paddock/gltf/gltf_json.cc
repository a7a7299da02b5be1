#include "paddock/gltf/gltf_json.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include "paddock/base/bytes.h"

namespace paddock {
namespace {

class JsonWriter {
 public:
  /// Leaves out what glTF takes as absent: a negative index, or anything empty.
  template <class Value>
  void member(std::string_view key, const Value& value) {
    if (is_absent(value)) return;
    if (!text.ends_with('{')) text += ',';
    text.append(1, '"').append(key).append("\":");
    write(value);
  }

  /// Leaves out glTF's default too.
  template <class Value>
  void member(std::string_view key, const Value& value, const Value& unless) {
    if (value != unless) member(key, value);
  }

  /// As to_value() has it.
  void write(const Json& json) {
    if (json.is_binary()) return void(text += as_text(json.get_binary()));
    if (json.is_string()) return write(json.get_ref<const std::string&>());
    if (json.is_number_integer() && std::abs(json.get<double>()) <= INT32_MAX) return write(json.get<int>());
    if (json.is_number()) return write(json.get<double>());
    if (json.is_boolean()) return write(json.get<bool>());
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

  void write_material(const tinygltf::Material& material) { write(material); }

  std::string text;

 private:
  static bool is_absent(int index) { return index < 0; }
  static bool is_absent(const tinygltf::Value& value) { return value.Type() == tinygltf::NULL_TYPE; }
  static bool is_absent(const tinygltf::TextureInfo& texture) { return texture.index < 0; }
  static bool is_absent(const tinygltf::NormalTextureInfo& texture) { return texture.index < 0; }
  static bool is_absent(const tinygltf::OcclusionTextureInfo& texture) { return texture.index < 0; }
  static bool is_absent(const auto& value) {
    if constexpr (requires { value.empty(); }) return value.empty();
    return false;
  }

  void write(int number) { fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), number); }

  void write(std::size_t number) { fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), number); }
  void write(bool flag) { text += flag ? "true" : "false"; }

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
      text += json_line(string);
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
    if (value.IsBinary()) return void(text += as_text(value.Get<Bytes>()));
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

  void write(const tinygltf::Asset& asset) {
    text += '{';
    member("copyright", asset.copyright);
    member("generator", asset.generator);
    member("version", asset.version);
    end_object(asset);
  }

  void write(const tinygltf::Scene& scene) {
    text += '{';
    member("name", scene.name);
    member("nodes", scene.nodes);
    end_object(scene);
  }

  void write(const tinygltf::Skin& skin) {
    text += '{';
    member("inverseBindMatrices", skin.inverseBindMatrices);
    member("joints", skin.joints);
    member("skeleton", skin.skeleton);
    text += '}';
  }

  void write(const tinygltf::Camera& camera) {
    const tinygltf::PerspectiveCamera& lens = camera.perspective;
    text += '{';
    member("name", camera.name);
    member("type", camera.type);
    member("perspective", Json{{"aspectRatio", lens.aspectRatio > 0 ? Json(lens.aspectRatio) : Json()},
                               {"yfov", lens.yfov},
                               {"zfar", lens.zfar},
                               {"znear", lens.znear}});
    end_object(camera);
  }

  void begin_texture(const auto& texture) {
    text += '{';
    member("index", texture.index);
    member("texCoord", texture.texCoord, 0);
  }

  void write(const tinygltf::TextureInfo& texture) {
    begin_texture(texture);
    end_object(texture);
  }

  void write(const tinygltf::NormalTextureInfo& texture) {
    begin_texture(texture);
    member("scale", texture.scale, 1.0);
    end_object(texture);
  }

  void write(const tinygltf::OcclusionTextureInfo& texture) {
    begin_texture(texture);
    member("strength", texture.strength, 1.0);
    end_object(texture);
  }

  void write(const tinygltf::PbrMetallicRoughness& pbr) {
    text += '{';
    member("baseColorFactor", pbr.baseColorFactor, {1, 1, 1, 1});
    member("baseColorTexture", pbr.baseColorTexture);
    member("metallicFactor", pbr.metallicFactor, 1.0);
    member("roughnessFactor", pbr.roughnessFactor, 1.0);
    member("metallicRoughnessTexture", pbr.metallicRoughnessTexture);
    end_object(pbr);
  }

  void write(const tinygltf::Material& material) {
    text += '{';
    member("name", material.name);
    member("pbrMetallicRoughness", material.pbrMetallicRoughness);
    member("normalTexture", material.normalTexture);
    member("occlusionTexture", material.occlusionTexture);
    member("emissiveTexture", material.emissiveTexture);
    member("emissiveFactor", material.emissiveFactor, {0, 0, 0});
    member("alphaMode", material.alphaMode, {"OPAQUE"});
    member("alphaCutoff", material.alphaCutoff, 0.5);
    member("doubleSided", material.doubleSided);
    end_object(material);
  }

  void write(const tinygltf::Texture& texture) {
    text += '{';
    member("sampler", texture.sampler);
    member("source", texture.source);
    end_object(texture);
  }

  void write(const tinygltf::Sampler& sampler) {
    text += '{';
    member("magFilter", sampler.magFilter);
    member("minFilter", sampler.minFilter);
    member("wrapS", sampler.wrapS);
    member("wrapT", sampler.wrapT);
    end_object(sampler);
  }

  void write(const tinygltf::Image& image) {
    text += '{';
    member("name", image.name);
    member("mimeType", image.mimeType);
    member("bufferView", image.bufferView);
    member("uri", image.uri);
    end_object(image);
  }

  void write(const GltfView& view) {
    text += '{';
    member("buffer", 0);
    member("byteLength", view.size);
    member("byteOffset", view.offset);
    member("target", view.target, 0);
    text += '}';
  }

  void write(const GltfAccessor& accessor) {
    constexpr int kMatrix = 16;
    static const std::array<std::string, 5> kTypes{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    text += '{';
    member("bufferView", accessor.view);
    member("componentType", accessor.component_type);
    member("count", accessor.count);
    member("type", accessor.components == kMatrix ? kTypes.back() : kTypes.at(accessor.components - 1));
    member("normalized", accessor.normalized, false);
    if (accessor.bounds) {
      // As doubles, so that a reader that parses them as such gets the floats' exact values.
      const auto parts_of = [&](const vec4& bound) {
        return std::vector<double>(&bound.x, &bound.x + accessor.components);
      };
      member("min", parts_of(accessor.bounds->front()));
      member("max", parts_of(accessor.bounds->back()));
    }
    text += '}';
  }

  void end_object(const auto& object) {
    member("extensions", object.extensions);
    member("extras", object.extras);
    text += '}';
  }
};

}  // namespace

Json verbatim(std::string_view text) { return Json::binary(to_bytes(text)); }

Json material_json(const tinygltf::Material& material) {
  JsonWriter writer;
  writer.write_material(material);
  return verbatim(writer.text);
}

std::string extras_text(const Json& extras) {
  JsonWriter writer;
  if (!JsonWriter::is_absent(extras)) writer.write(extras);
  return std::move(writer.text);
}

std::string gltf_text(const GltfDocument& document, const Json& buffer) {
  constexpr std::size_t kBytesPerAccessor = 300;
  const tinygltf::Model& model = document.model;
  JsonWriter writer;
  writer.text.reserve(kBytesPerAccessor * document.accessors.size());
  writer.text += '{';
  writer.member("asset", model.asset);
  writer.member("extensionsUsed", model.extensionsUsed);
  writer.member("extensions", model.extensions);
  writer.member("scene", model.defaultScene);
  writer.member("scenes", model.scenes);
  writer.member("nodes", model.nodes);
  writer.member("meshes", model.meshes);
  writer.member("skins", model.skins);
  writer.member("cameras", model.cameras);
  writer.member("materials", model.materials);
  writer.member("textures", model.textures);
  writer.member("samplers", model.samplers);
  writer.member("images", model.images);
  writer.member("animations", document.animations);
  writer.member("accessors", document.accessors);
  writer.member("bufferViews", document.views);
  if (!buffer.is_null()) writer.member("buffers", Json::array({buffer}));
  writer.text += '}';
  return std::move(writer.text);
}

}  // namespace paddock
