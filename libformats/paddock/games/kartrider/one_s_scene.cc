#include "paddock/games/kartrider/one_s_scene.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/companions.h"
#include "paddock/games/kartrider/kart.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/one_s_animation.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/games/kartrider/one_s_meshes.h"
#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

bool is_finite_placement(const one_s::Placement& place) {
  return is_finite(place.basis[0]) && is_finite(place.basis[1]) && is_finite(place.basis[2]) &&
         is_finite(place.position) && is_finite(place.scale);
}

/// The attributes of each child of a `property` element, as "child.attribute".
Attributes flatten(const XmlElement* xml) {
  Attributes attributes;
  if (!xml) return attributes;
  for (const XmlElement& child : xml->children) {
    for (const auto& [name, value] : child.attributes) attributes.emplace_back(child.name + "." + name, value);
  }
  return attributes;
}

float number_or(const XmlElement& element, std::string_view name, float fallback) {
  const double value = parse_number(element.attribute(name)).value_or(fallback);
  return std::abs(value) <= limits::kCoordinate ? static_cast<float>(value) : fallback;
}

/// Its distances are fractions of the camera's `far`. Nothing for a mode that means no fog.
std::optional<Fog> read_fog(const XmlElement& xml, const XmlElement* camera) {
  constexpr float kUsualFar = 300;
  const float stated_far = camera ? number_or(*camera, "far", 0) : 0;
  const float far_plane = stated_far >= 1 ? stated_far : kUsualFar;
  const float mode = number_or(xml, "mode", 0);
  if (mode != 1 && mode != 2 && mode != 3) return std::nullopt;
  const vec3 color(number_or(xml, "r", 255), number_or(xml, "g", 255), number_or(xml, "b", 255));
  return Fog{saturate(color / 255.0F), static_cast<int>(mode), number_or(xml, "start", 0.5F) * far_plane,
             number_or(xml, "end", 1) * far_plane, number_or(xml, "density", 1) / far_plane};
}

SceneKind kind_of(one_s::Class root, const File& file) {
  if (same_ignoring_case(file.name(), "skydome.1s")) return SceneKind::sky;
  if (root == one_s::Class::TrackContainer) return SceneKind::track;
  if (root == one_s::Class::ReKart || is_in_kart_folder(file)) return SceneKind::vehicle;
  return root == one_s::Class::ReCharacter || root == one_s::Class::RePet2 ? SceneKind::character : SceneKind::model;
}

/// What a node hands down to its children.
struct Inherited {
  Index parent = kNoIndex;
  one_s::Properties properties;
  std::size_t depth = 0;
  bool hidden = false;
  bool mirrored = false;
  bool movable = false;   ///< Part of a movable object, where `road` means nothing.
  bool obstacle = false;  ///< That object is an obstacle.
  bool parent_has_ob = false;
  bool parent_has_inv = false;  ///< Its meshes stand in for collision, and are not drawn.
};

class SceneBuilder {
 public:
  explicit SceneBuilder(Importer& importer) : importer_(importer), scene_(importer.scene()), meshes_(importer) {}

  void add_tree(const one_s::Node& node, Inherited from) {
    check_limits(from.depth);
    built.visits.emplace_back();
    if (!is_finite_placement(node.placement)) {
      return scene_.warnings.add("dropped nodes whose transform is not finite, with all below them", node.name);
    }
    from.properties.overrule_with(node.properties);
    from.hidden = from.hidden || !node.enabled;

    const MotionTarget target = add_transform(node, from.parent);
    for (Index i = target.outer; i <= target.inner; ++i) from.mirrored ^= mirrors(to_matrix(scene_.nodes[i].transform));
    const Index mesh = meshes_.mesh_for(node, from.properties, from.mirrored);
    built.visits.back() = {target.inner, from.properties};
    Node& added = scene_.nodes[target.inner];
    added.mesh = mesh;
    added.hidden = from.hidden || (from.parent_has_inv && mesh != kNoIndex);
    added.solid = from.movable ? from.obstacle && from.parent_has_ob : node.vertices && road_tag(from.properties);
    added.attributes = flatten(node.xml);
    for (const auto& [name, value] : added.attributes)
      text_bytes_ += sizeof(Attributes::value_type) + name.size() + value.size();
    add_behaviour(node, target);

    from.parent = target.inner;
    from.parent_has_ob = node.xml && node.xml->child("ob");
    from.parent_has_inv = node.xml && node.xml->child("inv");
    ++from.depth;
    for (const one_s::Node* child : node.children) add_tree(*child, from);
  }

  void add_track(const one_s::TrackContainer& track) {
    add_tree(*track.scene, {});
    for (const one_s::TrackObject* object : track.objects) {
      check_limits(0);
      add_track_object(*object);
    }
    add_settings(track);
  }

