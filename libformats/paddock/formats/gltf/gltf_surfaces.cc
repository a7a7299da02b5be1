#include "paddock/formats/gltf/gltf_surfaces.h"

#include <algorithm>
#include <numeric>

#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

std::vector<Face> faces_of(const std::vector<Index>& corners, int mode) {
  std::vector<Face> faces;
  for (std::size_t i = 0; i + 2 < corners.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    Face face{corners[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], corners[i + 1], corners[i + 2]};
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::swap(face[1], face[2]);
    // Strips are joined by repeating a corner.
    if (mode == TINYGLTF_MODE_TRIANGLES || (face[0] != face[1] && face[1] != face[2] && face[0] != face[2]))
      faces.push_back(face);
  }
  return faces;
}

Rgba displayed_colour(vec4 linear) {
  const auto byte = [](float value) { return static_cast<std::uint8_t>(std::lround(saturate(value) * 255)); };
  return {byte(linear_to_srgb(linear.r)), byte(linear_to_srgb(linear.g)), byte(linear_to_srgb(linear.b)),
          byte(linear.a)};
}

}  // namespace

Primitive Surfaces::geometry_of(Value stored, const std::string& name) {
  file_.count_elements(kElementsPerPrimitive);
  Primitive primitive;
  const Value positions = member(member(stored, "attributes"), "POSITION"), indices = member(stored, "indices");
  const int mode = integer_of(member(stored, "mode")).value_or(TINYGLTF_MODE_TRIANGLES);
  if (mode < TINYGLTF_MODE_TRIANGLES || mode > TINYGLTF_MODE_TRIANGLE_FAN || positions.is_null()) {
    importer_.warnings().add("points and lines are left out", name);
    stored.take_whole();
    return primitive;
  }
  file_.unpack(stored);
  for (const vec4 position : file_.vectors(positions)) primitive.positions.emplace_back(position);
  std::vector<Index> corners =
      indices.is_null() ? std::vector<Index>(primitive.positions.size()) : file_.indices(indices);
  if (indices.is_null()) std::iota(corners.begin(), corners.end(), 0);
  // Draco gives triangles, whatever they were.
  const bool is_unpacked = !peek(peek(stored, "extensions"), "KHR_draco_mesh_compression").is_null();
  primitive.faces = faces_of(corners, is_unpacked ? TINYGLTF_MODE_TRIANGLES : mode);
  if (primitive.faces.empty()) stored.take_whole();
  return primitive;
}

std::vector<vec4> Surfaces::attribute_of(Value attributes, const std::string& attribute, std::size_t count,
                                         const std::string& name) {
  const Value accessor = member(attributes, attribute);
  if (accessor.is_null()) return {};
  std::vector<vec4> values = file_.vectors(accessor, vec4(0, 0, 1, 1));
  if (values.size() != count)
    file_.fail(fmt::format("in the mesh \"{}\", {} and POSITION differ in length", name, attribute));
  return values;
}

void Surfaces::add_deformation(Value stored, const std::string& name, std::size_t bone_count, const UvSource& uvs,
                               Primitive& primitive) {
  const std::size_t count = primitive.positions.size();
  const Value targets = member(stored, "targets"), attributes = member(stored, "attributes");
  if (targets.size() > limits::kMorphs || targets.size() * count > limits::kVertices)
    file_.fail(fmt::format("the mesh \"{}\" is past the limit of {} morphs or {} vertices", name, limits::kMorphs,
                           limits::kVertices));
  for (const Value target : items(targets)) {
    Morph& morph = primitive.morphs.emplace_back();
    for (const vec4 offset : attribute_of(target, "POSITION", count, name)) morph.positions.emplace_back(offset);
    for (const vec4 offset : attribute_of(target, "NORMAL", count, name)) morph.normals.emplace_back(offset);
    for (const vec4 offset : attribute_of(target, fmt::format("TEXCOORD_{}", uvs.set), count, name))
      morph.uvs.push_back(uvs.transform * vec3(vec2(offset), 0));
    if (morph.positions.empty()) file_.count_elements(count);
    morph.positions.resize(count);
  }
  if (bone_count == 0) return;
  const std::vector<vec4> bones = attribute_of(attributes, "JOINTS_0", count, name);
  const std::vector<vec4> weights = attribute_of(attributes, "WEIGHTS_0", count, name);
  if (bones.empty() || weights.empty())
    file_.fail(fmt::format("the mesh \"{}\" has a skin, but no JOINTS_0 or WEIGHTS_0", name));
  bool is_exact = true;
  for (std::size_t i = 0; i < count; ++i) {
    Influence& influence = primitive.influences.emplace_back(Influence{.weights = weights[i]});
    for (int k = 0; k < 4; ++k)
      influence.bones[k] =
          bones[i][k] >= 0 && bones[i][k] < UINT16_MAX ? static_cast<std::uint16_t>(bones[i][k]) : UINT16_MAX;
    is_exact = repair(influence, bone_count) && is_exact;
  }
  if (!is_exact)
    importer_.warnings().add("a vertex follows at most four bones, and their weights are made to add up to 1", name);
}

