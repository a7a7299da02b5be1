#include "paddock/gltf/gltf_materials.h"

#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/formats/gltf_names/filters.h"
#include "paddock/passes/repair.h"

namespace paddock {
namespace {

int gl_wrap(Wrap wrap) {
  if (wrap == Wrap::mirror) return TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT;
  return wrap == Wrap::clamp ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

MaterialMap base_map(const Material& material, const ImagePtr& image) {
  return {image, material.wrap_u, material.wrap_v, /*uses_second_uvs=*/false, material.nearest, material.min_filter};
}

constexpr const char* kUnlitExtension = "KHR_materials_unlit";

Json material_extras(const Material& source, const Verdict& verdict, bool with_images) {
  Json extras{{extra::kMaterialClass, verdict.material_class},
              {extra::kSourceName, source.name},
              {extra::kId, json_or_null(source.id)},
              {extra::kTextureId, json_or_null(source.texture_id)},
              {extra::kAttributes, json_of(source.attributes)},
              {extra::kRule, verdict.deciding().rule}};
  if (!source.texture.empty()) extras[with_images ? extra::kTexture : extra::kUndrawnTexture] = source.texture;
  for (const auto& [key, holds] :
       {std::pair(extra::kTextureMissing, with_images && source.texture_missing),
        std::pair(extra::kTextureOptional, source.texture_optional), std::pair(extra::kAdditive, source.additive),
        std::pair(extra::kAbsent, source.absent), std::pair(extra::kGuess, verdict.deciding().guess)}) {
    if (holds) extras[key] = true;
  }
  return extras;
}

std::string editable_name(const Material& source, Attributes tags) {
  for (const char* word : {"surface", "sound"}) {
    if (const std::string value = attribute_or_empty(source.attributes, word); !value.empty())
      tags.emplace_back(word, value);
  }
  if (source.id) tags.emplace_back("id", std::to_string(*source.id));
  return tagged_name(source.name.empty() ? "(none)" : source.name, tags);
}

}  // namespace

double slope_limit_of(const ClassifiedScene& classified) {
  std::optional<double> limit = classified.classification.slope_limit;
  if (!limit && std::ranges::count(builtin_rule_names(), classified.scene.rule_set) > 0)
    limit = builtin_rules(classified.scene.rule_set).slope_limit;
  return slope_limit_of(classified.scene, limit);
}

MaterialWriter::MaterialWriter(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form)
    : gltf_(gltf),
      scene_(classified.scene),
      form_(form),
      world_(scene_),
      flattest_wall_(std::cos(glm::radians(slope_limit_of(classified)))) {
  for (const Animation& animation : scene_.animations) {
    for (const Channel& channel : animation.channels) {
      if (channel.path >= ChannelPath::uv_offset && channel.path <= ChannelPath::uv_rotation)
        moving_textures_.insert(channel.target);
      if (channel.path == ChannelPath::color) tinted_.insert(channel.target);
    }
  }
}

Statement MaterialWriter::statement_for(const FaceGroup& group) const {
  const Verdict& verdict = group.verdict;
  const bool is_solid = verdict.tag != Tag::none || verdict.zero_area;
  Statement statement{.solid = is_solid && form_ != CollisionForm::none,
                      .drawn = verdict.drawn,
                      .material_class = verdict.material_class,
                      .role = verdict.role,
                      .marker_kind = verdict.marker_kind};
  // Where the slope gives the tag it is left to do so again, so that a face may be tilted.
  const auto follows_its_slope = [&](Index face) {
    return tag_by_slope(world_.triangle(group.node, primitive_of(scene_, group), face), flattest_wall_) == verdict.tag;
  };
  if (is_solid && !std::ranges::all_of(group.faces, follows_its_slope)) statement.tag = verdict.tag;
  return statement;
}

int MaterialWriter::material_for(const FaceGroup& group, bool with_images) {
  const Index index = primitive_of(scene_, group).material;
  const Attributes tags = tags_of(statement_for(group));
  const std::string& rule = group.verdict.deciding().rule;
  if (tags.empty() && rule.empty() && scene_.materials[index] == default_gltf_material()) return -1;
  const auto [known, is_new] = materials_.try_emplace({index, tags, rule, with_images}, gltf_.model.materials.size());
  if (!is_new) return known->second;
  gltf_.model.materials.push_back(make_material(group, tags, with_images));
  if (with_images) made_for_.emplace(index, known->second);
  return known->second;
}

int MaterialWriter::undrawn_material_for(const FaceGroup& group) {
  const Attributes tags = tags_of(statement_for(group));
  const auto [known, is_new] = undrawn_materials_.try_emplace(
      {primitive_of(scene_, group).material, tags, group.verdict.deciding().rule}, gltf_.undrawn_materials.size());
  if (is_new) gltf_.undrawn_materials.push_back(material_json(make_material(group, tags, /*with_images=*/false)));
  return known->second;
}

tinygltf::Material MaterialWriter::make_material(const FaceGroup& group, const Attributes& tags, bool with_images) {
  const Index index = primitive_of(scene_, group).material;
  const Material& source = scene_.materials[index];
  tinygltf::Material material = plain_material(source);
  if (with_images) add_textures(source, material);
  Json extras = material_extras(source, group.verdict, with_images);
  if (with_images && !is_editable() && tinted_.contains(index) && breaks_blender_if_tinted(source)) {
    material.alphaMode = "MASK";
    material.alphaCutoff = 0;
    extras[extra::kOpaque] = true;
  }
  if (with_images && source.image) {
    if (const UvTransform& uv = source.uv; moving_textures_.contains(index) || uv != UvTransform()) {
      extras[extra::kMovingTexture] = true;
      material.pbrMetallicRoughness.baseColorTexture.extensions[gltf_.use("KHR_texture_transform")] =
          to_value({{"offset", {tidy(uv.offset.x), tidy(uv.offset.y)}},
                    {"scale", {tidy(uv.scale.x), tidy(uv.scale.y)}},
                    {"rotation", tidy(uv.rotation)}});
    }
    for (const ImagePtr& frame : source.frames) extras[extra::kFrames].push_back(texture_for(base_map(source, frame)));
  }
  if (form_ == CollisionForm::editable) {
    material.name = editable_name(source, tags);
  } else {
    material.name = source.name.empty() ? "(none)" : defused_name(source.name);
    extras[extra::kTags] = tags_text(tags);
  }
  material.extras = to_value(with_foreign(std::move(extras), source.extras, extra::Holder::material));
  return material;
}

int MaterialWriter::frame_of(int material, Index source, Index frame) {
  const auto [known, is_new] = frames_.try_emplace({material, frame}, gltf_.model.materials.size());
  if (!is_new) return known->second;
  const Material& from = scene_.materials[source];
  tinygltf::Material copy = gltf_.model.materials[material];
  copy.name += fmt::format(" frame {}", frame);
  copy.pbrMetallicRoughness.baseColorTexture.index = texture_for(base_map(from, from.frames[frame - 1]));
  gltf_.model.materials.push_back(std::move(copy));
  made_for_.emplace(source, known->second);
  return known->second;
}

std::vector<int> MaterialWriter::materials_of(Index source) const {
  std::vector<int> materials;
  for (auto [next, end] = made_for_.equal_range(source); next != end; ++next) materials.push_back(next->second);
  return materials;
}

tinygltf::Material MaterialWriter::plain_material(const Material& source) {
  const PbrParameters factors = source.pbr.value_or(PbrParameters());
  tinygltf::Material material;
  auto& pbr = material.pbrMetallicRoughness;
  pbr.baseColorFactor = {tidy(source.color.r), tidy(source.color.g), tidy(source.color.b), tidy(source.color.a)};
  pbr.metallicFactor = tidy(factors.metallic);
  pbr.roughnessFactor = tidy(factors.roughness);
  material.normalTexture.scale = tidy(factors.normal_scale);
  material.occlusionTexture.strength = tidy(factors.occlusion_strength);
  material.emissiveFactor = {tidy(source.emissive.r), tidy(source.emissive.g), tidy(source.emissive.b)};
  material.alphaMode = std::array{"OPAQUE", "MASK", "BLEND"}.at(static_cast<std::size_t>(source.alpha_mode));
  if (source.alpha_mode == AlphaMode::mask) material.alphaCutoff = tidy(source.alpha_cutoff);
  material.doubleSided = source.double_sided;
  if (source.unlit) material.extensions[gltf_.use(kUnlitExtension)] = tinygltf::Value(tinygltf::Value::Object());
  if (factors.emission_strength != 1)
    material.extensions[gltf_.use("KHR_materials_emissive_strength")] =
        to_value({{"emissiveStrength", tidy(factors.emission_strength)}});
  return material;
}

void MaterialWriter::add_textures(const Material& source, tinygltf::Material& material) {
  auto& pbr = material.pbrMetallicRoughness;
  if (source.image) pbr.baseColorTexture.index = texture_for(base_map(source, source.image));
  if (!source.pbr) {
    if (source.emissive != vec3(0)) material.emissiveTexture.index = pbr.baseColorTexture.index;
    return;
  }
  const auto refer = [&](auto& reference, MapKind kind) {
    const MaterialMap& map = source.pbr->maps.at(static_cast<std::size_t>(kind));
    if (!map.image) return;
    reference.index = texture_for(map);
    reference.texCoord = map.uses_second_uvs ? 1 : 0;
  };
  refer(pbr.metallicRoughnessTexture, MapKind::metal_and_roughness);
  refer(material.normalTexture, MapKind::normal);
  refer(material.occlusionTexture, MapKind::occlusion);
  refer(material.emissiveTexture, MapKind::emission);
}

int MaterialWriter::texture_for(const MaterialMap& map) {
  tinygltf::Model& model = gltf_.model;
  const auto [sampler, new_sampler] =
      samplers_.try_emplace({map.wrap_u, map.wrap_v, map.nearest, map.min_filter}, model.samplers.size());
  if (new_sampler) {
    tinygltf::Sampler& added = model.samplers.emplace_back();
    added.magFilter = map.nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST : TINYGLTF_TEXTURE_FILTER_LINEAR;
    const MinFilter filter = map.min_filter == MinFilter::usual ? gltf::usual_min_filter(map.nearest) : map.min_filter;
    added.minFilter = gltf::kGlMinFilters.at(static_cast<std::size_t>(filter));
    added.wrapS = gl_wrap(map.wrap_u);
    added.wrapT = gl_wrap(map.wrap_v);
  }
  const auto [texture, new_texture] =
      textures_.try_emplace({gltf_.image(map.image), sampler->second}, model.textures.size());
  if (new_texture) {
    tinygltf::Texture& added = model.textures.emplace_back();
    std::tie(added.source, added.sampler) = texture->first;
  }
  return texture->second;
}

tinygltf::Primitive MaterialWriter::add_primitive(const Primitive& primitive, int index) {
  // Blender keeps only one of the faces that use the same three vertices.
  if (form_ == CollisionForm::editable && !twin_faces(primitive).empty())
    return add_primitive(with_separate_twins(primitive), index);
  static const tinygltf::Material kNone;
  const tinygltf::Material& material = index < 0 ? kNone : gltf_.model.materials[index];
  const auto& pbr = material.pbrMetallicRoughness;
  const bool textured =
      std::max({pbr.baseColorTexture.index, pbr.metallicRoughnessTexture.index, material.normalTexture.index,
                material.occlusionTexture.index, material.emissiveTexture.index}) >= 0;
  // glTF says that a viewer makes flat normals, but Godot 3 does not. Stored ones would not follow a face that bends.
  const bool needs_normals = primitive.normals.empty() && primitive.influences.empty() && primitive.morphs.empty() &&
                             !material.extensions.contains(kUnlitExtension) && form_ != CollisionForm::editable;
  tinygltf::Primitive result = needs_normals ? gltf_.add_primitive(with_flat_normals(primitive), textured)
                                             : gltf_.add_primitive(primitive, textured);
  const bool uses_second_uvs = std::max({pbr.metallicRoughnessTexture.texCoord, material.normalTexture.texCoord,
                                         material.occlusionTexture.texCoord, material.emissiveTexture.texCoord}) > 0;
  if (uses_second_uvs) result.attributes.try_emplace("TEXCOORD_1", result.attributes.at("TEXCOORD_0"));
  result.material = index;
  return result;
}

}  // namespace paddock
