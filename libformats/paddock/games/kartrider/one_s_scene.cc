#include "paddock/games/kartrider/one_s_scene.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/character.h"
#include "paddock/games/kartrider/companions.h"
#include "paddock/games/kartrider/kart.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/games/kartrider/sounds.h"
#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

float number_or(const XmlElement& element, std::string_view name, float fallback) {
  const double value = parse_number(element.attribute(name)).value_or(fallback);
  return std::abs(value) <= limits::kCoordinate ? static_cast<float>(value) : fallback;
}

/// Null if it holds no scene.
const one_s::Node* scene_root(const one_s::Object& root) {
  if (root.type == one_s::Class::TrackContainer) return static_cast<const one_s::TrackContainer&>(root).scene;
  return is_node(root.type) ? static_cast<const one_s::Node*>(&root) : nullptr;
}

SceneKind kind_of(one_s::Class root, const File& file) {
  if (same_ignoring_case(file.name(), "skydome.1s")) return SceneKind::sky;
  if (root == one_s::Class::TrackContainer) return SceneKind::track;
  if (root == one_s::Class::ReKart || is_in_kart_folder(file)) return SceneKind::vehicle;
  return root == one_s::Class::ReCharacter || root == one_s::Class::RePet2 ? SceneKind::character : SceneKind::model;
}

/// Adds a track's scene, and then the objects that lie outside it.
class TrackBuilder {
 public:
  TrackBuilder(Importer& importer, TreeBuilder& trees, BuiltScene& built)
      : importer_(importer), scene_(importer.scene()), trees_(trees), built_(built) {}

  void add_track(const one_s::TrackContainer& track, Animator& animator) {
    trees_.add_tree(*track.scene, {});
    for (const one_s::TrackObject* object : track.objects) {
      trees_.count(object->name.size() + object->event.size() + 4 * object->indices.size() + 12 * object->points.size(),
                   flatten(object->xml));
      add_track_object(*object);
    }
    add_settings(track);
    add_item_boxes(animator);
  }

 private:
  /// A track says only where they stand. Their model is the theme's.
  void add_item_boxes(Animator& animator) {
    const File* file = boxes_.empty() ? nullptr : importer_.find("item_box");
    one_s::Document model;
    if (file) importer_.read_companion([&] { model = one_s::read(file->read(), file->label()); });
    const one_s::Node* root = model.root ? scene_root(*model.root) : nullptr;
    if (!root) return;
    TreeBuilder trees(importer_, animator, "item_texture");
    for (Node& box : boxes_) {
      box.attributes = {{kModelOfAttribute, "item_box"}};
      trees.add_tree(*root, {.parent = append(scene_.nodes, std::move(box)), .movable = true});
    }
  }

  void add_marker(const one_s::TrackObject& object, std::string kind, const one_s::Placement& place) {
    if (!is_finite_placement(place)) return scene_.warnings.add("dropped markers that are not finite", object.name);
    Marker marker{object.name, std::move(kind), marker_pose(place), flatten(object.xml)};
    if (object.type >= one_s::Class::ToItemCube && object.type <= one_s::Class::ToMovableObject) {
      marker.attributes.emplace_back("ordinal", std::to_string(object.ordinal));
    }
    if (object.type == one_s::Class::ToItemCube)
      boxes_.push_back({object.name, kNoIndex, {marker.pose.position, facing(marker.pose)}});
    scene_.markers.push_back(std::move(marker));
    built_.markers.push_back(&object);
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
    const Index group = append(scene_.nodes, Node{.name = object.name, .attributes = {{kMovableAttribute, type}}});
    built_.movables[group] = &object;
    const std::size_t first = trees_.visits.size();
    trees_.add_tree(*object.model, {.parent = group, .movable = true, .obstacle = same_ignoring_case(type, "obstacle")},
                    &object.placement);
    // A box that moves may bring only its motion. It then rides on the last of its nodes.
    const auto has_mesh = [&](const Visit& visit) {
      return visit.node == kNoIndex || scene_.nodes[visit.node].mesh != kNoIndex;
    };
    if (same_ignoring_case(type, "itemCube") && std::ranges::none_of(std::span(trees_.visits).subspan(first), has_mesh))
      boxes_.push_back({object.name, trees_.visits.back().node});
  }

  void add_volume(const one_s::TrackObject& object) {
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
    built_.volumes[append(scene_.nodes, std::move(node))] = &object;
  }

