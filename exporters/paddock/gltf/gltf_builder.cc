#include "paddock/gltf/gltf_builder.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>

#include "paddock/formats/gltf_names/json_size.h"
#include "paddock/io/hash.h"
#include "paddock/passes/weld.h"
#include "paddock/text/palette.h"

namespace paddock {
namespace {

template <class Vector>
std::span<const float> floats_of(const std::vector<Vector>& vectors) {
  return {reinterpret_cast<const float*>(vectors.data()), vectors.size() * Vector::length()};
}

template <int kComponents>
std::array<vec4, 2> bounds_of_components(std::span<const float> values) {
  vec4 low(0);
  std::copy_n(values.begin(), kComponents, &low.x);
  vec4 high = low;
  for (std::size_t i = 0; i < values.size(); i += kComponents) {
#pragma GCC unroll 4
    for (int c = 0; c < kComponents; ++c) {
      low[c] = std::min(low[c], values[i + c]);
      high[c] = std::max(high[c], values[i + c]);
    }
  }
  return {low, high};
}

/// glTF asks for those of times and of positions.
std::array<vec4, 2> bounds_of_components(std::span<const float> values, int components) {
  assert(components == 1 || components == 3);
  return components == 1 ? bounds_of_components<1>(values) : bounds_of_components<3>(values);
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

/// Where the separator is before a suffix that Godot would act on. Godot 3 drops all but ASCII letters, digits, space,
/// _ and -, and Godot 4 turns some marks into _.
std::size_t godot_suffix_at(const std::string& name, bool is_godot_3) {
  constexpr std::array<std::string_view, 16> kSuffixes{
      "col",   "colonly", "convcol", "convcolonly", "noimp", "navmesh", "rigid", "vehicle",
      "wheel", "occ",     "occonly", "alpha",       "vcol",  "loop",    "cycle", "light"};
  std::string suffix;
  for (std::size_t at = name.size(); at-- > 0;) {
    const char c = !is_godot_3 && std::string_view(".:/%@\"").find(name[at]) != std::string_view::npos ? '_' : name[at];
    const bool is_digit = c >= '0' && c <= '9', is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    if (is_godot_3 && !is_digit && !is_letter && c != ' ' && c != '_' && c != '-') continue;
    if (suffix.empty() && (is_digit || c == '_' || static_cast<unsigned char>(c) <= ' ')) continue;
    if (!is_letter) return (c == '_' || c == '-') && std::ranges::count(kSuffixes, suffix) > 0 ? at : std::string::npos;
    suffix.insert(0, 1, static_cast<char>(c | 0x20));
  }
  return std::string::npos;
}

}  // namespace

tinygltf::Value to_value(const Json& json) {
  using Value = tinygltf::Value;
  if (json.is_binary()) return Value(json.get_binary().data(), json.get_binary().size());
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

nlohmann::json parsed_extras(const Extras& extras) {
  if (extras.empty() || gltf::find_json_excess(extras)) return {};
  nlohmann::json json = nlohmann::json::parse(extras, nullptr, /*allow_exceptions=*/false);
  return json.is_object() ? json : nlohmann::json();
}

Json with_foreign(Json own, const Extras& foreign, extra::Holder holder) {
  const nlohmann::json given = parsed_extras(foreign);
  if (given.empty()) return own;
  if (own.is_null()) own = Json::object();
  nlohmann::json displaced;
  for (const auto& [key, value] : given.items()) {
    if (extra::is_own_key(holder, key)) {
      displaced[key] = value;
    } else {
      // No key can be there already, and looking for each would take quadratic time.
      own.get_ref<Json::object_t&>().emplace_back(key, verbatim(value.dump()));
    }
  }
  if (!displaced.is_null()) own[extra::kForeign] = verbatim(displaced.dump());
  return own;
}

std::string defused_name(std::string name) {
  std::ranges::replace(name, '$', '#');
  // Each Godot changes a name in its own way before it looks for a suffix.
  for (const bool is_godot_3 : {true, false}) {
    for (std::size_t at = godot_suffix_at(name, is_godot_3); at != std::string::npos;
         at = godot_suffix_at(name, is_godot_3))
      name[at] = ' ';
  }
  return name;
}

int GltfBuilder::add_accessor(ByteView bytes, int target, GltfAccessor accessor) {
  // Copies of a prop have the same indices, colours and texture coordinates, even when they are stored in place.
  const std::array<int, 5> kind{target, accessor.component_type, accessor.components, accessor.normalized ? 1 : 0,
                                accessor.bounds ? 1 : 0};
  const auto [known, is_new] = arrays_.try_emplace(fast_hash(bytes, fast_hash(raw_bytes(kind))));
  StoredArray& array = known->second;
  if (!is_new && array.kind == kind && as_text(ByteView(buffer).subspan(array.offset, array.size)) == as_text(bytes))
    return array.accessor;
  accessor.view = static_cast<int>(append(views, GltfView{buffer.size(), bytes.size(), target}));
  array = {kind, buffer.size(), bytes.size(), static_cast<int>(append(accessors, accessor))};
  buffer.insert(buffer.end(), bytes.begin(), bytes.end());
  buffer.resize(padded(buffer.size()));
  return array.accessor;
}

int GltfBuilder::add_floats(std::span<const float> values, int components, int target, bool bounded) {
  return add_accessor(raw_bytes(values), target,
                      {.component_type = TINYGLTF_COMPONENT_TYPE_FLOAT,
                       .components = components,
                       .count = values.size() / components,
                       .bounds = bounded ? std::optional(bounds_of_components(values, components)) : std::nullopt});
}

void GltfBuilder::add_deformation(const Primitive& primitive, tinygltf::Primitive& result) {
  constexpr int kVertices = TINYGLTF_TARGET_ARRAY_BUFFER;
  for (const Morph& morph : primitive.morphs) {
    auto& target = result.targets.emplace_back();
    target["POSITION"] = add_floats(floats_of(morph.positions), 3, kVertices, true);
    if (!morph.normals.empty() && !primitive.normals.empty())
      target["NORMAL"] = add_floats(floats_of(morph.normals), 3, kVertices);
    if (!morph.uvs.empty() && !primitive.uvs.empty())
      target["TEXCOORD_0"] = add_floats(floats_of(morph.uvs), 2, kVertices);
  }
  if (primitive.influences.empty()) return;
  std::vector<std::array<std::uint16_t, 4>> bones;
  std::vector<vec4> weights;
  for (const Influence& influence : primitive.influences) {
    bones.push_back(influence.bones);
    weights.push_back(influence.weights);
  }
  result.attributes["JOINTS_0"] =
      add_accessor(raw_bytes(bones), kVertices,
                   {.component_type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, .components = 4, .count = bones.size()});
  result.attributes["WEIGHTS_0"] = add_floats(floats_of(weights), 4, kVertices);
}

int GltfBuilder::add_skin(const std::vector<Bone>& bones, Index root) {
  if (const auto known = std::ranges::find(skins_, bones); known != skins_.end())
    return static_cast<int>(known - skins_.begin());
  tinygltf::Skin& skin = model.skins.emplace_back();
  if (root != kNoIndex) skin.skeleton = main_nodes[root];
  std::vector<vec4> columns;
  for (const Bone& bone : bones) {
    skin.joints.push_back(main_nodes[bone.node]);
    for (int column = 0; column < 4; ++column)
      columns.emplace_back(vec3(bone.inverse_bind[column]), column == 3 ? 1 : 0);
  }
  skin.inverseBindMatrices = add_floats(floats_of(columns), 16, 0);
  return static_cast<int>(append(skins_, bones));
}

tinygltf::Primitive GltfBuilder::add_primitive(const Primitive& primitive, bool textured) {
  assert(!primitive.faces.empty());
  constexpr int kVertices = TINYGLTF_TARGET_ARRAY_BUFFER;
  const std::size_t count = primitive.positions.size();
  tinygltf::Primitive result;
  result.mode = TINYGLTF_MODE_TRIANGLES;
  result.attributes["POSITION"] = add_floats(floats_of(primitive.positions), 3, kVertices, true);
  if (!primitive.normals.empty()) result.attributes["NORMAL"] = add_floats(floats_of(primitive.normals), 3, kVertices);
  if (!primitive.tangents.empty() && !primitive.normals.empty())
    result.attributes["TANGENT"] = add_floats(floats_of(primitive.tangents), 4, kVertices);
  if (!primitive.uvs.empty()) {
    result.attributes["TEXCOORD_0"] = add_floats(floats_of(primitive.uvs), 2, kVertices);
  } else if (textured) {
    result.attributes["TEXCOORD_0"] = add_floats(std::vector<float>(count * 2), 2, kVertices);
  }
  if (!primitive.second_uvs.empty())
    result.attributes["TEXCOORD_1"] = add_floats(floats_of(primitive.second_uvs), 2, kVertices);
  if (!primitive.colors.empty()) {
    result.attributes["COLOR_0"] = add_accessor(raw_bytes(linear_colors(primitive.colors)), kVertices,
                                                {.component_type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
                                                 .components = 4,
                                                 .count = count,
                                                 .normalized = true});
  }

  add_deformation(primitive, result);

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
  node.extras_json_string = extras_text(extras);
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

int GltfBuilder::group(const std::string& name) {
  const auto [known, is_new] = groups_.try_emplace(name);
  if (is_new) known->second = add_node(name, kRootOfMainScene, {{extra::kGroup, name}});
  return known->second;
}

int GltfBuilder::legend_material(const std::string& name, double opacity, const Json& extras) {
  const auto [known, is_new] = legend_materials_.try_emplace({name, opacity}, model.materials.size());
  if (!is_new) return known->second;
  const Rgba srgb = legend_color(name);
  const vec3 color = saturate(srgb_to_linear(vec3(srgb[0], srgb[1], srgb[2]) / 255.0F));
  tinygltf::Material& material = model.materials.emplace_back();
  material.name = name + gltf::kLegendMark;
  material.pbrMetallicRoughness.baseColorFactor = {tidy(color.r), tidy(color.g), tidy(color.b), opacity};
  material.pbrMetallicRoughness.metallicFactor = 0;
  material.alphaMode = opacity < 1 ? "BLEND" : "OPAQUE";
  material.doubleSided = true;
  material.extras = to_value(extras);
  return known->second;
}

int GltfBuilder::add_bare_mesh(const std::string& name, std::span<const Triangle> triangles, int material) {
  tinygltf::Primitive primitive = add_primitive(weld(triangles), false);
  primitive.material = material;
  return add_mesh(name, {primitive});
}

int GltfBuilder::add_line_mesh(const std::string& name, std::span<const vec3> ends, const std::string& legend) {
  tinygltf::Primitive lines;
  lines.mode = TINYGLTF_MODE_LINE;
  lines.attributes["POSITION"] = add_floats({&ends[0].x, 3 * ends.size()}, 3, TINYGLTF_TARGET_ARRAY_BUFFER, true);
  lines.material = legend_material(legend, 1);
  return add_mesh(name, {lines});
}

void GltfBuilder::attach_shape(int node, const char* purpose, const char* type, const Json& shape, const Json& motion) {
  model.nodes[node].extensions[use("OMI_physics_body")] =
      to_value({{purpose, {{"shape", shapes.size()}}}, {"motion", motion}});
  shapes.push_back({{"type", type}, {type, shape}});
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
