#include "paddock/games/kartrider/edited_settings.h"

#include <algorithm>

#include "paddock/compare/gameplay.h"
#include "paddock/games/kartrider/edited_course.h"

namespace paddock::kartrider {
namespace {

template <class T>
bool differs_in(std::optional<T> Scene::*member, const Scene& before, const Scene& after) {
  Scene a, b;
  a.*member = before.*member;
  b.*member = after.*member;
  Differences differences;
  compare_gameplay(a, b, differences);
  return std::ranges::any_of(differences, [](const Difference& difference) { return difference.property != "texels"; });
}

/// Its distances are fractions of the far plane. A mode of 0 means none.
void put_fog(const std::optional<Fog>& fog, XmlElement& settings) {
  const double far_plane = far_plane_of(settings);
  XmlElement& xml = child_named(settings, "fog");
  put_attribute(xml, "mode", std::to_string(fog ? fog->mode : 0));
  if (!fog) return;
  for (int part = 0; part < 3; ++part)
    put_attribute(xml, std::string(1, "rgb"[part]), std::to_string(std::lround(fog->color[part] * 255)));
  put_attribute(xml, "start", fmt::format("{:.9g}", fog->start / far_plane));
  put_attribute(xml, "end", fmt::format("{:.9g}", fog->end / far_plane));
  put_attribute(xml, "density", number_text(fog->density * far_plane));
}

/// The fog is also among the attributes, which follow it.
void write_fog(const TrackEdit& edit, XmlElement& settings) {
  Scene& scene = edit.wanted();
  constexpr int kLinear = 3;
  if (scene.fog && scene.fog->mode == 0 && scene.fog->end > scene.fog->start) scene.fog->mode = kLinear;
  Scene by_attributes;
  if (settings.child("fog")) by_attributes.fog = read_fog(settings);
  if (!differs_in(&Scene::fog, by_attributes, scene)) return;
  const XmlElement* old = edit.built.settings ? edit.built.settings->xml : nullptr;
  const XmlElement* old_fog = old ? old->child("fog") : nullptr;
  const bool is_untouched =
      scene.provenance.exported_fingerprints.empty() || edit.was_exported(fingerprint_of(scene.fog));
  const bool is_as_before = !differs_in(&Scene::fog, edit.original.scene(), scene);
  if (is_as_before && old_fog && far_plane_of(*old) == far_plane_of(settings)) {
    if (is_untouched) edit.loss("fog").note("", "its attributes only follow it; edit the settings under \"paddock\"");
    child_named(settings, "fog") = *old_fog;
  } else {
    put_fog(scene.fog, settings);
  }
  std::erase_if(scene.attributes, [](const auto& pair) { return pair.first.starts_with("fog."); });
  for (const auto& [name, value] : settings.child("fog")->attributes)
    scene.attributes.emplace_back("fog." + name, value);
}

void replace_or_add(TrackObjects& objects, const one_s::TrackObject* old, const one_s::TrackObject& object) {
  const auto place = std::ranges::find(objects, old);
  (place == objects.end() ? objects.emplace_back() : *place) = &object;
}

void write_minimap(const TrackEdit& edit, TrackObjects& objects) {
  const std::optional<Minimap>& minimap = edit.wanted().minimap;
  // A track must have one, so it is never taken away.
  if (!minimap || !differs_in(&Scene::minimap, edit.original.scene(), edit.wanted())) return;
  const one_s::TrackObject* old = edit.built.minimap;
  replace_or_add(objects, old,
                 edit.document.add(with_frame(old ? *old : one_s::TrackObject{{one_s::Class::ToMinimap}}, *minimap)));
}

}  // namespace

void write_settings(const TrackEdit& edit, TrackObjects& objects) {
  const one_s::TrackObject* old = edit.built.settings;
  const XmlElement* attributed = with_attributes(old ? old->xml : nullptr, edit.wanted().attributes, edit.document);
  XmlElement settings = attributed ? *attributed : XmlElement{"property"};
  write_fog(edit, settings);
  if (std::optional<one_s::TrackObject> road = write_course(edit, settings)) {
    const auto is_earlier_one = [&](const one_s::TrackObject* object) {
      return object->type == road->type && object->name == road->name;
    };
    std::erase_if(objects, is_earlier_one);
    objects.push_back(&edit.document.add(std::move(*road)));
  }
  if (old ? settings != *old->xml : !settings.children.empty()) {
    replace_or_add(
        objects, old,
        edit.document.add(one_s::TrackObject{{one_s::Class::TrackObject}, "track", &edit.document.add(settings)}));
  }
  write_minimap(edit, objects);
}

}  // namespace paddock::kartrider
