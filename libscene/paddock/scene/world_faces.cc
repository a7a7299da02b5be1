#include "paddock/scene/world_faces.h"

#include <map>
#include <tuple>

namespace paddock {

WorldFaces::WorldFaces(const Scene& scene) : scene_(scene), matrices_(world_matrices(scene)) {
  for (const dmat4& matrix : matrices_) mirrored_.push_back(mirrors(matrix));
}

std::vector<Triangle> WorldFaces::triangles(const FaceGroup& group) const {
  const Primitive& primitive = primitive_of(scene_, group);
  std::vector<Triangle> result;
  result.reserve(group.faces.size());
  for (const Index face : group.faces) result.push_back(triangle(group.node, primitive, face));
  return result;
}

std::vector<CollisionSet> collision_sets(const ClassifiedScene& classified) {
  const WorldFaces world(classified.scene);
  std::map<std::tuple<Tag, std::string, std::string>, std::vector<Triangle>> sets;
  for (const FaceGroup& group : classified.classification.groups) {
    if (group.verdict.tag == Tag::none) continue;
    const std::string surface = attribute_or_empty(material_of(classified.scene, group).attributes, "surface");
    auto& triangles = sets[{group.verdict.tag, group.verdict.material_class, surface}];
    const std::vector<Triangle> more = world.triangles(group);
    triangles.insert(triangles.end(), more.begin(), more.end());
  }
  std::vector<CollisionSet> result;
  result.reserve(sets.size());
  for (auto& [key, triangles] : sets) {
    result.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), std::move(triangles)});
  }
  return result;
}

std::vector<RoleFaces> faces_with_role(const ClassifiedScene& classified, Role role) {
  const WorldFaces world(classified.scene);
  std::vector<RoleFaces> result;
  for (const FaceGroup& group : classified.classification.groups) {
    if (group.verdict.role != role) continue;
    // The groups of one primitive lie together, and make one gate or trigger.
    if (result.empty() || result.back().group->node != group.node ||
        result.back().group->primitive != group.primitive) {
      const std::string& material = material_of(classified.scene, group).name;
      result.push_back({material.empty() ? classified.scene.nodes[group.node].name : material, &group});
    }
    for (const Triangle& triangle : world.triangles(group)) result.back().triangles.push_back(triangle);
  }
  return result;
}

std::vector<Triangle> triangles_with_tag(const ClassifiedScene& classified, Tag tag) {
  const WorldFaces world(classified.scene);
  std::vector<Triangle> result;
  for (const FaceGroup& group : classified.classification.groups) {
    if (group.verdict.tag != tag) continue;
    for (const Triangle& triangle : world.triangles(group)) result.push_back(triangle);
  }
  return result;
}

}  // namespace paddock
