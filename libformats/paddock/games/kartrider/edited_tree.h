#pragma once

#include "paddock/games/kartrider/edited_meshes.h"
#include "paddock/games/kartrider/edited_outline.h"

namespace paddock::kartrider {

/// Makes the node trees of an edited scene. They follow the edited hierarchy, and each node starts as a copy of the one
/// that it was read from, so it keeps what a Scene does not hold. A node in which nothing has changed, and below which
/// nothing has, is the original itself.
class TreeWriter {
 public:
  TreeWriter(const TrackEdit& edit, const SceneObjects& wanted, const Outline& outline);

  const one_s::Node* write_scene();

  struct Model {
    const one_s::Node* root = nullptr;
    one_s::Placement placement;  ///< It replaces the root's own.
  };
  /// Of the movable object that `group` stands for.
  Model write_model(Index group, bool is_obstacle);

 private:
  /// What a node hands down.
  struct Above : Inherited {
    dmat4 world{1};  ///< As it has been written, in the Scene's axes.
  };
  /// The nodes of the scene that become one node of the game.
  struct Chain {
    Index first = 0;
    Index holder = 0;  ///< Of the faces and the attributes.
    Index last = 0;    ///< The parent of the children.
    const Visit* own = nullptr;
    bool has_own_frame = false;  ///< It begins where `own` did, so the original's transform can stand for its own.
    Billboard billboard = Billboard::none;
  };

  Chain chain_at(Index node) const;
  Index only_child_of(Index node) const;
  bool keeps_its_transform(Index node, Index source) const;
  bool keeps_its_motion(Index node, Index source) const;

  const one_s::Node* write_node(Index first, const Above& above, bool is_model_root = false);
  std::string name_chain(const Chain& chain) const;
  void set_transform(const Chain& chain, const Above& above, one_s::Node& node);
  void set_class(const Chain& chain, one_s::Node& node) const;
  /// Returns the parts that the node cannot hold itself.
  std::span<const MeshPart> set_faces(const Chain& chain, const Above& above, one_s::Node& node);
  void hold(const MeshPart& part, const Inherited& above, one_s::Node& node);
  std::vector<const one_s::Node*> write_children(std::span<const Index> children, const Above& above,
                                                 const one_s::Node* source);
  const one_s::Node* write_group(std::string name, const dmat4& matrix, std::vector<const one_s::Node*> children,
                                 const Bounds& bounds);
  void check_square(Index node) const;

  const TrackEdit& edit_;
  const SceneObjects& wanted_;
  const Outline& outline_;
  PropertyWriter properties_;
  MeshWriter meshes_;
  ControllerWriter controllers_;
  std::map<Index, const Visit*> visits_;  ///< By the original's nodes.
  std::set<const one_s::Node*> unread_;   ///< The reader has dropped them, so no edit can have touched them.
  std::map<Index, const Camera*> cameras_, original_cameras_;
};

}  // namespace paddock::kartrider