  BuiltScene built;

 private:
  void check_limits(std::size_t depth) {
    const auto refuse = [&](std::string_view what, std::size_t limit) {
      throw Error(importer_.file().label(),
                  fmt::format("with shared parts counted each time, it is past the limit of {} {}", limit, what));
    };
    if (++visits_ > limits::kNodes) refuse("nodes", limits::kNodes);
    if (depth > limits::kNesting) refuse("levels of nesting", limits::kNesting);
    if (keys_ > limits::kAnimationKeys) refuse("animation keys", limits::kAnimationKeys);
    if (text_bytes_ > limits::kDecodedBytes / 4) refuse("bytes of names and points", limits::kDecodedBytes / 4);
  }

  /// One node where the basis is a plain rotation, as it nearly always is; otherwise two.
  MotionTarget add_transform(const one_s::Node& node, Index parent) {
    text_bytes_ += node.name.size();
    const vec3 scale = scale_from_z_up(node.placement.scale);
    SplitBasis basis = split_basis(from_z_up(dmat3(node.placement.basis)));
    basis.outer.translation = from_z_up(node.placement.position);
    const bool only_turns = glm::distance(basis.outer.scale, vec3(1)) < 1e-4F;
    if (!basis.inner && (only_turns || !node.motion)) {
      basis.outer.scale *= scale;
      const Index index = append(scene_.nodes, Node{node.name, parent, basis.outer});
      return {index, index};
    }
    const Index outer = append(scene_.nodes, Node{node.name, parent, basis.outer});
    const Transform inner{.rotation = basis.inner.value_or(quat(1, 0, 0, 0)), .scale = scale};
    return {outer, append(scene_.nodes, Node{node.name, outer, inner})};
  }

  void add_behaviour(const one_s::Node& node, MotionTarget target) {
    const std::string name = node.name.empty() ? "(unnamed)" : node.name;
    if (node.motion) keys_ += add_motion(scene_, *node.motion, target, name);
    if (node.visibility) scene_.warnings.add(Omission::animated_visibility, name);
    if (node.path) scene_.warnings.add(Omission::motion_along_a_path, name);
    if (node.lens_animated) scene_.warnings.add(Omission::animated_lens, name);
    if (node.type == one_s::Class::ReBillboard) {
      scene_.nodes[target.inner].attributes.emplace_back("billboard", "true");
      scene_.warnings.add(Omission::billboard, name);
    }
    if (node.type == one_s::Class::ReCamera && node.field_of_view > 0.01F && node.field_of_view < 179) {
      const float near_plane = node.near_plane > 0 && is_finite(node.near_plane) ? node.near_plane : 0.1F;
      const float far_plane = node.far_plane > near_plane && is_finite(node.far_plane) ? node.far_plane : 0;
      scene_.cameras.push_back({target.inner, glm::radians(node.field_of_view), near_plane, far_plane});
    }
    if (const one_s::FogProperty* fog = node.fog;
        fog && fog->selector != 0 && !scene_.fog && is_finite(vec3(fog->start, fog->end, fog->density))) {
      scene_.fog = Fog{vec3(fog->color[0], fog->color[1], fog->color[2]) / 255.0F,
                       static_cast<int>(std::min(fog->mode, 3U)), fog->start, fog->end, fog->density};
    }
  }

  void add_marker(const one_s::TrackObject& object, std::string kind, const one_s::Placement& place) {
    if (!is_finite_placement(place)) return scene_.warnings.add("dropped markers that are not finite", object.name);
    // Like a kart, a marker faces -Y.
    Marker marker{object.name,
                  std::move(kind),
                  {from_z_up(place.position), normalize_or(from_z_up(-place.basis[1]), {0, 0, 1}),
                   normalize_or(from_z_up(place.basis[2]), kUp)},
                  flatten(object.xml)};
    if (object.type >= one_s::Class::ToItemCube && object.type <= one_s::Class::ToMovableObject) {
      marker.attributes.emplace_back("ordinal", std::to_string(object.ordinal));
    }
    text_bytes_ += object.name.size();
    for (const auto& [name, value] : marker.attributes)
      text_bytes_ += sizeof(Attributes::value_type) + name.size() + value.size();
    scene_.markers.push_back(std::move(marker));
    built.markers.push_back(&object);
  }

  void add_track_object(const one_s::TrackObject& object) {
    switch (object.type) {
      case one_s::Class::ToDummy:
        return add_marker(object, "dummy", object.placement);
      case one_s::Class::ToItemCube:
        return add_marker(object, "item_box", object.placement);
      case one_s::Class::ToLucci:
        return add_marker(object, "coin", object.placement);
      case one_s::Class::ToBlackPlane:
        return add_marker(object, "occluder", {.position = (object.points[0] + object.points[2]) / 2.0F});
      case one_s::Class::ToMovableObject:
        return add_movable(object);
      case one_s::Class::ToMesh:
      case one_s::Class::ToEventMesh:
        return add_volume(object);
      case one_s::Class::ToMinimap:
        return add_minimap(object);
      default:
        return;
    }
  }

