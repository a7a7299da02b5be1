#include "paddock/census/scene_json.h"
#include "paddock/gltf/gltf_materials.h"
#include "paddock/scene/fingerprints.h"

namespace paddock {
namespace {

Json units_json(const Scene& scene) {
  Json axes = Json::array();
  Json matrix = Json::array();
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 4; ++row) matrix.push_back(tidy(static_cast<float>(scene.to_source[column][row])));
    if (column < 3) axes.push_back(json_of(vec3(glm::normalize(scene.to_source[column]))));
  }
  return {{"unit", tidy(scene.unit)}, {"source_axes", axes}, {"to_source", matrix}};
}

/// By these, `repack` tells what has been edited from what has changed in the game since. An export of an export
/// passes them on.
Json exported_json(const GltfBuilder& gltf, const Scene& scene) {
  constexpr std::size_t kFingerprintsInAName = 5;
  Provenance known = scene.provenance;
  if (known.exported_fingerprints.empty()) {
    known.exported_fingerprints = fingerprints_in(scene);
    known.exported_laps = scene.course ? scene.course->laps : std::nullopt;
    for (const auto& image : gltf.images) known.exported_fingerprints.insert(image->fingerprint);
  }
  Json exported{{"laps", known.exported_laps.value_or(0)}};
  std::size_t count = 0;
  for (const std::uint32_t fingerprint : known.exported_fingerprints) {
    Json& digits = exported[fmt::format("p{}", count++ / kFingerprintsInAName)];
    digits = fmt::format("{}{:08x}", digits.is_null() ? "" : digits.get<std::string>(), fingerprint);
  }
  return exported;
}

/// A node for each value, named like "fog.start [400]".
void add_named_settings(GltfBuilder& gltf, int parent, const std::string& key, const Json& value) {
  if (value.is_object()) {
    for (const auto& [name, member] : value.items())
      add_named_settings(gltf, parent, fmt::format("{}.{}", key, name), member);
    return;
  }
  const std::string name = gltf::setting_name(key, json_line(value.is_array() ? value : Json::array({value})));
  if (name.size() <= kLongestEditableName)
    gltf.add_node(name, parent, {{extra::kRole, node_role::kSetting}, {extra::kExported, value}});
}

}  // namespace

void add_settings(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form) {
  const Scene& scene = classified.scene;
  Json settings{{"id", scene.id},
                {"rules", classified.classification.rule_set},
                {"game", game_of(scene)},
                {"kind", kSceneKindNames.at(static_cast<std::size_t>(scene.kind))},
                {"slope_limit", slope_limit_of(classified)}};
  settings.update(json_of(scene.menu));
  settings.update(units_json(scene));
  settings.update(gameplay_json(scene));
  if (scene.minimap && scene.minimap->image) settings["minimap"]["image"] = gltf.image(scene.minimap->image);
  for (const Json& animation : gltf.animations) {
    if (animation["extras"][extra::kLoop] == true) settings["looping_animations"].push_back(animation["name"]);
    if (animation["extras"][extra::kClip] == false) settings["ambient_animations"].push_back(animation["name"]);
  }
  Json of_node = settings;
  of_node[extra::kGroup] = gltf::kSettingsGroup;
  const int node = gltf.add_node(gltf::kSettingsName, kRootOfMainScene, of_node);
  for (const char* key : {"id", "title", "mode", "difficulty", "game", "rules", "kind", "slope_limit", "unit",
                          "source_axes", "fog", "minimap", "kart"}) {
    if (form == CollisionForm::editable && settings.contains(key)) add_named_settings(gltf, node, key, settings[key]);
  }
  if (form == CollisionForm::editable) add_named_settings(gltf, node, "exported", exported_json(gltf, scene));
  settings["has_every_face"] = form != CollisionForm::none;
  settings["undrawn"] = gltf.undrawn;
  settings[extra::kUndrawnMaterials] = gltf.undrawn_materials;
  gltf.model.scenes[0].extras = to_value(with_foreign(std::move(settings), scene.extras, extra::Holder::scene));
}

}  // namespace paddock
