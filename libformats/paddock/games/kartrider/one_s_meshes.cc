#include "paddock/games/kartrider/one_s_meshes.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/games/kartrider/companions.h"
#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

std::vector<Face> unroll(const std::vector<std::uint16_t>& indices, bool strip) {
  std::vector<Face> faces;
  faces.reserve(strip ? indices.size() : indices.size() / 3);
  for (std::size_t i = 0; i + 2 < indices.size(); i += strip ? 1 : 3) {
    Face face{indices[i], indices[i + 1], indices[i + 2]};
    if (strip && (face[0] == face[1] || face[1] == face[2] || face[0] == face[2])) continue;
    if (strip && i % 2 == 1) std::swap(face[0], face[1]);
    faces.push_back(face);
  }
  return faces;
}

Primitive from_vertex_data(const one_s::VertexData& data, bool strip, bool with_colors) {
  return {.positions = data.positions,
          .normals = data.normals,
          .uvs = data.uvs,
          .colors = with_colors ? data.colors : std::vector<Rgba>(),
          .faces = unroll(data.indices, strip),
          .second_uvs = data.second_uvs};
}

Influence influence_of(one_s::ToonMesh::Binding binding) {
  if (binding.bones[1] == one_s::kNoBone) return {{binding.bones[0]}};
  return {{binding.bones[0], binding.bones[1]}, {binding.weights, 0, 0}};
}

bool has_moving_parts(const one_s::Properties& properties) {
  const one_s::TexProperty* texture = properties.texture;
  const one_s::MtlProperty* tint = properties.material;
  return (texture && (texture->moves() || texture->opacity_motion)) ||
         (tint && tint->color_motions != decltype(tint->color_motions){});
}

Primitive from_toon_mesh(const one_s::ToonMesh& mesh, bool with_bones) {
  Primitive primitive;
  std::map<std::pair<std::uint16_t, std::uint16_t>, Index> vertices;
  const auto vertex = [&](std::uint16_t position, std::uint16_t wedge) {
    if (position >= mesh.positions.size() || wedge >= mesh.wedges.size()) return kNoIndex;
    const auto [known, is_new] = vertices.try_emplace({position, wedge}, primitive.positions.size());
    if (is_new) {
      const std::size_t normal = mesh.wedges[wedge].normal;
      primitive.positions.push_back(mesh.positions[position]);
      primitive.normals.push_back(normal < mesh.normals.size() ? mesh.normals[normal] : vec3(0));
      primitive.uvs.push_back(mesh.wedges[wedge].uv);
      if (with_bones) primitive.influences.push_back(influence_of(mesh.bindings[position]));
    }
    return known->second;
  };
  for (const auto& face : mesh.faces) {
    primitive.faces.push_back({vertex(face.positions[0], face.wedges[0]), vertex(face.positions[1], face.wedges[1]),
                               vertex(face.positions[2], face.wedges[2])});
  }
  return primitive;
}

Wrap wrap_of(std::uint32_t address) { return address == 2 ? Wrap::mirror : address == 3 ? Wrap::clamp : Wrap::repeat; }

void apply_alpha(const one_s::AlphaProperty& alpha, Material& material) {
  constexpr std::uint32_t kZero = 1;
  constexpr std::uint32_t kOne = 2;
  constexpr std::uint32_t kAlways = 8;
  if (alpha.blend && !(alpha.source_factor == kOne && alpha.destination_factor == kZero)) {
    material.alpha_mode = AlphaMode::blend;
    material.additive = alpha.destination_factor == kOne;
  } else if (alpha.test && alpha.comparison != kAlways) {
    material.alpha_mode = AlphaMode::mask;
    // The usual test is "greater than", and glTF's is "at least": a reference of 0 must still cut.
    material.alpha_cutoff = std::max(static_cast<float>(alpha.reference), 0.5F) / 255;
  }
}

Attributes road_attributes(const XmlElement& road) {
  Attributes attributes = road.attributes;
  for (auto& [name, value] : attributes) {
    // Shipped tracks have this slip.
    if (name == "soung" && !find_attribute(road.attributes, "sound")) name = "sound";
  }
  return attributes;
}

}  // namespace

const XmlElement* road_tag(const one_s::Properties& properties) {
  return properties.texture && properties.texture->xml ? properties.texture->xml->child("road") : nullptr;
}

Material make_material(const one_s::Properties& properties) {
  Material material{.unlit = true};
  if (const one_s::TexProperty* texture = properties.texture) {
    if (texture->name) material.name = material.texture = *texture->name;
    material.wrap_u = wrap_of(texture->address_u);
    material.wrap_v = wrap_of(texture->address_v);
    material.nearest = texture->mag_filter == one_s::kPointFilter;
    material.color.a = saturate(texture->opacity);
  }
  if (const XmlElement* road = road_tag(properties)) material.attributes = road_attributes(*road);
  if (properties.alpha) apply_alpha(*properties.alpha, material);
  material.double_sided = properties.back_face && properties.back_face->cull == one_s::kDrawBoth;
  if (const one_s::MtlProperty* tint = properties.material; tint && tint->mode == one_s::kTintedMode) {
    material.color =
        vec4(saturate(srgb_to_linear(vec3(tint->emissive[0], tint->emissive[1], tint->emissive[2]) / 255.0F)),
             material.color.a * (static_cast<float>(tint->diffuse[3]) / 255));
  }
  return material;
}

