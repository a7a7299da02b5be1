#include "paddock/formats/gltf/gltf_objects.h"

#include <algorithm>
#include <set>

#include <cfloat>
#include <utility>
#include "paddock/scene/statement.h"
#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

quat unit_rotation(vec4 parts) {
  const quat rotation(parts.w, parts.x, parts.y, parts.z);
  return std::abs(glm::length(rotation) - 1) < 1e-6F ? rotation : quat(glm::normalize(glm::dquat(rotation)));
}

/// Returns the same as a matrix, in which the scale of a switched node, which only says whether it is visible, is 1.
dmat4 read_transform(Value node, Object& object) {
  const auto part = [](Value list, std::size_t i, double otherwise) {
    return item(list, i).is_number() ? item(list, i).json().get<double>() : otherwise;
  };
  const auto vector = [&](const char* key, vec4 otherwise) {
    for (int i = 0; i < 4; ++i)
      otherwise[i] =
          static_cast<float>(std::clamp<double>(part(member(node, key), i, otherwise[i]), -FLT_MAX, FLT_MAX));
    return otherwise;
  };
  if (const Value stored = member(node, "matrix"); stored.size() == 16) {
    dmat4 matrix(1);
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = i % 4 == 3 ? matrix[i / 4][3] : part(stored, i, 0);
    if (!(glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]) + glm::length(matrix[3]) <=
          limits::kCoordinate))
      return dmat4(INFINITY);
    const SplitBasis basis = split_basis(dmat3(matrix));
    object.transform = basis.outer;
    object.transform.translation = matrix[3];
    object.inner = basis.inner;
    return matrix;
  }
  object.transform = {vector("translation", vec4(0)), unit_rotation(vector("rotation", {0, 0, 0, 1})),
                      vector("scale", vec4(1))};
  Transform shown = object.transform;
  if (flag_of(member(object.extras, extra::kSwitched))) shown.scale = vec3(1);
  return to_matrix(shown);
}

/// Whether the names in a file mean a course. "Route 66" or "Gate 1" alone is just a name.
bool names_a_course(const GltfFile& file) {
  std::size_t gates = 0, points = 0, empty_points = 0;
  bool has_start = false, has_route = false;
  Warnings unheard;
  for (const tinygltf::Node& node : file.model().nodes) {
    const Identity identity = identify({.name = node.name}, unheard);
    const bool is_point = identity.purpose == Purpose::route_point;
    gates += identity.purpose == Purpose::gate ? 1 : 0;
    points += is_point ? 1 : 0;
    empty_points += is_point && node.mesh < 0 && node.children.empty() ? 1 : 0;
    has_start = has_start || (identity.purpose == Purpose::gate &&
                              (identity.numbers[0] == 0 || (node.mesh < 0 && node.children.empty())));
    has_route = has_route || (identity.purpose == Purpose::route && node.mesh < 0);
  }
  constexpr std::size_t kFewestPoints = 3;
  return gates > 1 || has_start || (gates == 1 || has_route ? points : empty_points) >= kFewestPoints;
}

