#include "paddock/games/kartrider/one_s_tree.h"

#include <fmt/core.h>

#include "paddock/base/error.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

/// From three rows in the game's axes.
dmat4 bone_matrix(const std::array<vec4, 3>& rows) {
  const dmat4 stored = glm::transpose(dmat4(rows[0], rows[1], rows[2], vec4(0, 0, 0, 1)));
  return glm::transpose(to_z_up_matrix()) * stored * to_z_up_matrix();
}

}  // namespace

void inherit_from(const one_s::Node& node, Inherited& inherited) {
  inherited.properties.overrule_with(node.properties);
  for (std::size_t slot = 0; slot < node.other_properties.size(); ++slot) {
    if (node.other_properties[slot]) inherited.other_properties[slot] = node.other_properties[slot];
  }
  inherited.hidden = inherited.hidden || !node.enabled;
}

quat billboard_turn() { return glm::angleAxis(-glm::half_pi<float>(), vec3(1, 0, 0)); }

bool is_finite_placement(const one_s::Placement& place) {
  return is_finite(place.basis[0]) && is_finite(place.basis[1]) && is_finite(place.basis[2]) &&
         is_finite(place.position) && is_finite(place.scale);
}

Attributes flatten(const XmlElement* xml) {
  Attributes attributes;
  if (!xml) return attributes;
  for (const XmlElement& child : xml->children) {
    for (const auto& [name, value] : child.attributes) attributes.emplace_back(child.name + "." + name, value);
  }
  return attributes;
}

void TreeBuilder::refuse(std::string_view what, std::size_t limit) const {
  throw Error(importer_.file().label(),
              fmt::format("with shared parts counted each time, it is past the limit of {} {}", limit, what));
}

void TreeBuilder::count(std::size_t bytes, const Attributes& attributes) {
  for (const auto& [name, value] : attributes) bytes += sizeof(Attributes::value_type) + name.size() + value.size();
  if (++objects_ > limits::kNodes) refuse("nodes", limits::kNodes);
  if ((text_bytes_ += bytes) > limits::kDecodedBytes / 4)
    refuse("bytes of names and points", limits::kDecodedBytes / 4);
}

void TreeBuilder::add_tree(const one_s::Node& node, const Inherited& from, const one_s::Placement* placement) {
  const std::optional<Inherited> below = add_node(node, from, placement);
  if (!below) return;
  for (const one_s::Node* child : node.children) add_tree(*child, *below);
}

std::optional<Inherited> TreeBuilder::add_node(const one_s::Node& node, Inherited from,
                                               const one_s::Placement* placement) {
  Attributes attributes = flatten(node.xml);
  count(node.name.size(), attributes);
  if (from.depth++ > limits::kNesting) refuse("levels of nesting", limits::kNesting);
  if (!placement) placement = &node.placement;
  visits.push_back({&node, placement});
  if (!is_finite_placement(*placement)) {
    scene_.warnings.add("dropped nodes whose transform is not finite, with all below them", node.name);
    return std::nullopt;
  }
  inherit_from(node, from);

  const MotionTarget target = targets[&node] = add_transform(node, *placement, from.parent);
  for (Index i = target.outer; i <= target.inner; ++i) from.mirrored ^= mirrors(to_matrix(scene_.nodes[i].transform));
  const bool has_skeleton = node.toon_mesh && !node.toon_mesh->bones.empty() && scene_.kind == SceneKind::character;
  const Index mesh = has_skeleton
                         ? meshes_.mesh_for(node, from.properties, false, add_skeleton(*node.toon_mesh, target.inner))
                         : meshes_.mesh_for(node, from.properties, from.mirrored);
  visits.back() = {&node,        placement,       has_skeleton ? append(scene_.nodes, Node{node.name}) : target.inner,
                   target.outer, from.properties, from.other_properties};
  if (has_skeleton) scene_.nodes[target.inner].name = "skeleton";
  Node& added = scene_.nodes[visits.back().node];
  added.mesh = mesh;
  added.hidden = from.hidden || (from.parent_has_inv && mesh != kNoIndex);
  added.solid = from.movable ? from.obstacle && from.parent_has_ob : node.vertices && road_tag(from.properties);
  added.attributes = std::move(attributes);
  add_behaviour(node, target);

  from.parent = node.type == one_s::Class::ReBillboard ? add_billboard(node, target.inner) : target.inner;
  from.parent_has_ob = node.xml && node.xml->child("ob");
  from.parent_has_inv = node.xml && node.xml->child("inv");
  return from;
}

/// One node where the basis is a plain rotation, as it nearly always is; otherwise two.
MotionTarget TreeBuilder::add_transform(const one_s::Node& node, const one_s::Placement& place, Index parent) {
  const vec3 scale = scale_from_z_up(place.scale);
  SplitBasis basis = split_basis(from_z_up(dmat3(place.basis)));
  basis.outer.translation = from_z_up(place.position);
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

std::vector<Bone> TreeBuilder::add_skeleton(const one_s::ToonMesh& mesh, Index parent) {
  if (mesh.bones.size() > limits::kBones) refuse("bones", limits::kBones);
  Skeleton& skeleton = skeletons.emplace_back();
  std::vector<Bone> bones;
  for (const one_s::ToonMesh::Bone& stored : mesh.bones) {
    count(0);
    Node node{fmt::format("bone{:02}", bones.size()), parent};
    // One that is not enabled counts as the identity, and so hangs from no other.
    const bool is_enabled = stored.enabled != 0;
    if (is_enabled && stored.parent < bones.size()) node.parent = bones[stored.parent].node;
    if (is_enabled && std::ranges::all_of(stored.local_bind, [](vec4 row) { return is_finite(row); })) {
      const dmat4 local = bone_matrix(stored.local_bind);
      node.transform = split_basis(dmat3(local)).outer;
      node.transform.translation = local[3];
    }
    bones.push_back({append(scene_.nodes, std::move(node)), is_enabled ? bone_matrix(stored.inverse_bind) : dmat4(1)});
    skeleton.nodes.push_back(bones.back().node);
    skeleton.enabled.push_back(is_enabled);
  }
  return bones;
}

/// It turns the game's own +Z to the camera, and a Scene's billboard the Scene's. So that one lies between two nodes
/// that change the axes there and back. Returns the node for its children.
Index TreeBuilder::add_billboard(const one_s::Node& node, Index parent) {
  scene_.nodes[parent].attributes.emplace_back("billboard", "true");
  const Billboard mode = node.sort_bias < kBillboardModes.size() ? kBillboardModes[node.sort_bias] : Billboard::none;
  if (mode == Billboard::none) {
    scene_.warnings.add(Omission::billboard, node.name);
    return parent;
  }
  const quat to_game_axes = billboard_turn();
  const Index pivot =
      append(scene_.nodes,
             Node{.name = node.name, .parent = parent, .transform = {.rotation = to_game_axes}, .billboard = mode});
  return append(scene_.nodes, Node{node.name, pivot, {.rotation = glm::conjugate(to_game_axes)}});
}

void TreeBuilder::add_behaviour(const one_s::Node& node, MotionTarget target) {
  const std::string name = node.name.empty() ? "(unnamed)" : node.name;
  if (node.motion) animator_.add_motion(*node.motion, target, name);
  if (node.visibility) animator_.add_visibility(*node.visibility, target.outer, name);
  if (node.path) scene_.warnings.add(Omission::motion_along_a_path, name);
  if (node.lens_animated) scene_.warnings.add(Omission::animated_lens, name);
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

}  // namespace paddock::kartrider
