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

Wrap wrap_of(int mode) {
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror
         : mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE ? Wrap::clamp
                                                       : Wrap::repeat;
}

UvTransform uv_transform_of(const Json& json) {
  return {vector_of(member(json, "offset")), vector_of(member(json, "scale"), vec3(1)),
          number_of(member(json, "rotation"))};
}

/// A name is cut between letters, so up to this many bytes short of the limit.
constexpr std::size_t kCutNameSlack = 3;

/// Whether these are the `extras` of a material whose name carries its tags.
bool is_editable(const Json& extras) {
  return member(extras, extra::kRule).is_string() && !member(extras, extra::kTags).is_string();
}

/// All but its name and its textures.
Material plain_material(const Json& json) {
  const Json& pbr = member(json, "pbrMetallicRoughness");
  const Json& extensions = member(json, "extensions");
  const Json& extras = member(json, "extras");
  const Json& colour = member(pbr, "baseColorFactor");
  const std::string mode = text_of(member(json, "alphaMode"));
  Material material{
      .color = {saturate(vector_of(colour, vec3(1))), saturate(number_of(item(colour, 3), 1))},
      .emissive = saturate(vector_of(member(json, "emissiveFactor"))),
      .alpha_mode = mode == "BLEND"  ? AlphaMode::blend
                    : mode == "MASK" ? AlphaMode::mask
                                     : AlphaMode::opaque,
      .alpha_cutoff = saturate(number_of(member(json, "alphaCutoff"), 0.5F)),
      .additive = flag_of(member(extras, extra::kAdditive)),
      .double_sided = flag_of(member(json, "doubleSided")),
      .unlit = !member(extensions, "KHR_materials_unlit").is_null(),
      .texture = text_of(
          member(extras, member(pbr, "baseColorTexture").is_object() ? extra::kTexture : extra::kUndrawnTexture)),
      .texture_optional = flag_of(member(extras, extra::kTextureOptional)),
      .attributes = attributes_of(member(extras, extra::kAttributes))};
  if (const Json& id = member(extras, extra::kTextureId); id.is_number_integer())
    material.texture_id = id.get<std::int32_t>();
  // Light plays no part in an unlit material, so its factors are only a program's defaults.
  if (material.unlit || json.is_null()) return material;
  material.pbr = PbrParameters{
      saturate(number_of(member(pbr, "metallicFactor"), 1)), saturate(number_of(member(pbr, "roughnessFactor"), 1)),
      number_of(member(member(json, "normalTexture"), "scale"), 1),
      saturate(number_of(member(member(json, "occlusionTexture"), "strength"), 1)),
      std::max(0.0F, number_of(member(member(extensions, "KHR_materials_emissive_strength"), "emissiveStrength"), 1))};
  return material;
}

}  // namespace

Primitive Surfaces::geometry_of(const tinygltf::Primitive& stored, const std::string& name) {
  Primitive primitive;
  const auto positions = stored.attributes.find("POSITION");
  if (stored.mode < TINYGLTF_MODE_TRIANGLES || stored.mode > TINYGLTF_MODE_TRIANGLE_FAN ||
      positions == stored.attributes.end()) {
    importer_.warnings().add("points and lines are left out", name);
    return primitive;
  }
  for (const vec4 position : file_.vectors(positions->second)) primitive.positions.emplace_back(position);
  std::vector<Index> corners =
      stored.indices >= 0 ? file_.indices(stored.indices) : std::vector<Index>(primitive.positions.size());
  if (stored.indices < 0) std::iota(corners.begin(), corners.end(), 0);
  primitive.faces = faces_of(corners, stored.mode);
  return primitive;
}

std::vector<vec4> Surfaces::attribute_of(const std::map<std::string, int>& attributes, const std::string& attribute,
                                         std::size_t count, const std::string& name) {
  const auto found = attributes.find(attribute);
  if (found == attributes.end()) return {};
  std::vector<vec4> values = file_.vectors(found->second, vec4(0, 0, 1, 1));
  if (values.size() != count)
    file_.fail(fmt::format("in the mesh \"{}\", {} and POSITION differ in length", name, attribute));
  return values;
}

