#include "paddock/formats/gltf/gltf_colliders.h"

#include "paddock/formats/gltf/convex_hull.h"
#include "paddock/passes/shapes.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

/// Nothing for a type that is not one of the simple ones. The first drafts, which Godot follows, have one `radius`, and
/// a capsule's `height` then includes its caps.
std::optional<Primitive> simple_shape(const std::string& type, Value sizes) {
  if (type == "box") return box_shape(glm::abs(vector_of(member(sizes, "size"), vec3(1))));
  if (type != "sphere" && type != "capsule" && type != "cylinder") return std::nullopt;
  const auto length = [&](const char* key, float otherwise) {
    return std::abs(number_of(member(sizes, key), otherwise));
  };
  const float radius = length("radius", 0.5F);
  if (type == "sphere") return capsule_shape(radius, 0);
  const float bottom = length("radiusBottom", radius), top = length("radiusTop", radius);
  if (type == "cylinder") return cylinder_shape(bottom, top, length("height", 2));
  return member(sizes, "radius").is_null() ? tapered_capsule_shape(bottom, top, length("height", 1))
                                           : capsule_shape(radius, length("height", 2));
}

}  // namespace

Attributes Colliders::tags_of_faces(const Object& object) {
  Attributes tags = object.inherited_tags;
  const std::optional<GodotCollider>& collider = object.godot_collider;
  if (collider && !collider->is_convex) tags.insert(tags.begin(), {"solid", ""});
  if (collider && !collider->is_drawn) tags.emplace_back("hidden", "");
  // Its hull is solid in its place.
  if (collider && collider->is_convex) tags.emplace_back("passable", "");
  return tags;
}

const std::vector<Triangle>& Colliders::hull_of(std::int64_t mesh) {
  const auto [known, is_new] = hulls_.try_emplace(mesh);
  if (is_new) known->second = convex_hull(surfaces_.triangles_of(mesh, dmat4(1)));
  return known->second;
}

std::vector<Triangle> Colliders::triangles_of_shape(Value use, const std::string& name) {
  // A compound trigger only lists other nodes, which have their own.
  for (const Value listed : items(member(use, "nodes"))) {
    const Value other = item(peek(file_.root(), "nodes"), index_of(listed));
    // Godot 4.6 writes them so.
    if (member(member(extension_in(other, "OMI_physics_body"), "trigger"), "shape").is_null())
      scene_.warnings.add("the file has no shape for these triggers", name);
  }
  if (member(use, "shape").is_null()) return {};
  const Value shape =
      item(member(extension_in(file_.root(), "OMI_physics_shape"), "shapes"), index_of(member(use, "shape")));
  const std::string type = text_of(member(shape, "type"));
  const Value sizes = member(shape, type);
  if (type == "trimesh") return surfaces_.triangles_of(index_of(member(sizes, "mesh")), dmat4(1));
  if (type == "convex") return hull_of(index_of(member(sizes, "mesh")));
  const std::optional<Primitive> simple = simple_shape(type, sizes);
  if (!simple) scene_.warnings.add("colliders whose shape is missing or of an unknown type are left out", name);
  std::vector<Triangle> triangles;
  for (const Face& face : simple ? simple->faces : std::vector<Face>())
    triangles.push_back({simple->positions[face[0]], simple->positions[face[1]], simple->positions[face[2]]});
  return triangles;
}

void Colliders::add_faces(const Object& object, Index node, std::span<const Triangle> triangles, const char* tag) {
  if (triangles.empty()) return;
  if ((faces_ += triangles.size()) > limits::kTriangles)
    file_.fail(fmt::format("its colliders are past the limit of {} triangles", limits::kTriangles));
  Attributes tags{{tag, ""}};
  tags.insert(tags.end(), object.inherited_tags.begin(), object.inherited_tags.end());
  tags.emplace_back("hidden", "");
  // Godot puts a collider under its body, and only that has a name that says anything.
  const Index body = scene_.nodes[node].parent;
  const bool is_unnamed = object.name.base.empty() || object.name.base.starts_with("CollisionShape3D");
  const std::string name = is_unnamed && body != kNoIndex ? scene_.nodes[body].name : object.name.base;
  Primitive primitive = weld(triangles);
  // Rules guess its class from this name.
  primitive.material = materials_.material_named(name, tags);
  // An export leaves out a node that has only hidden faces, and the object's own should stay.
  scene_.nodes.push_back(
      {.name = name, .parent = node, .mesh = append(scene_.meshes, Mesh{name, {std::move(primitive)}})});
}

void Colliders::add(const Object& object, Index node) {
  if (object.godot_collider && object.godot_collider->is_convex && object.mesh >= 0)
    add_faces(object, node, hull_of(object.mesh), "solid");
  if (object.is_instance || !object.extras.is_null()) return;
  const Value body = extension_in(file_.raw("nodes", object.node), "OMI_physics_body");
  // Any other body is solid where it stands, and its motion is among what is not kept.
  if (text_of(peek(peek(body, "motion"), "type")) == "static") member(body, "motion").take_whole();
  add_faces(object, node, triangles_of_shape(member(body, "collider"), object.name.base), "solid");
  if (object.purpose != Purpose::gate)
    add_faces(object, node, triangles_of_shape(member(body, "trigger"), object.name.base), "trigger");
}

std::vector<Triangle> Colliders::trigger_of(const Object& object) {
  const Value body = extension_in(file_.raw("nodes", object.node), "OMI_physics_body");
  std::vector<Triangle> triangles = triangles_of_shape(member(body, "trigger"), object.name.base);
  file_.count_elements(3 * triangles.size());
  for (Triangle& triangle : triangles) {
    for (vec3& corner : triangle) corner = transform_point(object.world, corner);
  }
  return triangles;
}

}  // namespace paddock::gltf