bool shows_vertex_colors(const one_s::Properties& properties) {
  const one_s::TexProperty* texture = properties.texture;
  return !texture || !texture->name || texture->operation == one_s::kModulateOperation;
}

bool flips_v(const one_s::Properties& properties) { return properties.texture && properties.texture->moves(); }

bool reverses_faces(const one_s::Properties& properties, bool mirrored) {
  return (properties.back_face && properties.back_face->cull == one_s::kDrawBack) != mirrored;
}

Index OneSMeshes::material_for(const one_s::Properties& properties) {
  const auto [known, is_new] = materials_.try_emplace(properties);
  if (!is_new) return known->second;
  auto& materials = importer_.scene().materials;
  Material material = make_material(properties);
  material.texture_optional = is_advertising_slot(material.texture);
  const bool moves = has_moving_parts(properties);
  const auto equal = std::ranges::find_if(still_materials_, [&](Index other) { return materials[other] == material; });
  if (!moves && equal != still_materials_.end()) return known->second = *equal;

  const Index index = append(materials, std::move(material));
  if (const std::string& name = materials[index].texture; !name.empty()) {
    const File* image = importer_.find(texture_kind_, name);
    importer_.set_texture(index, image ? std::optional(Importer::image_job(*image)) : std::nullopt);
  }
  if (moves) {
    animator_.add_material_motion(properties, index);
  } else {
    still_materials_.push_back(index);
  }
  return known->second = index;
}

Index OneSMeshes::mesh_for(const one_s::Node& node, const one_s::Properties& properties, bool mirrored,
                           std::vector<Bone> bones) {
  const void* geometry = node.vertices ? static_cast<const void*>(node.vertices) : node.toon_mesh;
  if (!geometry) return kNoIndex;
  if (!bones.empty()) return make_mesh(node, properties, mirrored, std::move(bones));
  const auto [known, is_new] = meshes_.try_emplace({geometry, node.type, properties, mirrored});
  if (is_new) known->second = make_mesh(node, properties, mirrored, {});
  return known->second;
}

Index OneSMeshes::make_mesh(const one_s::Node& node, const one_s::Properties& properties, bool mirrored,
                            std::vector<Bone> bones) {
  Warnings& warnings = importer_.warnings();
  const one_s::Controller* morph = node.vertices ? node.vertices->morph : nullptr;
  Primitive primitive = node.vertices ? from_vertex_data(*node.vertices, node.type == one_s::Class::ReTriStrip,
                                                         shows_vertex_colors(properties))
                                      : from_toon_mesh(*node.toon_mesh, !bones.empty());
  vertices_ += primitive.positions.size() * (1 + (morph ? morph->morph_targets->size() : 0)) + primitive.faces.size();
  if (vertices_ > limits::kVertices + limits::kTriangles) {
    throw Error(importer_.file().label(), fmt::format("more than the limit of {} triangles or {} vertices",
                                                      limits::kTriangles, limits::kVertices));
  }
  for (vec3& position : primitive.positions) position = from_z_up(position);
  for (vec3& normal : primitive.normals) normal = from_z_up(normal);
  for (vec2& uv : std::span(primitive.uvs).first(flips_v(properties) ? primitive.uvs.size() : 0)) uv.y = 1 - uv.y;
  if (reverses_faces(properties, mirrored)) reverse_winding(primitive);
  Cycle weights = morph ? animator_.add_morphs(*morph, flips_v(properties), primitive, node.name) : Cycle();
  for (Influence& influence : primitive.influences) {
    if (!repair(influence, bones.size()))
      warnings.add("weights name a missing bone or do not add up to 1; made to", node.name);
  }
  repair(primitive, node.name, warnings);
  if (primitive.faces.empty()) return kNoIndex;

  if (node.vertices && node.vertices->has_more_uvs)
    warnings.add("only two sets of texture coordinates are kept", node.name);
  if (node.type == one_s::Class::ReToonSkinned && bones.empty())
    warnings.add("a skin that is not a character's, or has no bones, is left in its bind pose", node.name);
  primitive.material = material_for(properties);
  Mesh mesh{node.name, {}, std::move(bones), std::vector<float>(primitive.morphs.size())};
  mesh.primitives.push_back(std::move(primitive));
  const Index index = append(importer_.scene().meshes, std::move(mesh));
  for (Channel& channel : weights.channels) channel.target = index;
  animator_.play(std::move(weights));
  return index;
}

}  // namespace paddock::kartrider