/// Blender writes a layer of paint that the material does not use after a white one. In one of Paddock's exports that
/// has been edited, it is what the user means.
std::vector<Rgba> Surfaces::colors_of(Value attributes, const std::string& name, std::size_t count) {
  const auto layer_of = [&](int number) {
    std::vector<Rgba> colors;
    for (const vec4 color : attribute_of(attributes, fmt::format("COLOR_{}", number), count, name))
      colors.push_back(displayed_colour(color));
    return colors;
  };
  const auto is_painted = [](const std::vector<Rgba>& colors) {
    return std::ranges::any_of(colors, [](Rgba color) { return color != Rgba{255, 255, 255, 255}; });
  };
  std::vector<Rgba> colors = layer_of(0);
  for (int number = 1; materials_.is_edited() && !peek(attributes, fmt::format("COLOR_{}", number)).is_null();
       ++number) {
    std::vector<Rgba> layer = layer_of(number);
    if (!is_painted(layer) || layer == colors) continue;
    if (is_painted(colors)) {
      importer_.scene().provenance.unread_edits.push_back(
          {"mesh", name, "has several layers of vertex colours; keep one"});
      importer_.warnings().add("only the first layer of vertex colours is read", name);
      break;
    }
    colors = std::move(layer);
  }
  return colors;
}

Primitive Surfaces::primitive_of(Value stored, const std::string& name, const Attributes& object_tags,
                                 std::size_t bone_count) {
  Primitive primitive = geometry_of(stored, name);
  if (primitive.faces.empty()) return primitive;
  const Value attributes = member(stored, "attributes");
  const auto values_of = [&](const std::string& attribute) {
    return attribute_of(attributes, attribute, primitive.positions.size(), name);
  };
  const MadeMaterial& material = materials_.material_for(stored, object_tags);
  primitive.material = material.index;
  for (const vec4 normal : values_of("NORMAL")) primitive.normals.emplace_back(normal);
  primitive.tangents = values_of("TANGENT");
  primitive.colors = colors_of(attributes, name, primitive.positions.size());
  const UvSource first = material.uvs.empty() ? UvSource() : material.uvs[0];
  const UvSource second = material.uvs.size() > 1 ? material.uvs[1] : UvSource{first.set == 0 ? 1U : 0U};
  for (const auto& [source, uvs] : {std::pair(first, &primitive.uvs), std::pair(second, &primitive.second_uvs)}) {
    for (const vec4 uv : values_of(fmt::format("TEXCOORD_{}", source.set)))
      uvs->push_back(source.transform * vec3(vec2(uv), 1));
  }
  add_deformation(stored, name, bone_count, first, primitive);
  repair(primitive, name, importer_.warnings());
  return primitive;
}

Index Surfaces::mesh_for(std::int64_t index, const Attributes& object_tags, std::size_t bone_count) {
  if (const auto known = meshes_.find({index, object_tags}); known != meshes_.end() && bone_count == 0)
    return known->second;
  const Value stored = file_.at("meshes", index, "mesh");
  Mesh mesh{.name = text_of(member(stored, "name")), .extras = file_.extras_of(stored, extra::Holder::mesh).foreign};
  file_.count_text(mesh.name, object_tags);
  drawn_.insert(index);
  for (const Value part : items(member(stored, "primitives"))) {
    Primitive primitive = primitive_of(part, mesh.name, object_tags, bone_count);
    if (primitive.faces.empty()) continue;
    if (!mesh.primitives.empty() && primitive.morphs.size() != mesh.weights.size())
      file_.fail(fmt::format("the parts of the mesh \"{}\" differ in their number of morphs", mesh.name));
    mesh.weights.resize(primitive.morphs.size());
    mesh.primitives.push_back(std::move(primitive));
  }
  const bool may_be_shared = bone_count == 0 && mesh.weights.empty();
  const Index made = mesh.primitives.empty() ? kNoIndex : append(importer_.scene().meshes, std::move(mesh));
  if (may_be_shared) meshes_[{index, object_tags}] = made;
  return made;
}

std::vector<Triangle> Surfaces::triangles_of(std::int64_t index, const dmat4& to_world) {
  const Value stored = file_.at("meshes", index, "mesh");
  const std::string name = text_of(member(stored, "name"));
  file_.count_text(name);
  // How a shape looks is of no account, unless the mesh is also drawn.
  const bool is_drawn = drawn_.contains(index);
  std::vector<Triangle> triangles;
  for (const Value part : items(is_drawn ? peek(stored, "primitives") : member(stored.take_whole(), "primitives"))) {
    Primitive primitive = geometry_of(part, name);
    repair(primitive, name, importer_.warnings());
    if (mirrors(to_world)) reverse_winding(primitive);
    const auto point = [&](Index corner) { return transform_point(to_world, primitive.positions[corner]); };
    for (const Face& face : primitive.faces) triangles.push_back({point(face[0]), point(face[1]), point(face[2])});
  }
  return triangles;
}

bool Surfaces::looks_like_a_gate(std::int64_t mesh, bool may_be_bare) const {
  const Value part = item(peek(file_.at("meshes", mesh, "mesh"), "primitives"), 0);
  const Value material = item(peek(file_.root(), "materials"), index_of(member(part, "material")));
  return material.is_null() ? may_be_bare
                            : without_copy_number(text_of(member(material, "name"))).ends_with(kLegendMark);
}

bool Surfaces::has_gate_material(std::int64_t mesh) {
  const auto [known, is_new] = gate_meshes_.try_emplace(mesh);
  if (is_new) {
    known->second = std::ranges::any_of(items(peek(file_.at("meshes", mesh, "mesh"), "primitives")),
                                        [&](Value part) { return materials_.is_of_a_gate(part); });
  }
  return known->second;
}

}  // namespace paddock::gltf
