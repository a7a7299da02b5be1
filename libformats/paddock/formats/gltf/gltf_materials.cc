#include "paddock/formats/gltf/gltf_materials.h"

#include <algorithm>

#include "paddock/formats/gltf/gltf_animations.h"
#include "paddock/formats/gltf_names/filters.h"
#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

Wrap wrap_of(Value mode) {
  if (integer_of(mode) == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT) return Wrap::mirror;
  return integer_of(mode) == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE ? Wrap::clamp : Wrap::repeat;
}

void read_sampler(Value sampler, MaterialMap& map) {
  map.wrap_u = wrap_of(member(sampler, "wrapS"));
  map.wrap_v = wrap_of(member(sampler, "wrapT"));
  map.nearest = integer_of(member(sampler, "magFilter")) == TINYGLTF_TEXTURE_FILTER_NEAREST;
  const auto* const found = std::ranges::find(kGlMinFilters, integer_of(member(sampler, "minFilter")).value_or(0));
  map.min_filter = static_cast<MinFilter>((found - kGlMinFilters.begin()) % kGlMinFilters.size());
  if (map.min_filter == usual_min_filter(map.nearest)) map.min_filter = MinFilter::usual;
}

UvTransform uv_transform_of(Value json) {
  return {vector_of(member(json, "offset")), vector_of(member(json, "scale"), vec3(1)),
          number_of(member(json, "rotation"))};
}

/// What one counts towards the limit on size.
constexpr std::size_t kElementsPerFrame = 64;
/// A name is cut between letters, so up to this many bytes short of the limit.
constexpr std::size_t kCutNameSlack = 3;

/// Whether these are the `extras` of a material whose name carries its tags.
bool is_editable(Value extras) {
  return member(extras, extra::kRule).is_string() && !member(extras, extra::kTags).is_string();
}

/// Where a material has its colour, its texture and its shine.
struct Shading {
  Value color, texture, metal_and_roughness_map;
  float metallic = 1, roughness = 1;
};

/// Of specular-glossiness the diffuse part is taken, unless the file has a base colour for programs that lack it.
Shading shading_of(Value json) {
  constexpr const char* kOlder = "KHR_materials_pbrSpecularGlossiness";
  const Value pbr = member(json, "pbrMetallicRoughness");
  Shading shading{member(pbr, "baseColorFactor"), member(pbr, "baseColorTexture"),
                  member(pbr, "metallicRoughnessTexture"), saturate(number_of(member(pbr, "metallicFactor"), 1)),
                  saturate(number_of(member(pbr, "roughnessFactor"), 1))};
  const Value older = peek(peek(json, "extensions"), kOlder);
  const bool has_its_own =
      shading.texture.is_object() || (!shading.color.is_null() && member(older, "diffuseTexture").is_null());
  if (!older.is_object() || has_its_own) return shading;
  const Value taken = extension_in(json, kOlder);
  // With a map, the factor says nothing by itself.
  const float gloss = peek(taken, "specularGlossinessTexture").is_null()
                          ? saturate(number_of(member(taken, "glossinessFactor"), 1))
                          : 0;
  return {member(taken, "diffuseFactor"), member(taken, "diffuseTexture"), {}, 0, 1 - gloss};
}

/// All but its name and its textures.
Material plain_material(Value json, Value extras) {
  if (json.is_null()) return default_gltf_material();
  const Shading shading = shading_of(json);
  const std::string mode = flag_of(member(extras, extra::kOpaque)) && number_of(peek(json, "alphaCutoff"), 1) == 0
                               ? ""
                               : text_of(peek(json, "alphaMode"));
  const float cutoff = std::max(number_of(member(json, "alphaCutoff"), 0.5F), 0.0F);
  Material material{
      .absent = flag_of(member(extras, extra::kAbsent)),
      .color = {saturate(vector_of(shading.color, vec3(1))), saturate(number_of(item(shading.color, 3), 1))},
      .emissive = saturate(vector_of(member(json, "emissiveFactor"))),
      .additive = flag_of(member(extras, extra::kAdditive)),
      .double_sided = flag_of(member(json, "doubleSided")),
      .unlit = !extension_in(json, "KHR_materials_unlit").is_null(),
      .texture = text_of(member(extras, shading.texture.is_object() ? extra::kTexture : extra::kUndrawnTexture)),
      .texture_id = integer_of(member(extras, extra::kTextureId)),
      .texture_optional = flag_of(member(extras, extra::kTextureOptional)),
      .attributes = attributes_of(member(extras, extra::kAttributes))};
  member(json, "alphaMode");
  if (mode == "BLEND") material.alpha_mode = AlphaMode::blend;
  if (mode == "MASK") {
    material.alpha_mode = AlphaMode::mask;
    material.alpha_cutoff = cutoff;
  }
  // Light plays no part in an unlit material, so its factors are only a program's defaults.
  if (material.unlit) return material;
  material.pbr = PbrParameters{
      shading.metallic, shading.roughness, number_of(member(member(json, "normalTexture"), "scale"), 1),
      saturate(number_of(member(member(json, "occlusionTexture"), "strength"), 1)),
      std::max(0.0F, number_of(member(extension_in(json, "KHR_materials_emissive_strength"), "emissiveStrength"), 1))};
  return material;
}

