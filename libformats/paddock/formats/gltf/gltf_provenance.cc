#include "paddock/formats/gltf/gltf_provenance.h"

#include <algorithm>
#include <charconv>

namespace paddock::gltf {
namespace {

/// Each setting "exported.p0", "exported.p1" and so on holds a few fingerprints, of eight hexadecimal digits each.
void read_exported(const Json& exported, Provenance& provenance) {
  constexpr std::size_t kDigits = 8;
  if (const Index laps = index_of(member(exported, "laps")); laps > 0 && laps <= INT16_MAX)
    provenance.exported_laps = static_cast<int>(laps);
  if (const Index places = index_of(member(exported, "places")); places != kNoIndex)
    provenance.exported_places = places;
  for (const Json& value : exported) {
    const std::string text = text_of(value);
    for (std::size_t at = 0; at + kDigits <= text.size(); at += kDigits) {
      std::uint32_t fingerprint = 0;
      std::from_chars(&text[at], &text[at] + kDigits, fingerprint, 16);
      provenance.exported_pictures.insert(fingerprint);
    }
  }
}

}  // namespace

void read_provenance(const GltfFile& file, std::span<const Object> objects, const Json& settings, Scene& scene) {
  const auto any_object = [&](const auto& test) { return std::ranges::any_of(objects, test); };
  const auto has_extra = [&](const char* key) {
    return any_object([key](const Object& object) { return !member(*object.extras, key).is_null(); });
  };
  const bool is_editable =
      has_extra("editable") || any_object([](const Object& object) { return object.purpose == Purpose::setting; });
  const Json& has_every_face = member(settings, "has_every_face");
  const Json& exported = member(settings, "exported");

  Provenance& provenance = scene.provenance;
  provenance.from_editor = !file.is_paddocks();
  provenance.lacks_attributes = !has_extra("source_name");
  provenance.lacks_settings = member(settings, "unit").is_null();
  provenance.lacks_switches = !has_extra("switched") && (is_editable || provenance.from_editor);
  provenance.lacks_collision =
      (!has_every_face.is_null() && !flag_of(has_every_face)) ||
      any_object([](const Object& object) { return object.purpose == Purpose::collision && object.mesh < 0; });
  provenance.has_still_undrawn_faces = !is_editable && !provenance.lacks_settings;
  // The exports that have this setting give twins vertices of their own.
  provenance.may_lack_twin_faces = provenance.from_editor && !exported.is_object();
  provenance.has_scrambled_colors =
      text_of(member(member(file.json(), "asset"), "generator")).starts_with("Khronos glTF Blender I/O v3.4.");
  if (exported.is_object()) read_exported(exported, provenance);
}

}  // namespace paddock::gltf
