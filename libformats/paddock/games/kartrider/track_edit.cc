#include "paddock/games/kartrider/track_edit.h"

#include <algorithm>

#include <utility>
#include "paddock/base/error.h"
#include "paddock/games/kartrider/client.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {

vec3 to_z_up(vec3 v) { return {v.x, 0 - v.z, v.y}; }

Bounds box_to_z_up(const Bounds& bounds) {
  const vec3 a = to_z_up(bounds.min), b = to_z_up(bounds.max);
  return bounds.empty() ? bounds : Bounds{glm::min(a, b), glm::max(a, b)};
}

void drop_editors_data(const TrackEdit& edit) {
  Scene& scene = edit.wanted();
  const auto drop = [&](Extras& extras, const std::string& name) {
    if (!std::exchange(extras, {}).empty())
      edit.result.warnings.add("the game's files have no place for the custom properties of", name);
  };
  for (Node& node : scene.nodes) drop(node.extras, node.name);
  for (Marker& marker : scene.markers) drop(marker.extras, marker.name);
  for (Material& material : scene.materials) {
    drop(material.extras, material.name);
    material.min_filter = MinFilter::usual;
  }
  for (Mesh& mesh : scene.meshes) {
    drop(mesh.extras, mesh.name);
    for (Primitive& primitive : mesh.primitives) primitive.tangents.clear();
  }
  drop(scene.extras, "the scene");
  scene.credits.clear();
}

one_s::Placement placement_of(const Transform& transform) {
  // The basis is a pure rotation, as keys of rotation replace all of it.
  one_s::Placement place = placement_of(to_matrix({transform.translation, transform.rotation}));
  place.scale = scale_from_z_up(transform.scale);
  return place;
}

one_s::Placement placement_of(const dmat4& matrix) {
  const dmat4 stored = to_z_up_matrix() * matrix * glm::transpose(to_z_up_matrix());
  for (int column = 0; column < 4; ++column) {
    if (!is_finite(vec4(stored[column]))) throw Error("an object hangs from a parent that is scaled to nothing");
  }
  return {mat3(stored), stored[3]};
}

dmat4 scene_matrix(const one_s::Placement& place) {
  dmat4 matrix(place.basis);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= double{place.scale[axis]};
  matrix[3] = {place.position, 1};
  return glm::transpose(to_z_up_matrix()) * matrix * to_z_up_matrix();
}

one_s::TrackObject with_frame(one_s::TrackObject object, const Minimap& frame) {
  object.map_centre = {frame.centre.x, 0 - frame.centre.y};
  object.map_scale = frame.scale;
  object.map_width = frame.width;
  object.map_height = frame.height;
  return object;
}

const File* exported_file(const Folder& root, const Scene& scene) {
  static const std::map<std::string, std::string> kNames{
      {"", "track.1s"}, {".reverse", "track_rvs.1s"}, {".sky", "skydome.1s"}};
  const std::string& id = scene.provenance.exported_id;
  const std::string last = id.substr(id.rfind('/') + 1), code = last.substr(0, last.find('.')),
                    variant = last.substr(code.size());
  const bool is_kart = id.find("karts/") != std::string::npos;
  const Folder* folder = code.empty() ? nullptr : find_member(root, is_kart ? "kart" : "track", code);
  return folder && kNames.contains(variant) ? folder->find_file(is_kart ? "model.1s" : kNames.at(variant)) : nullptr;
}

XmlElement& child_named(XmlElement& parent, std::string_view name) {
  const auto found = std::ranges::find_if(parent.children, [&](const XmlElement& child) { return child.is(name); });
  return found != parent.children.end() ? *found : parent.children.emplace_back(XmlElement{std::string(name)});
}

void put_attribute(XmlElement& element, std::string_view name, std::string value) {
  const auto found = std::ranges::find(element.attributes, name, &Attributes::value_type::first);
  (found != element.attributes.end() ? *found : element.attributes.emplace_back(name, "")).second = std::move(value);
}

const XmlElement* with_attributes(const XmlElement* xml, const Attributes& attributes, one_s::Document& document) {
  Attributes wanted = attributes;
  std::erase_if(wanted, [](const auto& pair) { return pair.first.find('.') == std::string::npos; });
  Differences differences;
  Subject(differences, "").compare_attributes(flatten(xml), wanted);
  if (differences.empty()) return xml;

  XmlElement& changed = document.add(xml ? *xml : XmlElement{"property"});
  for (const Difference& difference : differences) {
    const std::size_t dot = difference.property.find('.');
    const std::string tag = difference.property.substr(0, dot), name = difference.property.substr(dot + 1);
    if (const std::string* value = find_attribute(wanted, difference.property)) {
      put_attribute(child_named(changed, tag), name, *value);
      continue;
    }
    for (XmlElement& child : changed.children)
      std::erase_if(child.attributes, [&](const auto& pair) { return child.name == tag && pair.first == name; });
  }
  return &changed;
}

}  // namespace paddock::kartrider