class ObjectLister {
 public:
  ObjectLister(GltfFile& file, Warnings& warnings)
      : file_(file), warnings_(warnings), has_course_(names_a_course(file)) {
    const auto is_of_triangles = [](Value part) {
      return integer_of(peek(part, "mode")).value_or(TINYGLTF_MODE_TRIANGLES) >= TINYGLTF_MODE_TRIANGLES;
    };
    const Value meshes = peek(file.root(), "meshes");
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      if (std::ranges::any_of(items(peek(item(meshes, i), "primitives")), is_of_triangles))
        meshes_with_triangles_.insert(static_cast<std::int64_t>(i));
    }
  }

  void add(int index, Index parent, std::size_t depth) {
    check_room(1, depth);
    const tinygltf::Node& node = file_.at(file_.model().nodes, index, "node");
    const Value json = file_.raw("nodes", index);
    // tinygltf has read these.
    for (const char* key : {"children", "mesh"}) member(json, key);
    auto [extras, foreign_extras] = file_.extras_of(json, extra::Holder::node);
    // The material lists its frames, so the copies that show them are not needed.
    if (file_.is_paddocks() && text_of(member(extras, extra::kRole)) == node_role::kFrame)
      return void(json.take_whole());
    Object object;
    object.node = static_cast<Index>(index);
    object.parent = parent;
    object.extras = extras;
    object.foreign_extras = std::move(foreign_extras);
    object.mesh = node.mesh;
    if (!place(object, read_transform(json, object)))
      return warnings_.add("dropped nodes whose transform is not finite, with all below them", node.name);
    file_.count_text(node.name);
    static_cast<Identity&>(object) = identify(clues_of(node, object), warnings_);
    const Value batch = node.mesh < 0 ? Value() : extension_in(json, "EXT_mesh_gpu_instancing");
    const Index added = finish(std::move(object), /*is_mesh_of_parent=*/node.name.empty() && node.mesh >= 0);
    if (batch.is_object()) add_instances(added, member(batch, "attributes"), depth);
    for (const int child : node.children) add(child, added, depth + 1);
  }

  std::vector<Object> objects;

 private:
  void check_room(std::size_t count, std::size_t depth) const {
    if (depth > limits::kNesting || objects.size() + count > limits::kNodes)
      file_.fail(fmt::format("it is past the limit of {} nodes or {} levels, or a node is its own ancestor",
                             limits::kNodes, limits::kNesting));
  }

  /// Returns whether that place is finite.
  bool place(Object& object, const dmat4& local) const {
    object.world = object.parent == kNoIndex ? local : objects[object.parent].world * local;
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int column) {
      return glm::length(object.world[column]) <= limits::kCoordinate &&
             glm::length(local[column]) <= limits::kCoordinate;
    });
  }

  Value body_of(const Object& object) const {
    return peek(peek(file_.raw("nodes", object.node), "extensions"), "OMI_physics_body");
  }

  /// Godot goes by the mesh's name too.
  std::optional<GodotCollider> suffix_of(const Object& object) {
    if (std::optional<GodotCollider> own = godot_collider_of(object.name.base); own || object.mesh < 0) return own;
    const auto [known, is_new] = suffixes_of_meshes_.try_emplace(object.mesh);
    if (is_new)
      known->second = godot_collider_of(text_of(peek(item(peek(file_.root(), "meshes"), object.mesh), "name")));
    return known->second;
  }

  NodeClues clues_of(const tinygltf::Node& node, const Object& object) const {
    NodeClues clues{.name = node.name,
                    .has_mesh = node.mesh >= 0,
                    .has_faces = has_triangles(node.mesh),
                    .has_own_mesh = node.mesh >= 0,
                    .has_camera_or_light = node.camera >= 0 || node.extensions.contains("KHR_lights_punctual"),
                    .has_collider = !body_of(object).is_null(),
                    .has_children = !node.children.empty(),
                    .is_in_a_course = has_course_,
                    .parent = object.parent == kNoIndex ? nullptr : &objects[object.parent],
                    .role = text_of(member(object.extras, extra::kRole)),
                    .group = text_of(member(object.extras, extra::kGroup)),
                    .marker = text_of(member(object.extras, extra::kMarker)),
                    .is_editable = flag_of(member(object.extras, extra::kEditable)),
                    .has_slot = !member(object.extras, extra::kSlot).is_null()};
    file_.count_text(clues.marker);
    for (const int index : node.children) {
      const tinygltf::Node& child = file_.at(file_.model().nodes, index, "node");
      clues.has_mesh = clues.has_mesh || (child.name.empty() && child.mesh >= 0);
      clues.has_faces = clues.has_faces || (child.name.empty() && has_triangles(child.mesh));
      clues.has_rails = clues.has_rails || find_attribute(parse_tagged_name(child.name).tags, kRailTag);
      clues.has_settings = clues.has_settings || (child.mesh < 0 && is_setting_name(child.name));
    }
    return clues;
  }

  /// gltfpack moves a node's mesh to a child with no name, and Godot moves its collider to a child.
  Index finish(Object object, bool is_mesh_of_parent) {
    Object* above = object.parent == kNoIndex ? nullptr : &objects[object.parent];
    const bool is_shape_of_parent = above && !body_of(object).is_null() &&
                                    (!above->extras.is_null() || (above->purpose == Purpose::gate && object.mesh < 0 &&
                                                                  member(body_of(object), "trigger").is_object()));
    const bool is_part =
        above && above->mesh < 0 && object.extras.is_null() && (is_mesh_of_parent || is_shape_of_parent);
    if (above && !has_rail_tag(object))
      object.rail = above->mesh < 0 && has_rail_tag(*above) ? object.parent : above->rail;
    if (object.rail != kNoIndex && object.purpose == Purpose::plain && object.mesh >= 0 && !has_triangles(object.mesh))
      object.purpose = Purpose::rail_line;
    if (is_part) join_to(*above, object);
    if (!object.extras.is_null() || object.purpose == Purpose::gate_part) take_exported_shape(object);
    if (!is_part && object.extras.is_null() && object.purpose == Purpose::plain &&
        file_.origin() != Origin::names_of_an_export) {
      object.godot_collider = suffix_of(object);
    }
    object.has_triangles = has_triangles(object.mesh);
    if (!is_part) object.keeps_faces = keeps_faces(object);
    if (above && (above->purpose != Purpose::gate || is_part)) object.inherited_tags = above->inherited_tags;
    const bool is_in_the_level = object.purpose == Purpose::plain || object.purpose == Purpose::collision ||
                                 object.purpose == Purpose::rail ||
                                 (object.keeps_faces && object.purpose != Purpose::route);
    for (const auto& tag : object.name.tags) {
      if (is_in_the_level || (object.purpose == Purpose::route && statement_from({tag}) != Statement()))
        object.inherited_tags.push_back(tag);
    }
    if (object.inherited_tags.size() > limits::kNesting)
      file_.fail(fmt::format("a node has more than the limit of {} tags", limits::kNesting));
    file_.count_text({}, object.inherited_tags);
    return append(objects, std::move(object));
  }

  void join_to(Object& whole, Object& part) const {
    part.keeps_faces = keeps_faces(part);
    part.godot_collider = whole.godot_collider;
    if (whole.purpose == Purpose::gate) {
      part.purpose = Purpose::gate_part;
    } else if (whole.purpose == Purpose::collision || whole.purpose == Purpose::trigger ||
               whole.purpose == Purpose::backing) {
      file_.count_text(whole.name.base);
      part.purpose = whole.purpose;
      part.name.base = whole.name.base;
      part.extras = whole.extras;
    } else {
      return;
    }
    part.keeps_faces = whole.keeps_faces;
    whole.parts.push_back(static_cast<Index>(objects.size()));
  }

  bool has_triangles(std::int64_t mesh) const { return meshes_with_triangles_.contains(mesh); }

  /// A name alone takes no mesh out of the level, but for a gate's, which is its shape.
  bool keeps_faces(const Object& object) const {
    if (object.purpose == Purpose::gate) {
      const Statement stated = statement_from(object.name.tags);
      return stated.drawn.value_or(false) || stated.solid.value_or(false);
    }
    // What is tagged as a rail may be the bar itself, and not a line along it.
    if (object.purpose == Purpose::rail) return has_triangles(object.mesh);
    const bool is_a_place =
        object.purpose == Purpose::route || object.purpose == Purpose::route_point || object.purpose == Purpose::grid;
    return object.purpose == Purpose::plain || (is_a_place && object.extras.is_null());
  }

  /// All else in an export's shapes is also in its `extras`.
  void take_exported_shape(Object& object) const {
    const Value body = extension_in(file_.raw("nodes", object.node), "OMI_physics_body").take_whole();
    const Value use = member(body, member(body, "trigger").is_null() ? "collider" : "trigger");
    const Value shape =
        item(member(extension_in(file_.root(), "OMI_physics_shape"), "shapes"), index_of(member(use, "shape")))
            .take_whole();
    const Index mesh = index_of(member(member(shape, text_of(member(shape, "type"))), "mesh"));
    if (mesh != kNoIndex) file_.raw("meshes", mesh).take_whole();
    if (mesh != kNoIndex && object.mesh < 0 &&
        (object.purpose == Purpose::collision || object.purpose == Purpose::trigger))
      object.mesh = mesh;
  }

  void add_instances(Index owner, Value attributes, std::size_t depth) {
    std::array<std::vector<vec4>, 3> parts;
    const std::array<vec4, 3> neutral{vec4(0), {0, 0, 0, 1}, vec4(1)};
    std::size_t count = 0;
    for (std::size_t i = 0; const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
      if (const Value accessor = member(attributes, name); !accessor.is_null())
        parts[i] = file_.vectors(accessor, neutral[i]);
      count = std::max(count, parts[i++].size());
    }
    if (count == 0) return;
    check_room(count, depth + 1);
    const std::int64_t mesh = std::exchange(objects[owner].mesh, -1);
    for (std::size_t i = 0; i < count; ++i) {
      const auto part = [&](std::size_t kind) { return i < parts[kind].size() ? parts[kind][i] : neutral[kind]; };
      Object instance;
      instance.node = objects[owner].node;
      instance.parent = owner;
      instance.is_instance = true;
      instance.mesh = mesh;
      instance.transform = {part(0), unit_rotation(part(1)), part(2)};
      instance.name.base = objects[owner].name.base;
      file_.count_text(instance.name.base);
      if (place(instance, to_matrix(instance.transform))) {
        finish(std::move(instance), /*is_mesh_of_parent=*/true);
      } else {
        warnings_.add("dropped instances whose transform is not finite", instance.name.base);
      }
    }
  }

  GltfFile& file_;
  Warnings& warnings_;
  bool has_course_;
  std::set<std::int64_t> meshes_with_triangles_;
  std::map<std::int64_t, std::optional<GodotCollider>> suffixes_of_meshes_;
};

