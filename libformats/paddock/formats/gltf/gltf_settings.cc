#include "paddock/formats/gltf/gltf_settings.h"

#include <algorithm>
#include <map>
#include <set>

namespace paddock::gltf {
namespace {

/// An export has each setting three times: in the scene's `extras`, in those of the node `paddock`, and as a name.
/// `exported` is what all three said, if the file still knows, and whichever has been changed since counts.
void add_named_setting(Json& settings, Value of_scene, std::string_view name, const Json& exported) {
  constexpr std::size_t kDeepest = 3;
  const std::optional<NamedSetting> setting = split_setting_name(name);
  if (!setting) return;
  const Json values = Json::parse(setting->values, nullptr, false);
  const std::vector<std::string> keys = split(setting->key, '.');
  if (!values.is_array() || values.empty() || keys.size() > kDeepest) return;
  Json* place = &settings;
  Value in_scene = of_scene;
  for (const std::string& key : keys) {
    if (!place->is_object()) *place = Json::object();
    place = &(*place)[key];
    in_scene = member(in_scene, key);
  }
  const Json& named = values.size() == 1 ? values[0] : values;
  if (named != exported || place->is_null()) {
    *place = named;
  } else if (*place == exported && !in_scene.is_null()) {
    *place = in_scene.json();
  }
}

void apply_units(Value settings, Scene& scene) {
  if (const float unit = number_of(member(settings, "unit")); unit >= 1e-9F) scene.unit = unit;
  const Value axes = member(settings, "source_axes");
  for (int column = 0; column < 3 && items(axes).size() == 3; ++column)
    scene.to_source[column] = glm::dvec4(vector_of(item(axes, column)), 0) / double{scene.unit};
}

void apply_joints(Value joints, Scene& scene) {
  std::map<std::string, Index> bodies;
  for (const Body& body : scene.bodies) bodies.emplace(scene.nodes[body.node].name, body.node);
  for (const Value json : items(joints)) {
    const auto first = bodies.find(text_of(member(json, "body1"))),
               second = bodies.find(text_of(member(json, "body2")));
    if (first == bodies.end() || second == bodies.end()) continue;
    const auto limit = [&](const char* end) {
      const Value degrees = member(member(json, "limits_degrees"), end);
      return degrees.is_number() ? std::optional(number_of(degrees)) : std::nullopt;
    };
    scene.joints.push_back({text_of(member(json, "name")),
                            text_of(member(json, "kind")) == "hinge" ? JointKind::hinge : JointKind::ball,
                            first->second, second->second, vector_of(member(json, "anchor")),
                            normalize_or(vector_of(member(json, "axis")), {1, 0, 0}), limit("min"), limit("max")});
  }
}

}  // namespace

Json find_settings(GltfFile& file, std::span<const Object> objects) {
  const Value of_scene =
      file.extras_of(file.raw("scenes", std::max(file.model().defaultScene, 0)), extra::Holder::scene).own;
  Json settings = of_scene.json();
  std::set<Index> merged;
  for (const Object& object : objects) {
    if (object.purpose == Purpose::settings && merged.insert(object.node).second) {
      if (!settings.is_object()) settings = Json::object();
      if (object.extras.is_object()) settings.update(object.extras.json());
    }
    if (object.purpose == Purpose::setting && merged.insert(object.node).second)
      add_named_setting(settings, of_scene, object.name.base, member(object.extras, extra::kExported).json());
  }
  return settings;
}

Extras credits_of(GltfFile& file) {
  Json credits = Json::object();
  for (const char* key : {"copyright", "extras"}) {
    const Json& given = member(member(file.root(), "asset"), key).take_whole().json();
    if (!given.empty() && (given.is_string() || key == std::string_view("extras"))) credits[key] = given;
  }
  return credits.empty() ? Extras() : credits.dump();
}

MenuEntry menu_in(Value settings) {
  const Value difficulty = member(settings, "difficulty");
  return {text_of(member(settings, "title")), text_of(member(settings, "theme")), text_of(member(settings, "mode")),
          difficulty.is_number() ? as_difficulty(difficulty.json().get<double>()) : std::nullopt};
}

void apply_settings(Value settings, GltfFile& file, Importer& importer) {
  Scene& scene = importer.scene();
  apply_units(settings, scene);
  scene.menu = menu_in(settings);
  scene.attributes = attributes_of(member(settings, "attributes"));
  scene.game = text_of(member(settings, "game"));
  scene.classified_by = text_of(member(settings, "rules"));
  if (const Value limit = member(settings, "slope_limit"); limit.is_number())
    scene.slope_limit = limit.json().get<double>();
  if (const Value fog = member(settings, "fog"); fog.is_object()) {
    scene.fog = Fog{saturate(vector_of(member(fog, "color"), vec3(1))),
                    static_cast<int>(std::clamp(number_of(member(fog, "mode")), 0.0F, 3.0F)),
                    number_of(member(fog, "start")), number_of(member(fog, "end")), number_of(member(fog, "density"))};
  }
  if (const Value map = member(settings, "minimap"); map.is_object()) {
    const auto side = [&](const char* key) { return std::min<Index>(index_of(member(map, key)), limits::kImageSide); };
    scene.minimap = Minimap{{number_of(member(map, "centre_x")), number_of(member(map, "centre_z"))},
                            number_of(member(map, "scale"), 1),
                            side("width"),
                            side("height")};
    // Another program would have numbered the images anew.
    const Index image = file.is_paddocks() ? index_of(member(map, "image")) : kNoIndex;
    if (std::optional<ImageJob> job = image == kNoIndex ? std::nullopt : file.image_job(image))
      importer.set_minimap_image(std::move(*job));
  }
  if (const Value kart = member(settings, "kart"); kart.is_object())
    scene.kart = Kart{number_of(member(kart, "half_width")), number_of(member(kart, "half_length")),
                      attributes_of(member(kart, "parameters"))};
  apply_joints(member(settings, "joints"), scene);

  scene.kind =
      kind_named(text_of(member(settings, "kind"))).value_or(scene.kart ? SceneKind::vehicle : SceneKind::model);
  if (scene.course) scene.kind = SceneKind::track;
}

}  // namespace paddock::gltf
