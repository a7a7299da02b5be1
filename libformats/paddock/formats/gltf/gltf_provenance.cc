#include "paddock/formats/gltf/gltf_provenance.h"

#include <algorithm>
#include <charconv>

namespace paddock::gltf {
namespace {

/// Each setting "exported.p0", "exported.p1" and so on holds a few fingerprints, of eight hexadecimal digits each.
void read_exported(Value exported, Provenance& provenance) {
  constexpr std::size_t kDigits = 8;
  if (const Index laps = index_of(member(exported, "laps")); laps > 0 && laps <= INT16_MAX)
    provenance.exported_laps = static_cast<int>(laps);
  for (const Json& value : exported.json()) {
    const std::string text = text_of(value);
    for (std::size_t at = 0; at + kDigits <= text.size(); at += kDigits) {
      std::uint32_t fingerprint = 0;
      std::from_chars(&text[at], &text[at] + kDigits, fingerprint, 16);
      provenance.exported_fingerprints.insert(fingerprint);
    }
  }
}

/// Nothing if the name of one of the settings can be understood.
std::optional<std::string> problem_with_setting(std::string_view name) {
  static const std::map<std::string, std::size_t, std::less<>> kNumbersIn{
      {"fog.color", 3},     {"fog.mode", 1},         {"fog.start", 1},        {"fog.end", 1},
      {"fog.density", 1},   {"minimap.centre_x", 1}, {"minimap.centre_z", 1}, {"minimap.scale", 1},
      {"minimap.width", 1}, {"minimap.height", 1},   {"minimap.image", 1},    {"unit", 1},
      {"slope_limit", 1},   {"difficulty", 1}};
  const std::optional<NamedSetting> setting = split_setting_name(name);
  const Json values = setting ? Json::parse(setting->values, nullptr, false) : Json();
  if (name.starts_with("title") && !(values.is_array() && values.size() == 1 && values[0].is_string()))
    return R"(takes its text in quotes, as in title ["Harbour Run"])";
  if (!values.is_array() || values.empty()) return "is not a name and a value in brackets, as \"fog.start [400]\" is";
  const auto known = kNumbersIn.find(setting->key);
  if (known == kNumbersIn.end())
    return name.starts_with("fog") || name.starts_with("minimap") ? std::optional("is not known") : std::nullopt;
  if (values.size() == known->second &&
      std::all_of(values.begin(), values.end(), [](const Json& value) { return value.is_number(); }))
    return std::nullopt;
  return fmt::format("takes {}, with a point before a fraction", count_of(known->second, "number"));
}

/// For each object, whether an animation moves it or something above it.
std::vector<bool> find_moving_objects(const GltfFile& file, std::span<const Object> objects) {
  std::set<Index> animated;
  for (const Value animation : items(peek(file.root(), "animations"))) {
    for (const Value channel : items(member(animation, "channels")))
      animated.insert(index_of(member(member(channel, "target"), "node")));
  }
  std::vector<bool> moves;
  moves.reserve(objects.size());
  for (const Object& object : objects)
    moves.push_back(animated.contains(object.node) || (object.parent != kNoIndex && moves[object.parent]));
  return moves;
}

void find_unread_edits(const GltfFile& file, std::span<const Object> objects, Scene& scene) {
  constexpr double kScaleRounding = 1e-3;
  const std::vector<bool> moves = find_moving_objects(file, objects);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    const std::string& name = file.model().nodes[object.node].name;
    const auto note = [&](const char* kind, const std::string& problem) {
      scene.provenance.unread_edits.push_back({kind, name, problem});
    };
    const auto is_scaled_along = [&](int axis) {
      return std::abs(glm::length(object.world[axis]) - 1) > kScaleRounding;
    };
    const Purpose purpose = object.purpose;
    const std::string* laps = purpose == Purpose::route ? find_attribute(object.name.tags, "laps") : nullptr;
    const std::optional<std::string> problem = purpose == Purpose::setting ? problem_with_setting(name) : std::nullopt;
    if (problem) {
      note("setting", *problem);
      scene.warnings.add("these settings are not understood", name);
    }
    if (laps && !(scene.course && scene.course->laps == parse_number(*laps)))
      note("setting", "is not a number of laps from 1 to 1,000");
    if (moves[i] && (purpose == Purpose::gate || purpose == Purpose::route_point || purpose == Purpose::grid))
      note("object", "is animated, but the course cannot move");
    if (purpose != Purpose::marker) continue;
    if (moves[i]) note("marker", "is animated, but a marker cannot move");
    if (std::ranges::any_of(std::array{0, 1, 2}, is_scaled_along))
      note("marker", "is scaled, but a marker has no size");
  }
}

}  // namespace

void read_provenance(const GltfFile& file, std::span<const Object> objects, Value settings, Scene& scene) {
  const auto any_object = [&](const auto& test) { return std::ranges::any_of(objects, test); };
  const auto has_extra = [&](const char* key) {
    return any_object([key](const Object& object) { return !member(object.extras, key).is_null(); });
  };
  const bool is_editable = has_extra(extra::kEditable) ||
                           any_object([](const Object& object) { return object.purpose == Purpose::setting; });
  const Value has_every_face = member(settings, "has_every_face");
  const Value exported = member(settings, "exported");

  Provenance& provenance = scene.provenance;
  provenance.exported_id = text_of(member(settings, "id"));
  provenance.from_editor = !file.is_paddocks();
  provenance.lacks_attributes = !has_extra(extra::kSourceName);
  provenance.lacks_settings = member(settings, "unit").is_null();
  provenance.lacks_switches = !has_extra(extra::kSwitched) && (is_editable || provenance.from_editor);
  provenance.lacks_collision =
      (!has_every_face.is_null() && !flag_of(has_every_face)) || any_object([](const Object& object) {
        return object.purpose == Purpose::collision && object.mesh < 0 && object.parts.empty();
      });
  provenance.has_still_undrawn_faces = !is_editable && !provenance.lacks_settings;
  // The exports that have this setting give twins vertices of their own.
  provenance.may_lack_twin_faces = provenance.from_editor && !exported.is_object();
  provenance.has_scrambled_colors =
      text_of(member(peek(file.root(), "asset"), "generator")).starts_with("Khronos glTF Blender I/O v3.4.");
  if (exported.is_object()) read_exported(exported, provenance);
  if (is_editable) find_unread_edits(file, objects, scene);
}

}  // namespace paddock::gltf
