#include "paddock/passes/collision_only.h"

#include <numeric>

#include "paddock/passes/weld.h"

namespace paddock {

ClassifiedScene collision_only(const ClassifiedScene& whole) {
  ClassifiedScene result{whole.scene, {whole.classification.rule_set}};
  Scene& scene = result.scene;
  scene.meshes.clear();
  scene.cameras.clear();
  scene.lights.clear();
  if (scene.minimap) scene.minimap->image = nullptr;
  for (Material& material : scene.materials) {
    material.image = nullptr;
    material.pbr.reset();
    material.uv = {};
    material.frames.clear();
    material.texture_missing = material.texture_unreadable = false;
  }
  for (Animation& animation : scene.animations)
    std::erase_if(animation.channels, [](const Channel& channel) { return !channel.is_transform(); });
  std::erase_if(scene.animations, [](const Animation& animation) { return animation.channels.empty(); });
  // The faces that they were made from are dropped, so other rules could not make them again.
  for (Marker& marker : scene.markers) marker.from_rules = false;
  if (scene.course) scene.course->from_rules = false;
  for (Node& node : scene.nodes) node.mesh = kNoIndex;

  for (const FaceGroup& group : whole.classification.groups) {
    const Verdict& verdict = group.verdict;
    if (verdict.tag == Tag::none && !verdict.is_water_sheet() && verdict.role != Role::trigger) continue;
    Node& node = scene.nodes[group.node];
    if (node.mesh == kNoIndex) node.mesh = append(scene.meshes, Mesh{node.name});
    const Primitive& source = primitive_of(whole.scene, group);
    std::vector<Triangle> triangles;
    for (const Index index : group.faces) {
      const Face& face = source.faces[index];
      triangles.push_back({source.positions[face[0]], source.positions[face[1]], source.positions[face[2]]});
    }
    // Without textures there are no seams.
    Primitive kept = weld(triangles);
    kept.material = source.material;
    kept.hidden = true;
    FaceGroup& added = result.classification.groups.emplace_back(group);
    added.primitive = append(scene.meshes[node.mesh].primitives, std::move(kept));
    added.verdict.drawn = false;
    std::iota(added.faces.begin(), added.faces.end(), 0);
  }
  return result;
}

}  // namespace paddock