void take_words(const Attributes& tags, Material& material) {
  for (const auto& [word, value] : tags) {
    if (word == "surface" || word == "sound") set_attribute(material.attributes, word, value);
    if (const std::optional<double> id = parse_number(value); word == "id" && id && std::abs(*id) <= INT32_MAX)
      material.id = static_cast<std::int32_t>(*id);
  }
}

}  // namespace

Materials::Materials(GltfFile& file, Importer& importer, Value settings)
    : file_(file), importer_(importer), settings_(settings), moving_textures_(materials_with_moving_textures(file)) {}

std::int64_t Materials::index_in(Value primitive) const {
  const Value own = member(primitive, "material");
  if (!own.is_null()) return index_of(own);
  const Index undrawn =
      file_.is_paddocks() ? index_of(member(member(primitive, "extras"), extra::kMaterial)) : kNoIndex;
  return undrawn == kNoIndex ? -1 : static_cast<std::int64_t>(peek(file_.root(), "materials").size() + undrawn);
}

Value Materials::json_of(std::int64_t index) const {
  if (index < 0) return {};
  const auto listed = static_cast<std::int64_t>(peek(file_.root(), "materials").size());
  const Value undrawn = index < listed ? Value() : item(member(settings_, extra::kUndrawnMaterials), index - listed);
  return undrawn.is_object() ? undrawn : file_.at("materials", index, "material");
}

std::multimap<Index, Index> Materials::counterparts() const {
  std::multimap<Index, Index> places;
  for (const auto& [key, made] : materials_) {
    if (key.first >= 0) places.emplace(key.first, made.index);
  }
  return places;
}

std::set<Index> Materials::with_exported_tags() const {
  std::set<Index> found;
  for (const auto& [key, made] : materials_) {
    if (made.has_exported_tags) found.insert(made.index);
  }
  return found;
}

bool Materials::is_of_a_gate(Value primitive) {
  const Value json = item(peek(file_.root(), "materials"), index_of(peek(primitive, "material")));
  return statement_from(own_name(json, file_.extras_of(json, extra::Holder::material).own).tags).role == Role::gate;
}

Index Materials::material_named(const std::string& name, const Attributes& tags) {
  file_.count_text(name, tags);
  Material material{.name = name, .statement = without_defaults(statement_from(tags))};
  take_words(tags, material);
  return append(importer_.scene().materials, std::move(material));
}

