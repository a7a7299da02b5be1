#include "paddock/formats/gltf/gltf_collision.h"

#include <algorithm>

#include "paddock/passes/weld.h"
#include "paddock/scene/world_faces.h"

namespace paddock::gltf {
namespace {

/// Enough to tell whether any face of a set has been added, taken away or moved.
struct FaceSum {
  void add(const Triangle& triangle) {
    if (area(triangle) == 0) return;
    ++count;
    for (const vec3 corner : triangle) {
      sum += corner;
      furthest = std::max<double>(furthest, glm::length(corner));
    }
  }
  bool agrees_with(const FaceSum& other) const {
    return count == other.count && glm::distance(sum, other.sum) <= 1e-6 * furthest * std::sqrt(count);
  }

  std::size_t count = 0;
  dvec3 sum{0};
  double furthest = 0;
};

FaceSum sum_of_solid_faces(const Scene& scene, const std::set<Index>& materials) {
  std::vector<bool> is_solid(scene.materials.size());
  for (const Index index : materials) is_solid[index] = scene.materials[index].statement.solid.value_or(false);
  const WorldFaces world(scene);
  FaceSum sum;
  for (Index node = 0; node < scene.nodes.size(); ++node) {
    if (scene.nodes[node].mesh == kNoIndex) continue;
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
      for (Index face = 0; is_solid[primitive.material] && face < primitive.faces.size(); ++face)
        sum.add(world.triangle(node, primitive, face));
    }
  }
  return sum;
}

/// From its `extras`, or else from a name such as "ground road dirt-colonly".
void add_collision_mesh(Scene& scene, const Object& object, std::span<const Triangle> triangles) {
  std::string name(without_copy_number(object.name.base));
  name.erase(std::min(name.rfind(kColliderSuffix), name.size()));
  std::vector<std::string> words = split(name, ' ');
  if (std::ranges::count(kTagNames, words[0]) == 0) words.clear();
  words.resize(3);
  const std::array<const char*, 3> keys{extra::kCollision, extra::kMaterialClass, extra::kSurface};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (member(object.extras, keys[i]).is_string()) words[i] = text_of(member(object.extras, keys[i]));
  }
  Attributes tags{{"solid", ""}, {"hidden", ""}, {words[0], ""}, {"class", words[1]}};
  tags.insert(tags.end(), object.inherited_tags.begin(), object.inherited_tags.end());
  add_stated_faces(scene, {.name = name, .extras = object.foreign_extras}, triangles, statement_from(tags),
                   words[2].empty() ? attribute_or_empty(tags, "surface") : words[2]);
}

}  // namespace

void add_stated_faces(Scene& scene, Node node, std::span<const Triangle> triangles, const Statement& statement,
                      const std::string& surface) {
  if (triangles.empty()) return;
  Material material{.name = node.name};
  if (!surface.empty()) material.attributes = {{"surface", surface}};
  material.statement = without_defaults(statement);
  Primitive primitive = weld(triangles);
  primitive.material = append(scene.materials, std::move(material));
  node.mesh = append(scene.meshes, Mesh{node.name, {std::move(primitive)}});
  scene.nodes.push_back(std::move(node));
}

void add_collision_meshes(std::span<const Object> objects, const std::set<Index>& exported, Surfaces& surfaces,
                          Scene& scene) {
  std::vector<std::pair<const Object*, std::vector<Triangle>>> meshes;
  FaceSum separate;
  for (const Object& object : objects) {
    if (object.purpose != Purpose::collision) continue;
    if (object.mesh < 0 && object.parts.empty())
      scene.warnings.add(
          "another program has dropped the collision shapes; to edit a scene, export it with --collision editable");
    if (object.mesh < 0) continue;
    std::vector<Triangle> triangles = surfaces.triangles_of(object.mesh, object.world);
    if (object.extras.is_null()) {
      add_collision_mesh(scene, object, triangles);
      continue;
    }
    for (const Triangle& triangle : triangles) separate.add(triangle);
    meshes.emplace_back(&object, std::move(triangles));
  }
  if (meshes.empty()) return;
  const FaceSum drawn = sum_of_solid_faces(scene, exported);
  if (drawn.agrees_with(separate)) return;
  if (drawn.count > 0)
    scene.warnings.add(
        "the collision meshes no longer match what is drawn, and are kept apart; in --collision editable, the two are "
        "one");
  for (const Index index : exported) {
    Material& material = scene.materials[index];
    const Statement stated = material.statement;
    if (stated.solid.value_or(false))
      material.statement =
          without_defaults({.drawn = stated.drawn, .role = stated.role, .marker_kind = stated.marker_kind});
  }
  for (const auto& [object, triangles] : meshes) add_collision_mesh(scene, *object, triangles);
}

}  // namespace paddock::gltf
