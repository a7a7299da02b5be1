#pragma once

#include "paddock/games/kartrider/one_s_meshes.h"

namespace paddock::kartrider {

using OtherProperties = decltype(one_s::Node::other_properties);

/// What became of a node, each time that the walk met it.
struct Visit {
  const one_s::Node* source = nullptr;
  const one_s::Placement* placement = nullptr;  ///< Its own, or the one that replaces that.
  Index node = kNoIndex;   ///< The scene's node that has its mesh; none if it was dropped with all below it.
  Index outer = kNoIndex;  ///< That one, or its parent if the transform needed two.
  // Its own and inherited ones.
  one_s::Properties properties;
  OtherProperties other_properties{};
};

/// What a node hands down to its children.
struct Inherited {
  Index parent = kNoIndex;
  one_s::Properties properties;
  OtherProperties other_properties{};
  std::size_t depth = 0;
  bool hidden = false;
  bool mirrored = false;
  bool movable = false;   ///< Part of a movable object, where `road` means nothing.
  bool obstacle = false;  ///< That object is an obstacle.
  bool parent_has_ob = false;
  bool parent_has_inv = false;  ///< Its meshes stand in for collision, and are not drawn.
};

/// Takes over the properties that `node` has, and whether it is hidden.
void inherit_from(const one_s::Node& node, Inherited& inherited);

/// The facing modes of a ReBillboard, by their numbers.
inline constexpr std::array kBillboardModes{Billboard::none,    Billboard::rolled,   Billboard::none,
                                            Billboard::upright, Billboard::parallel, Billboard::facing};
/// Turns the Scene's +Z to the game's.
quat billboard_turn();

/// The bones of a skinned mesh.
struct Skeleton {
  std::vector<Index> nodes;
  std::vector<bool> enabled;
};

bool is_finite_placement(const one_s::Placement& place);

/// The attributes of each child of a `property` element, as "child.attribute".
Attributes flatten(const XmlElement* xml);

/// Adds the nodes of one `.1s` file to the scene, with their meshes and their motion.
class TreeBuilder {
 public:
  /// `texture_kind` is what the importer is asked for.
  TreeBuilder(Importer& importer, Animator& animator, const std::string& texture_kind = "texture")
      : importer_(importer), scene_(importer.scene()), animator_(animator), meshes_(importer, animator, texture_kind) {}

  /// A `placement` replaces the node's own.
  void add_tree(const one_s::Node& node, const Inherited& from, const one_s::Placement* placement = nullptr);
  /// Without its children. Returns what they inherit, or nothing if it is dropped.
  std::optional<Inherited> add_node(const one_s::Node& node, Inherited from,
                                    const one_s::Placement* placement = nullptr);
  /// Counts one more object, with that much text, towards the limits. Throws Error past them.
  void count(std::size_t bytes, const Attributes& attributes = {});

  std::vector<Visit> visits;
  std::map<const one_s::Node*, MotionTarget> targets;
  std::vector<Skeleton> skeletons;  ///< Only a character has any.

 private:
  [[noreturn]] void refuse(std::string_view what, std::size_t limit) const;
  MotionTarget add_transform(const one_s::Node& node, const one_s::Placement& place, Index parent);
  std::vector<Bone> add_skeleton(const one_s::ToonMesh& mesh, Index parent);
  Index add_billboard(const one_s::Node& node, Index parent);
  void add_behaviour(const one_s::Node& node, MotionTarget target);

  Importer& importer_;
  Scene& scene_;
  Animator& animator_;
  OneSMeshes meshes_;
  std::size_t objects_ = 0;
  std::size_t text_bytes_ = 0;
};

}  // namespace paddock::kartrider
