#include "paddock/games/kartrider/edited_surfaces.h"

#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/compare/pictures.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/statement.h"

namespace paddock::kartrider {
namespace {

/// The attribute of a `road` tag that gives a class. The numbers are those of docs/formats/kartrider-tracks.md's
/// examples.
std::optional<std::pair<std::string, std::string>> word_for(const std::string& material_class) {
  static const std::map<std::string, std::pair<std::string, std::string>> kWords{
      {"dirt", {"surface", "dirt"}},   {"ice", {"surface", "slip"}},    {"reset", {"surface", "리셋"}},
      {"boost", {"surface", "BS1.5"}}, {"jump", {"surface", "JM1.5"}},  {"slow", {"surface", "DF1.5"}},
      {"sand", {"sound", "모래바닥"}}, {"snow", {"sound", "눈바닥"}},   {"grass", {"sound", "수풀바닥"}},
      {"stone", {"sound", "돌바닥"}},  {"wood", {"sound", "나무다리"}}, {"metal", {"sound", "철바닥"}},
      {"water", {"sound", "물밟기"}}};
  const auto found = kWords.find(material_class);
  return found == kWords.end() ? std::nullopt : std::optional(found->second);
}

/// To the game these are all a solid face with no word.
bool is_plain(std::string_view material_class) {
  return material_class == "road" || material_class == "barrier" || material_class == kUnclassified ||
         material_class == kScenery;
}

/// What the faces of each material are.
struct MaterialUse {
  std::set<std::string> classes;
  bool has_solid = false, has_passable = false, has_drawn = false;
};

std::vector<MaterialUse> uses_of_materials(const Scene& scene, const Classification& classification) {
  std::vector<MaterialUse> uses(scene.materials.size());
  for (const FaceGroup& group : classification.groups) {
    MaterialUse& use = uses[primitive_of(scene, group).material];
    use.classes.insert(group.verdict.material_class);
    use.has_drawn = use.has_drawn || group.verdict.drawn;
    (is_solid(group.verdict) ? use.has_solid : use.has_passable) = true;
  }
  return uses;
}

/// Blender gives a material that only glows a black base, and its picture as the map of the emission.
void fold_emission(Material& material) {
  PbrParameters pbr = material.pbr.value_or(PbrParameters());
  MaterialMap& map = pbr.maps.at(static_cast<std::size_t>(MapKind::emission));
  if (map.image && material.texture.empty() && !map.uses_second_uvs) {
    material.texture = map.image->name;
    material.image = map.image;
    material.wrap_u = map.wrap_u;
    material.wrap_v = map.wrap_v;
  }
  if (map.image && image_difference(map.image.get(), material.image.get())) return;
  map = {};
  // White is no tint, and nothing can be added to it.
  const vec3 tint = vec3(material.color) == vec3(1) ? vec3(0) : vec3(material.color);
  material.color = {saturate(tint + material.emissive * pbr.emission_strength), material.color.a};
  material.emissive = vec3(0);
  material.pbr = pbr;
}

/// As opposed to a new material that an earlier repack has put into the game under its name.
bool was_exported_as(const Material& source, const Material& material, const Provenance& provenance) {
  return source.image && material.image && provenance.was_exported(material.image->fingerprint) &&
         without_copy_number(material.image->name) == without_copy_number(source.image->name);
}

bool has_same_words(const Material& a, const Material& b) {
  return std::ranges::all_of(std::array{"surface", "sound"}, [&](const char* word) {
    return attribute_or_empty(a.attributes, word) == attribute_or_empty(b.attributes, word);
  });
}

bool is_word(const std::pair<std::string, std::string>& attribute) {
  return attribute.first == "surface" || attribute.first == "sound";
}

/// A class overrules the words that an export has put beside it. But here it is the words that have been edited.
bool has_only_new_words(const Material& material, const std::string& material_class, const Material& source,
                        const MaterialUse& source_use) {
  return std::ranges::any_of(material.attributes, is_word) && !has_same_words(material, source) &&
         source_use.classes.contains(material_class);
}

/// Returns false if the game cannot say that class.
bool give_words(Material& material, const std::string& material_class) {
  std::erase_if(material.attributes, is_word);
  const auto word = word_for(material_class);
  if (word) material.attributes.push_back(*word);
  return word || is_plain(material_class);
}

}  // namespace

void restate_as_unlit(const TrackEdit& edit, const std::set<Index>& used) {
  std::vector<Material>& materials = edit.wanted().materials;
  const bool knows_unlit = std::ranges::any_of(materials, &Material::unlit);
  for (const Index index : used) {
    Material& material = materials[index];
    const Index source = edit.lineage.material_sources[index];
    const bool glows = material.emissive != vec3(0);
    if (glows) {
      fold_emission(material);
      edit.result.warnings.add("emission is written as the emissive colour, by which the game multiplies the texture",
                               material.name);
    }
    // Light on one of the game's own materials is an edit that cannot be written. A new one is lit by default.
    if (!material.unlit && knows_unlit && !glows && source != kNoIndex &&
        was_exported_as(edit.original.scene().materials[source], material, edit.wanted().provenance))
      continue;
    material.unlit = true;
    // Maps stay, and are then found to be lost.
    if (material.pbr) material.pbr = PbrParameters{.maps = material.pbr->maps};
  }
}

void restate_classes(const TrackEdit& edit, const std::set<Index>& used) {
  Scene& scene = edit.wanted();
  const RuleSet& rules = builtin_rules(kRules);
  const std::vector<MaterialUse> asked = uses_of_materials(scene, edit.result.expected.classification);
  const std::vector<MaterialUse> before =
      uses_of_materials(edit.original.scene(), edit.original.classified().classification);
  for (Material& material : scene.materials) {
    material.statement.material_class.clear();
    material.statement = without_defaults(material.statement);
  }
  const std::vector<MaterialUse> by_game = uses_of_materials(scene, classify(scene, rules));

  for (const Index index : used) {
    Material& material = scene.materials[index];
    const Index source = edit.lineage.material_sources[index];
    const MaterialUse source_use = source == kNoIndex ? MaterialUse() : before[source];
    // The game's rules have the last word on what is expected, so what they overrule must be told here.
    const Subject overruled = edit.loss("material", material.name);
    overruled.compare_flag("drawn", by_game[index].has_drawn, asked[index].has_drawn);
    overruled.compare_flag("solid", by_game[index].has_solid, asked[index].has_solid);
    // They are the attributes of the tag that makes it solid. A toon mesh has that tag to no effect, and keeps them.
    const auto is_of_the_tag = [&](const auto& pair) {
      return !(source_use.has_passable &&
               find_attribute(edit.original.scene().materials[source].attributes, pair.first));
    };
    if (!asked[index].has_solid) std::erase_if(material.attributes, is_of_the_tag);
    const auto is_unsaid = [&](const std::string& name) { return !by_game[index].classes.contains(name); };
    const auto unsaid = std::ranges::find_if(asked[index].classes, is_unsaid);
    if (unsaid == asked[index].classes.end()) continue;
    if (!asked[index].has_solid) {
      // Any other class only stays behind when something is made passable.
      if (*unsaid == "water" && !source_use.classes.contains(*unsaid)) {
        edit.loss("material", material.name)
            .note("class", "is water, but to the game what is not solid is only scenery");
      } else if (*unsaid != kScenery) {
        edit.result.warnings.add("to the game, what is not solid is only scenery", material.name);
      }
      continue;
    }
    if (source != kNoIndex && !edit.was_exported(fingerprint_of_words(material)) &&
        has_only_new_words(material, *unsaid, edit.original.scene().materials[source], source_use)) {
      edit.loss("material", material.name)
          .note("class",
                fmt::format("is {}, but its surface or sound says otherwise; remove one of those tags", *unsaid));
      std::erase_if(material.attributes, is_word);
      std::ranges::copy_if(edit.original.scene().materials[source].attributes, std::back_inserter(material.attributes),
                           is_word);
      continue;
    }
    if (!give_words(material, *unsaid))
      edit.loss("material", material.name).note("class", fmt::format("is {}, for which the game has no word", *unsaid));
  }
  scene.rule_set = kRules;
  edit.result.expected.classification = classify(scene, rules);
}

}  // namespace paddock::kartrider