/// An export that is not for editing has its tags in `extras`, and names that mean nothing.
TaggedName Materials::own_name(Value json, Value extras) {
  const std::string name = text_of(member(json, "name"));
  file_.count_text(name);
  TaggedName tagged =
      member(extras, extra::kTags).is_string() ? TaggedName{name} : read_name(name, importer_.warnings());
  if (tagged.tags.empty()) tagged.tags = parse_tags(text_of(member(extras, extra::kTags)));
  if (is_edited()) tagged.base = without_copy_number(tagged.base);
  if (is_edited() && tagged.base == "(none)") tagged.base.clear();
  // In an export for editing, the name may have been changed since. It may also have been cut short.
  if (const Value source = member(extras, extra::kSourceName); source.is_string()) {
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

const MadeMaterial& Materials::material_for(Value primitive, const Attributes& object_tags) {
  const std::int64_t index = index_in(primitive);
  const auto [known, is_new] = materials_.try_emplace({index, object_tags});
  if (!is_new) return known->second;
  if (materials_.size() > limits::kNodes)
    file_.fail(fmt::format("it has more than the limit of {} materials", limits::kNodes));
  const Value json = json_of(index);
  SplitExtras split = file_.extras_of(json, extra::Holder::material);
  const Value extras = split.own;
  const TaggedName name = own_name(json, extras);
  Material material = plain_material(json, extras);
  material.name = name.base;
  material.extras = std::move(split.foreign);
  // The name has the last word on these, unless it has had no room for them.
  if (is_editable(extras) && !material.attributes.empty()) {
    Attributes with_words = name.tags;
    const auto is_word = [](const auto& pair) { return pair.first == "surface" || pair.first == "sound"; };
    std::erase_if(with_words, is_word);
    std::ranges::copy_if(material.attributes, std::back_inserter(with_words), is_word);
    if (all_tags_fit(with_words)) std::erase_if(material.attributes, is_word);
  }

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
  take_words(tags, material);
  if (const std::optional<std::int32_t> id = integer_of(member(extras, extra::kId))) material.id = id;
  file_.count_text(material.texture + material.statement.reason.rule, tags);

  MadeMaterial& made = known->second;
  made.has_exported_tags = member(extras, extra::kTags).is_string();
  made.index = append(importer_.scene().materials, std::move(material));
  add_textures(made, json, extras, index);
  return made;
}

/// A picture in a form that is not read, such as KTX2, may have another beside it for such programs.
std::optional<ImageJob> Materials::image_of(Value texture) {
  Value source = member(texture, "source");
  for (const char* name : {"EXT_texture_webp", "MSFT_texture_dds"}) {
    const Value other = member(extension_in(texture, name), "source");
    if (!other.is_null() && (source.is_null() || name == std::string_view("EXT_texture_webp"))) source = other;
  }
  return source.is_null() ? std::nullopt : file_.image_job(index_of(source));
}

std::optional<ImageJob> Materials::use_texture(Value reference, MadeMaterial& made, MaterialMap& map) {
  const Value texture = file_.at("textures", index_of(member(reference, "index")), "texture");
  if (const Value sampler = member(texture, "sampler"); !sampler.is_null())
    read_sampler(file_.at("samplers", index_of(sampler), "sampler"), map);
  const Value transform = extension_in(reference, "KHR_texture_transform");
  Value set = member(reference, "texCoord");
  if (const Value overruling = member(transform, "texCoord"); !overruling.is_null()) set = overruling;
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
  return image_of(texture);
}

void Materials::add_textures(MadeMaterial& made, Value json, Value extras, std::int64_t index) {
  Material& material = importer_.scene().materials[made.index];
  const Shading shading = shading_of(json);
  if (shading.texture.is_object()) {
    made.texture_moves = moving_textures_.contains(index) || flag_of(member(extras, extra::kMovingTexture));
    MaterialMap map;
    std::optional<ImageJob> job = use_texture(shading.texture, made, map);
    material.wrap_u = map.wrap_u;
    material.wrap_v = map.wrap_v;
    material.nearest = map.nearest;
    material.min_filter = map.min_filter;
    const bool is_likely_placeholder = is_edited() && job && without_copy_number(job->name) == kPlaceholderName;
    if (material.texture.empty() && job && !is_likely_placeholder) material.texture = job->name;
    if (material.texture.empty()) material.texture = material.name.empty() ? "unnamed" : material.name;
    if (is_likely_placeholder) {
      // It was missing before the edit, and only `extras` could say whether that matters.
      material.texture_optional = material.texture_optional || extras.is_null();
      importer_.set_likely_placeholder(made.index, std::move(*job));
    } else {
      importer_.set_texture(made.index, std::move(job));
    }
    // Another program numbers its textures anew, and keeps `extras` as they were.
    for (const Value frame : items(file_.is_paddocks() ? member(extras, extra::kFrames) : Value())) {
      file_.count_elements(kElementsPerFrame);
      importer_.add_frame(made.index, image_of(file_.at("textures", index_of(frame), "texture").take_whole()));
    }
  }
  const std::array references{shading.metal_and_roughness_map, member(json, "normalTexture"),
                              member(json, "occlusionTexture"), member(json, "emissiveTexture")};
  // An old game's material comes back as it went, and needs nothing new of a pack.
  const bool emits_its_texture = material.emissive == vec3(0) || references[3].json() == shading.texture.json();
  const bool is_matt = material.pbr == PbrParameters() && emits_its_texture &&
                       std::all_of(references.begin(), references.end() - 1, std::mem_fn(&Value::is_null));
  if (!material.pbr || is_matt) {
    material.pbr.reset();
    for (const Value reference : references) reference.take_whole();
    return;
  }
  for (std::size_t kind = 0; kind < kMapKinds; ++kind) {
    if (!references[kind].is_object()) continue;
    if (std::optional<ImageJob> job = use_texture(references[kind], made, material.pbr->maps[kind])) {
      importer_.set_map(made.index, static_cast<MapKind>(kind), std::move(*job));
    } else {
      importer_.warnings().add("maps that are not found are left out", material.name);
    }
  }
}

}  // namespace paddock::gltf