  void add_minimap(const one_s::TrackObject& object) {
    if (scene_.minimap || !is_finite(vec3(object.map_centre, object.map_scale))) return;
    built_.minimap = &object;
    scene_.minimap =
        Minimap{{object.map_centre.x, 0 - object.map_centre.y}, object.map_scale, object.map_width, object.map_height};
    if (const File* image = importer_.find("minimap")) importer_.set_minimap_image(Importer::image_job(*image));
  }

  /// The course, fog and camera, from the first `track` object whose roads all exist.
  void add_settings(const one_s::TrackContainer& track) {
    constexpr int kMostAttempts = 16;
    const bool reversed = track_key(importer_).is_reversed;

    std::string problem;
    int attempts = 0;
    for (const one_s::TrackObject* object : track.objects) {
      if (object->type != one_s::Class::TrackObject || object->name != "track" || !object->xml) continue;
      if (const XmlElement* xml = object->xml->child("courseReverse"); xml && reversed)
        scene_.course = build_course(track, *xml, /*turn_round=*/false, problem);
      if (const XmlElement* xml = object->xml->child("course"); xml && !scene_.course)
        scene_.course = build_course(track, *xml, reversed, problem);
      if (!built_.settings || scene_.course) built_.settings = object;
      if (scene_.course || ++attempts == kMostAttempts) break;
    }
    const Listing listing = read_listing(importer_);
    scene_.facts.files = files_of_track(listing.music.empty() ? track_key(importer_).theme() : listing.music);
    if (scene_.course) {
      scene_.course->laps = laps_of(listing, importer_);
    } else if (!problem.empty()) {
      scene_.warnings.add("the course is left out, because " + problem);
    }
    if (!built_.settings) return;
    const XmlElement* settings = built_.settings->xml;
    if (settings->child("fog")) scene_.fog = read_fog(*settings);
    scene_.attributes = flatten(settings);
  }

  Importer& importer_;
  Scene& scene_;
  TreeBuilder& trees_;
  BuiltScene& built_;
  std::vector<Node> boxes_;
};

}  // namespace

Pose marker_pose(const one_s::Placement& place) {
  return {from_z_up(place.position), normalize_or(from_z_up(-place.basis[1]), {0, 0, 1}),
          normalize_or(from_z_up(place.basis[2]), kUp)};
}

float far_plane_of(const XmlElement& settings) {
  constexpr float kUsualFar = 300;
  const XmlElement* camera = settings.child("camera");
  const float stated = camera ? number_or(*camera, "far", 0) : 0;
  return stated >= 1 ? stated : kUsualFar;
}

std::optional<Fog> read_fog(const XmlElement& settings) {
  const XmlElement* xml = settings.child("fog");
  const float mode = xml ? number_or(*xml, "mode", 0) : 0;
  if (!xml || (mode != 1 && mode != 2 && mode != 3)) return std::nullopt;
  const float far_plane = far_plane_of(settings);
  const vec3 color(number_or(*xml, "r", 255), number_or(*xml, "g", 255), number_or(*xml, "b", 255));
  return Fog{saturate(color / 255.0F), static_cast<int>(mode), number_or(*xml, "start", 0.5F) * far_plane,
             number_or(*xml, "end", 1) * far_plane, number_or(*xml, "density", 1) / far_plane};
}

BuiltScene build_scene(Importer& importer, const one_s::Document& document) {
  importer.scene().rule_set = kRules;
  importer.scene().to_source = to_z_up_matrix();
  Animator animator(importer);
  TreeBuilder trees(importer, animator);
  BuiltScene built;
  const one_s::Node* root = scene_root(*document.root);
  if (!root)
    throw FormatError(importer.file().label(), 0,
                      fmt::format("it holds a {}, not a scene", name_of(document.root->type)));
  const SceneKind kind = importer.scene().kind = kind_of(document.root->type, importer.file());
  if (document.root != root) {
    TrackBuilder(importer, trees, built).add_track(static_cast<const one_s::TrackContainer&>(*document.root), animator);
  } else if (kind == SceneKind::character) {
    make_character(importer, *root, trees, animator);
  } else {
    trees.add_tree(*root, {});
  }
  if (kind == SceneKind::vehicle) {
    make_kart(importer);
    add_rider_mount_and_clips(importer, *root, trees, animator);
  }
  built.visits = std::move(trees.visits);
  return built;
}

void import_one_s(Importer& importer) {
  // A kart, a character or a pet may be nothing but parameters that name another's folder.
  const File* file = is_parameter_file(importer.file()) ? importer.find("own_file", "model.1s") : &importer.file();
  if (!file) throw Error(importer.file().label(), "the model that it borrows, by addModelFolder, is not there");
  build_scene(importer, one_s::read(file->read(), file->label()));
}

}  // namespace paddock::kartrider