void Surfaces::add_deformation(const tinygltf::Primitive& stored, const std::string& name, std::size_t bone_count,
                               const UvSource& uvs, Primitive& primitive) {
  const std::size_t count = primitive.positions.size();
  if (stored.targets.size() > limits::kMorphs || stored.targets.size() * count > limits::kVertices)
    file_.fail(fmt::format("the mesh \"{}\" is past the limit of {} morphs or {} vertices", name, limits::kMorphs,
                           limits::kVertices));
  for (const auto& target : stored.targets) {
    Morph& morph = primitive.morphs.emplace_back();
    for (const vec4 offset : attribute_of(target, "POSITION", count, name)) morph.positions.emplace_back(offset);
    for (const vec4 offset : attribute_of(target, "NORMAL", count, name)) morph.normals.emplace_back(offset);
    for (const vec4 offset : attribute_of(target, fmt::format("TEXCOORD_{}", uvs.set), count, name))
      morph.uvs.push_back(uvs.transform * vec3(vec2(offset), 0));
    if (morph.positions.empty()) file_.count_elements(count);
    morph.positions.resize(count);
    if (target.contains("COLOR_0")) importer_.warnings().add("morphs of vertex colours are left out", name);
  }
  if (bone_count == 0) return;
  const std::vector<vec4> bones = attribute_of(stored.attributes, "JOINTS_0", count, name);
  const std::vector<vec4> weights = attribute_of(stored.attributes, "WEIGHTS_0", count, name);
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
std::vector<Rgba> Surfaces::colors_of(const tinygltf::Primitive& stored, const std::string& name, std::size_t count) {
  const auto layer_of = [&](int number) {
    std::vector<Rgba> colors;
    for (const vec4 color : attribute_of(stored.attributes, fmt::format("COLOR_{}", number), count, name))
      colors.push_back(displayed_colour(color));
    return colors;
  };
  const auto is_painted = [](const std::vector<Rgba>& colors) {
    return std::ranges::any_of(colors, [](Rgba color) { return color != Rgba{255, 255, 255, 255}; });
  };
  std::vector<Rgba> colors = layer_of(0);
  for (int number = 1; is_edited_ && stored.attributes.contains(fmt::format("COLOR_{}", number)); ++number) {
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

Primitive Surfaces::primitive_of(const tinygltf::Primitive& stored, const std::string& name,
                                 const Attributes& object_tags, std::size_t bone_count) {
  Primitive primitive = geometry_of(stored, name);
  if (primitive.faces.empty()) return primitive;
  const auto values_of = [&](const std::string& attribute) {
    return attribute_of(stored.attributes, attribute, primitive.positions.size(), name);
  };
  const MadeMaterial& material = material_for(stored.material, object_tags);
  primitive.material = material.index;
  for (const vec4 normal : values_of("NORMAL")) primitive.normals.emplace_back(normal);
  primitive.colors = colors_of(stored, name, primitive.positions.size());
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
  const tinygltf::Mesh& stored = file_.at(file_.model().meshes, index, "mesh");
  Mesh mesh{stored.name};
  for (const tinygltf::Primitive& part : stored.primitives) {
    Primitive primitive = primitive_of(part, stored.name, object_tags, bone_count);
    if (primitive.faces.empty()) continue;
    if (!mesh.primitives.empty() && primitive.morphs.size() != mesh.weights.size())
      file_.fail(fmt::format("the parts of the mesh \"{}\" differ in their number of morphs", stored.name));
    mesh.weights.resize(primitive.morphs.size());
    mesh.primitives.push_back(std::move(primitive));
  }
  const bool may_be_shared = bone_count == 0 && mesh.weights.empty();
  const Index made = mesh.primitives.empty() ? kNoIndex : append(importer_.scene().meshes, std::move(mesh));
  if (may_be_shared) meshes_[{index, object_tags}] = made;
  return made;
}

std::multimap<Index, Index> Surfaces::made_materials() const {
  std::multimap<Index, Index> places;
  for (const auto& [key, made] : materials_) {
    if (key.first >= 0) places.emplace(key.first, made.index);
  }
  return places;
}

std::vector<Triangle> Surfaces::triangles_of(std::int64_t index, const dmat4& to_world) {
  const tinygltf::Mesh& stored = file_.at(file_.model().meshes, index, "mesh");
  std::vector<Triangle> triangles;
  for (const tinygltf::Primitive& part : stored.primitives) {
    Primitive primitive = geometry_of(part, stored.name);
    repair(primitive, stored.name, importer_.warnings());
    if (mirrors(to_world)) reverse_winding(primitive);
    const auto point = [&](Index corner) { return transform_point(to_world, primitive.positions[corner]); };
    for (const Face& face : primitive.faces) triangles.push_back({point(face[0]), point(face[1]), point(face[2])});
  }
  return triangles;
}

bool Surfaces::has_gate_material(std::int64_t mesh) {
  return std::ranges::any_of(
      file_.at(file_.model().meshes, mesh, "mesh").primitives, [&](const tinygltf::Primitive& part) {
        return part.material >= 0 && statement_from(own_name(part.material).tags).role == Role::gate;
      });
}

/// An export that is not for editing has its tags in `extras`, and names that mean nothing.
TaggedName Surfaces::own_name(int index) {
  const std::string& name = file_.at(file_.model().materials, index, "material").name;
  const Json& extras = member(file_.raw("materials", index), "extras");
  TaggedName tagged =
      member(extras, extra::kTags).is_string() ? TaggedName{name} : read_name(name, importer_.warnings());
  if (tagged.tags.empty()) tagged.tags = parse_tags(text_of(member(extras, extra::kTags)));
  if (is_edited_) tagged.base = without_copy_number(tagged.base);
  if (is_edited_ && tagged.base == "(none)") tagged.base.clear();
  // In an export for editing, the name may have been changed since. It may also have been cut short.
  if (const Json& source = member(extras, extra::kSourceName); source.is_string()) {
    const bool is_cut = name.size() + kCutNameSlack >= kLongestEditableName &&
                        tagged_name(text_of(source), {}).starts_with(tagged.base);
    if (!is_editable(extras) || is_cut || tagged.base == without_copy_number(tagged_name(text_of(source), {})))
      tagged.base = text_of(source);
  }
  // Exports of the first release say only the class.
  if (tagged.tags.empty() && !member(extras, extra::kRule).is_string() &&
      text_of(member(extras, extra::kMaterialClass)) == "water")
    tagged.tags = {{"water", ""}};
  return tagged;
}

const Surfaces::MadeMaterial& Surfaces::material_for(int index, const Attributes& object_tags) {
  const auto [known, is_new] = materials_.try_emplace({index, object_tags});
  if (!is_new) return known->second;
  if (materials_.size() > limits::kNodes)
    file_.fail(fmt::format("it has more than the limit of {} materials", limits::kNodes));
  const TaggedName name = index < 0 ? TaggedName() : own_name(index);
  const Json& json = file_.raw("materials", index);
  const Json& extras = member(json, "extras");
  Material material = plain_material(json);
  material.name = name.base;
  // The name has the last word on these, unless it has had no room for them.
  if (is_editable(extras) && !material.attributes.empty()) {
    Attributes with_words = name.tags;
    const auto is_word = [](const auto& pair) { return pair.first == "surface" || pair.first == "sound"; };
    std::erase_if(with_words, is_word);
    std::ranges::copy_if(material.attributes, std::back_inserter(with_words), is_word);
    if (all_tags_fit(with_words)) std::erase_if(material.attributes, is_word);
  }
  material.absent = index < 0 || flag_of(member(extras, extra::kAbsent));

  // What the object's name implies must win over what the material's says outright.
  Attributes tags = name.tags;
  if (const std::optional<bool> solid = statement_from(object_tags).solid)
    tags.emplace_back(*solid ? "solid" : "passable", "");
  tags.insert(tags.end(), object_tags.begin(), object_tags.end());
  Statement statement = statement_from(tags);
  const bool keeps_class = statement_from(object_tags).material_class.empty();
  if (keeps_class && statement.solid == false && statement_from(name.tags).solid == true)
    statement.material_class.clear();
  const bool is_as_exported =
      object_tags.empty() && text_of(member(extras, extra::kMaterialClass)) ==
                                 (statement.material_class.empty() ? kScenery : statement.material_class);
  if (is_as_exported)
    statement.reason = {text_of(member(extras, extra::kRule)), flag_of(member(extras, extra::kGuess))};
  material.statement = without_defaults(statement);
  for (const auto& [word, value] : tags) {
    if (word == "surface" || word == "sound") set_attribute(material.attributes, word, value);
    if (const std::optional<double> id = parse_number(value); word == "id" && id && std::abs(*id) <= INT32_MAX)
      material.id = static_cast<std::int32_t>(*id);
  }
  if (member(extras, extra::kId).is_number_integer()) material.id = member(extras, extra::kId).get<std::int32_t>();

  known->second.index = append(importer_.scene().materials, std::move(material));
  add_textures(known->second, index);
  return known->second;
}

std::optional<ImageJob> Surfaces::use_texture(const Json& reference, MadeMaterial& made, MaterialMap& map,
                                              bool* nearest) {
  const tinygltf::Texture& texture = file_.at(file_.model().textures, index_of(member(reference, "index")), "texture");
  if (texture.sampler >= 0) {
    const tinygltf::Sampler& sampler = file_.at(file_.model().samplers, texture.sampler, "sampler");
    map.wrap_u = wrap_of(sampler.wrapS);
    map.wrap_v = wrap_of(sampler.wrapT);
    if (nearest) *nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  const Json& transform = member(member(reference, "extensions"), "KHR_texture_transform");
  const Json& set = member(member(transform, "texCoord").is_null() ? reference : transform, "texCoord");
  UvSource source{set.is_null() ? 0 : index_of(set), uv_matrix(uv_transform_of(transform))};
  if (made.texture_moves && made.uvs.empty()) {
    source.transform = UvMatrix(1);
    importer_.scene().materials[made.index].uv = uv_transform_of(transform);
  }
  if (made.uvs.empty() && source.transform != UvMatrix(1))
    importer_.scene().provenance.applied_uv_transforms[made.index] = source.transform;
  if (std::ranges::count(made.uvs, source) == 0 && made.uvs.size() < 2) made.uvs.push_back(source);
  if (std::ranges::count(made.uvs, source) == 0)
    importer_.warnings().add("only two sets of texture coordinates are kept",
                             importer_.scene().materials[made.index].name);
  map.uses_second_uvs = made.uvs.size() > 1 && source == made.uvs[1];
  return texture.source < 0 ? std::nullopt : file_.image_job(texture.source);
}

void Surfaces::add_textures(MadeMaterial& made, int index) {
  const Json& json = file_.raw("materials", index);
  const Json& pbr = member(json, "pbrMetallicRoughness");
  Material& material = importer_.scene().materials[made.index];
  const Json& base = member(pbr, "baseColorTexture");
  if (base.is_object()) {
    made.texture_moves =
        moving_textures_.contains(index) || flag_of(member(member(json, "extras"), extra::kMovingTexture));
    MaterialMap map;
    std::optional<ImageJob> job = use_texture(base, made, map, &material.nearest);
    material.wrap_u = map.wrap_u;
    material.wrap_v = map.wrap_v;
    const bool is_likely_placeholder = is_edited_ && job && without_copy_number(job->name) == kPlaceholderName;
    if (material.texture.empty())
      material.texture = job && !is_likely_placeholder ? job->name : material.name.empty() ? "unnamed" : material.name;
    if (is_likely_placeholder) {
      // It was missing before the edit, and only `extras` could say whether that matters.
      material.texture_optional = material.texture_optional || member(json, "extras").is_null();
      importer_.set_likely_placeholder(made.index, std::move(*job));
    } else {
      importer_.set_texture(made.index, std::move(job));
    }
    // Another program numbers its textures anew, and keeps `extras` as they were.
    for (const Json& frame : items(member(member(json, "extras"), extra::kFrames))) {
      if (file_.is_paddocks())
        importer_.add_frame(made.index,
                            file_.image_job(file_.at(file_.model().textures, index_of(frame), "texture").source));
    }
  }
  if (!material.pbr) return;
  const std::array references{&member(pbr, "metallicRoughnessTexture"), &member(json, "normalTexture"),
                              &member(json, "occlusionTexture"), &member(json, "emissiveTexture")};
  // An old game's material comes back as it went, and needs nothing new of a pack.
  const bool emits_its_texture = material.emissive == vec3(0) || *references[3] == base;
  if (material.pbr == PbrParameters() && emits_its_texture && references[0]->is_null() && references[1]->is_null() &&
      references[2]->is_null())
    return material.pbr.reset();
  for (std::size_t kind = 0; kind < kMapKinds; ++kind) {
    if (!references[kind]->is_object()) continue;
    if (std::optional<ImageJob> job = use_texture(*references[kind], made, material.pbr->maps[kind])) {
      importer_.set_map(made.index, static_cast<MapKind>(kind), std::move(*job));
    } else {
      importer_.warnings().add("maps that are not found are left out", material.name);
    }
  }
}

}  // namespace paddock::gltf