  void add_movable(const one_s::TrackObject& object) {
    const std::string type = attribute_or_empty(flatten(object.xml), "object.type");
    add_marker(object, same_ignoring_case(type, "itemCube") ? "item_box" : "movable", object.placement);
    // The model's root already holds the placement.
    const Index group = append(scene_.nodes, Node{.name = object.name, .attributes = {{"movable", type}}});
    add_tree(*object.model, {.parent = group, .movable = true, .obstacle = same_ignoring_case(type, "obstacle")});
  }

  void add_volume(const one_s::TrackObject& object) {
    text_bytes_ += object.event.size() + object.name.size() + 4 * object.indices.size() + 12 * object.points.size();
    Primitive primitive;
    for (const vec3 point : object.points) primitive.positions.push_back(from_z_up(point));
    for (std::size_t i = 0; i + 2 < object.indices.size(); i += 3) {
      primitive.faces.push_back({object.indices[i], object.indices[i + 1], object.indices[i + 2]});
    }
    repair(primitive, object.name, scene_.warnings);
    if (primitive.faces.empty()) return;
    primitive.material = append(scene_.materials, Material{.absent = true});
    Node node{.name = object.name, .mesh = append(scene_.meshes, Mesh{object.name, {primitive}}), .hidden = true};
    if (object.type == one_s::Class::ToEventMesh) {
      node.role = Role::trigger;
      node.attributes = {{"event", object.event}};
    }
    scene_.nodes.push_back(std::move(node));
  }

  void add_minimap(const one_s::TrackObject& object) {
    if (scene_.minimap || !is_finite(vec3(object.map_centre, object.map_scale))) return;
    scene_.minimap =
        Minimap{{object.map_centre.x, 0 - object.map_centre.y}, object.map_scale, object.map_width, object.map_height};
    if (const File* image = importer_.find("minimap")) importer_.set_minimap_image(Importer::image_job(*image));
  }

  /// The course, fog and camera, from the first `track` object whose roads all exist.
  void add_settings(const one_s::TrackContainer& track) {
    constexpr int kMostAttempts = 16;
    const bool reversed = is_reversed(importer_.file());

    std::string problem;
    int attempts = 0;
    for (const one_s::TrackObject* object : track.objects) {
      if (object->type != one_s::Class::TrackObject || object->name != "track" || !object->xml) continue;
      if (const XmlElement* xml = object->xml->child("courseReverse"); xml && reversed)
        scene_.course = build_course(track, *xml, /*turn_round=*/false, problem);
      if (const XmlElement* xml = object->xml->child("course"); xml && !scene_.course)
        scene_.course = build_course(track, *xml, reversed, problem);
      if (!built.settings || scene_.course) built.settings = object;
      if (scene_.course || ++attempts == kMostAttempts) break;
    }
    if (scene_.course) {
      scene_.course->laps = read_laps(importer_);
    } else if (!problem.empty()) {
      scene_.warnings.add("the course is left out, because " + problem);
    }
    if (!built.settings) return;
    const XmlElement* settings = built.settings->xml;
    if (const XmlElement* fog = settings->child("fog")) scene_.fog = read_fog(*fog, settings->child("camera"));
    scene_.attributes = flatten(settings);
  }

  Importer& importer_;
  Scene& scene_;
  OneSMeshes meshes_;
  std::size_t visits_ = 0;
  std::size_t keys_ = 0;
  std::size_t text_bytes_ = 0;
};

}  // namespace

BuiltScene build_scene(Importer& importer, const one_s::Document& document) {
  importer.scene().rule_set = kRules;
  importer.scene().to_source = to_z_up_matrix();
  SceneBuilder builder(importer);
  const one_s::Class root = document.root->type;
  importer.scene().kind = kind_of(root, importer.file());
  if (root == one_s::Class::TrackContainer) {
    builder.add_track(static_cast<const one_s::TrackContainer&>(*document.root));
  } else if (is_node(root)) {
    builder.add_tree(static_cast<const one_s::Node&>(*document.root), {});
  } else {
    throw FormatError(importer.file().label(), 0, fmt::format("it holds a {}, not a scene", name_of(root)));
  }
  if (importer.scene().kind == SceneKind::vehicle) make_kart(importer);
  return std::move(builder.built);
}

void import_one_s(Importer& importer) {
  build_scene(importer, one_s::read(importer.file().read(), importer.file().label()));
}

}  // namespace paddock::kartrider