/// A file without scenes is a library of nodes.
std::vector<int> nodes_without_a_parent(const tinygltf::Model& model) {
  std::set<int> children;
  for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots;
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    if (!children.contains(i)) roots.push_back(i);
  }
  return roots;
}

}  // namespace

std::vector<Object> list_objects(GltfFile& file, Warnings& warnings) {
  const tinygltf::Model& model = file.model();
  const int chosen = std::max(model.defaultScene, 0);
  std::vector<int> roots =
      model.scenes.empty() ? nodes_without_a_parent(model) : file.at(model.scenes, chosen, "scene").nodes;
  for (int i = 0; i < std::ssize(model.scenes); ++i) {
    const tinygltf::Scene& other = model.scenes[i];
    if (i == chosen || other.nodes.empty()) continue;
    if (file.is_paddocks()) {
      roots.insert(roots.end(), other.nodes.begin(), other.nodes.end());
    } else {
      warnings.add("only the file's default scene is read; left out",
                   other.name.empty() ? std::to_string(i) : other.name);
    }
  }
  member(file.raw("scenes", chosen), "nodes");
  ObjectLister lister(file, warnings);
  for (const int root : roots) lister.add(root, kNoIndex, 0);
  return std::move(lister.objects);
}

bool has_rail_tag(const Object& object) {
  return object.purpose == Purpose::rail || find_attribute(object.name.tags, kRailTag);
}

Pose pose_of(const Object& object) {
  return {object.world[3], normalize_or(object.world[2], {0, 0, 1}), normalize_or(object.world[1], kUp)};
}

}  // namespace paddock::gltf
