#include "paddock/passes/split.h"

#include <algorithm>
#include <map>
#include "paddock/passes/pose.h"

namespace paddock {
namespace {

/// Copies an item the first time that it is asked for, and gives its new place.
template <class T>
Index carry_over(Index index, const std::vector<T>& from, std::vector<T>& to, std::map<Index, Index>& places) {
  const auto [known, is_new] = places.try_emplace(index, to.size());
  if (is_new) to.push_back(from[index]);
  return known->second;
}

/// Copies the items whose node is in `places`.
template <class T>
std::vector<T> attached(const std::vector<T>& items, const std::map<Index, Index>& places) {
  std::vector<T> kept;
  for (const T& item : items) {
    if (const auto place = places.find(item.node); place != places.end()) kept.emplace_back(item).node = place->second;
  }
  return kept;
}

}  // namespace

SceneSplitter::SceneSplitter(const ClassifiedScene& whole)
    : whole_(whole), children_(whole.scene.nodes.size()), groups_(whole.scene.nodes.size()) {
  const std::vector<Node>& nodes = whole.scene.nodes;
  for (const FaceGroup& group : whole.classification.groups) groups_[group.node].push_back(&group);
  for (auto i = static_cast<Index>(nodes.size()); i-- > 0;) {
    if (groups_[i].empty() && children_[i].empty()) continue;
    (nodes[i].parent == kNoIndex ? objects_ : children_[nodes[i].parent]).push_back(i);
  }
  while (objects_.size() == 1 && groups_[objects_[0]].empty()) objects_ = children_[objects_[0]];
  std::ranges::sort(objects_);
}

ClassifiedScene SceneSplitter::part(Index object) const {
  const Scene& from = whole_.scene;
  std::vector<Index> members{object};
  for (std::size_t i = 0; i < members.size(); ++i)
    members.insert(members.end(), children_[members[i]].begin(), children_[members[i]].end());
  for (Index above = from.nodes[object].parent; above != kNoIndex; above = from.nodes[above].parent)
    members.push_back(above);
  std::ranges::sort(members);

  ClassifiedScene part{{.id = from.id + "/" + from.nodes[object].name,
                        .kind = SceneKind::model,
                        .format = from.format,
                        .to_source = from.to_source,
                        .unit = from.unit,
                        .credits = from.credits},
                       {whole_.classification.rule_set}};
  Scene& scene = part.scene;
  std::map<Index, Index> nodes, meshes, materials;
  for (const Index member : members) {
    Node& node = scene.nodes[carry_over(member, from.nodes, scene.nodes, nodes)];
    if (node.parent != kNoIndex) node.parent = nodes.at(node.parent);
    if (node.mesh != kNoIndex) node.mesh = carry_over(node.mesh, from.meshes, scene.meshes, meshes);
    for (const FaceGroup* source : groups_[member]) {
      FaceGroup& group = part.classification.groups.emplace_back(*source);
      group.node = nodes.at(member);
      if (group.verdict.role == Role::gate || group.verdict.role == Role::marker) group.verdict.role = Role::none;
    }
  }
  for (Mesh& mesh : scene.meshes) {
    // Its bones belong to another object.
    if (!mesh.bones.empty()) {
      std::ranges::for_each(mesh.primitives, freeze);
      mesh.bones.clear();
      mesh.weights.clear();
    }
    for (Primitive& primitive : mesh.primitives)
      primitive.material = carry_over(primitive.material, from.materials, scene.materials, materials);
  }
  std::erase_if(meshes, [&](const auto& places) { return scene.meshes[places.second].weights.empty(); });
  for (const Animation& animation : from.animations) {
    Animation kept{animation.name, animation.loops, {}, animation.is_clip, animation.extras};
    for (const Channel& channel : animation.channels) {
      const auto& places = channel.is_of_node() ? nodes : channel.is_of_material() ? materials : meshes;
      if (const auto place = places.find(channel.target); place != places.end())
        kept.channels.emplace_back(channel).target = place->second;
    }
    if (!kept.channels.empty()) scene.animations.push_back(std::move(kept));
  }
  scene.bodies = attached(from.bodies, nodes);
  for (Joint joint : from.joints) {
    if (!nodes.contains(joint.node1) || !nodes.contains(joint.node2)) continue;
    joint.node1 = nodes.at(joint.node1);
    joint.node2 = nodes.at(joint.node2);
    scene.joints.push_back(std::move(joint));
  }
  return part;
}

}  // namespace paddock
