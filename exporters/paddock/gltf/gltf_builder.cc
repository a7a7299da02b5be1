#include "paddock/gltf/gltf_builder.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace paddock {
namespace {

template <class Vector>
std::span<const float> floats_of(const std::vector<Vector>& vectors) {
  return {reinterpret_cast<const float*>(vectors.data()), vectors.size() * Vector::length()};
}

/// glTF's vertex colours are linear; sixteen bits keep the dark tones.
std::vector<std::array<std::uint16_t, 4>> linear_colors(const std::vector<Rgba>& colors) {
  static const auto kLinear = [] {
    std::array<std::uint16_t, 256> table{};
    for (std::size_t i = 0; i < table.size(); ++i)
      table[i] = std::lround(saturate(srgb_to_linear(static_cast<float>(i) / 255)) * 65535);
    return table;
  }();
  std::vector<std::array<std::uint16_t, 4>> result(colors.size());
  std::ranges::transform(colors, result.begin(), [](const Rgba& c) {
    return std::array{kLinear[c[0]], kLinear[c[1]], kLinear[c[2]], static_cast<std::uint16_t>(c[3] * 257)};
  });
  return result;
}

}  // namespace

tinygltf::Value to_value(const Json& json) {
  using Value = tinygltf::Value;
  if (json.is_boolean()) return Value(json.get<bool>());
  if (json.is_number_integer() && std::abs(json.get<double>()) <= INT32_MAX) return Value(json.get<int>());
  if (json.is_number()) return Value(json.get<double>());
  if (json.is_string()) return Value(json.get<std::string>());
  if (json.empty()) return {};
  if (json.is_array()) {
    Value::Array items;
    for (const Json& item : json) items.push_back(to_value(item));
    return Value(std::move(items));
  }
  Value::Object members;
  for (const auto& [key, member] : json.items()) {
    Value value = to_value(member);
    if (value.Type() != tinygltf::NULL_TYPE) members.emplace(key, std::move(value));
  }
  return members.empty() ? Value() : Value(std::move(members));
}

std::string defused_name(std::string name) {
  constexpr std::array<std::string_view, 16> kSuffixes{
      "col",   "colonly", "convcol", "convcolonly", "noimp", "navmesh", "rigid", "vehicle",
      "wheel", "occ",     "occonly", "alpha",       "vcol",  "loop",    "cycle", "light"};
  std::ranges::replace(name, '$', '#');
  const std::size_t end = name.find_last_not_of("0123456789_ .") + 1;
  const std::size_t separator = end == 0 ? std::string::npos : name.find_last_of("-_", end - 1);
  if (separator == std::string::npos) return name;
  const std::string suffix = fold_case(std::string_view(name).substr(separator + 1, end - separator - 1));
  if (std::ranges::find(kSuffixes, suffix) != kSuffixes.end()) name[separator] = ' ';
  return name;
}

int GltfBuilder::add_accessor(ByteView bytes, int target, AccessorTables::Accessor accessor) {
  accessor.view = tables.add_view(buffer.size(), bytes.size(), target);
  buffer.insert(buffer.end(), bytes.begin(), bytes.end());
  buffer.resize(padded(buffer.size()));
  return tables.add_accessor(accessor);
}

int GltfBuilder::add_floats(std::span<const float> values, int components, int target, bool bounded) {
  return add_accessor(raw_bytes(values), target,
                      {.component_type = TINYGLTF_COMPONENT_TYPE_FLOAT,
                       .components = components,
                       .count = values.size() / components,
                       .bounded_values = bounded ? values : values.first(0)});
}

tinygltf::Primitive GltfBuilder::add_primitive(const Primitive& primitive, bool textured) {
  constexpr int kVertices = TINYGLTF_TARGET_ARRAY_BUFFER;
  const std::size_t count = primitive.positions.size();
  tinygltf::Primitive result;
  result.mode = TINYGLTF_MODE_TRIANGLES;
  result.attributes["POSITION"] = add_floats(floats_of(primitive.positions), 3, kVertices, true);
  if (!primitive.normals.empty()) result.attributes["NORMAL"] = add_floats(floats_of(primitive.normals), 3, kVertices);
  if (!primitive.uvs.empty()) {
    result.attributes["TEXCOORD_0"] = add_floats(floats_of(primitive.uvs), 2, kVertices);
  } else if (textured) {
    result.attributes["TEXCOORD_0"] = add_floats(std::vector<float>(count * 2), 2, kVertices);
  }
  if (!primitive.colors.empty()) {
    result.attributes["COLOR_0"] = add_accessor(raw_bytes(linear_colors(primitive.colors)), kVertices,
                                                {.component_type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
                                                 .components = 4,
                                                 .count = count,
                                                 .normalized = true});
  }

  const std::span<const Index> wide(primitive.faces.front().data(), primitive.faces.size() * 3);
  // 65535 itself would restart a strip.
  const bool fits_16_bits = count <= UINT16_MAX;
  const std::vector<std::uint16_t> narrow(wide.begin(), fits_16_bits ? wide.end() : wide.begin());
  result.indices = add_accessor(
      fits_16_bits ? raw_bytes(narrow) : raw_bytes(wide), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER,
      {.component_type = fits_16_bits ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
       .count = wide.size()});
  return result;
}

int GltfBuilder::add_mesh(const std::string& name, std::vector<tinygltf::Primitive> primitives) {
  tinygltf::Mesh& mesh = model.meshes.emplace_back();
  mesh.name = name;
  mesh.primitives = std::move(primitives);
  return static_cast<int>(model.meshes.size() - 1);
}

int GltfBuilder::add_node(const std::string& name, int parent, const Json& extras, const Transform& transform) {
  const auto index = static_cast<int>(model.nodes.size());
  tinygltf::Node& node = model.nodes.emplace_back();
  node.name = name.empty() ? "node" + std::to_string(index) : name;
  node.extras = to_value(extras);
  const auto& [t, r, s] = transform;
  if (t != vec3(0)) node.translation = {t.x, t.y, t.z};
  if (r != quat(1, 0, 0, 0)) {
    const glm::dquat unit = glm::normalize(glm::dquat(r));
    node.rotation = {unit.x, unit.y, unit.z, unit.w};
  }
  if (s != vec3(1)) node.scale = {s.x, s.y, s.z};

  if (parent == kRootOfHiddenScene && model.scenes.size() == 1) model.scenes.emplace_back().name = "hidden";
  (parent >= 0 ? model.nodes[parent].children : model.scenes[parent == kRootOfMainScene ? 0 : 1].nodes)
      .push_back(index);
  return index;
}

int GltfBuilder::image(const ImagePtr& source) {
  const auto known = std::ranges::find(images, source);
  return static_cast<int>(known != images.end() ? known - images.begin() : append(images, source));
}

const char* GltfBuilder::use(const char* extension) {
  if (std::ranges::find(model.extensionsUsed, extension) == model.extensionsUsed.end())
    model.extensionsUsed.emplace_back(extension);
  return extension;
}

}  // namespace paddock
