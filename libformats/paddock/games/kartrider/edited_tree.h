#pragma once

#include <set>

#include "paddock/games/kartrider/edited_pairs.h"

namespace paddock::kartrider {

/// Makes the node trees of an edited track. A node that has not changed, and has nothing changed below it, is the
/// original.
class TreeEditor {
 public:
  /// New nodes go into `document`.
  TreeEditor(const ClassifiedScene& original, const BuiltScene& built, const ClassifiedScene& edited, Looks& looks,
             one_s::Document& document, Warnings& warnings);

  /// Call these in the order of the visits: the scene first, which gets the added shapes, and then each movable
  /// object's model.
  const one_s::Node* edit_scene(const one_s::Node& root);
  const one_s::Node* edit_model(const one_s::Node& root, const one_s::Placement* placement = nullptr);
  /// Warns of changes to the invisible volumes, which lie in no tree and stay as they were.
  void check_volumes();

 private:
  /// What a node hands down.
  struct Above {
    dmat4 world{1};  ///< In the Scene's axes.
    one_s::Properties properties;
    bool is_animated = false;
  };
  using Nodes = std::vector<const one_s::Node*>;

  Nodes edit(const one_s::Node& node, const Above& above);
  Nodes nodes_for(const Shape& shape, const one_s::Node& model, const Above& above, const Visit* own);
  const one_s::Node* with_added_shapes(const one_s::Node& node, const Above& above);
  void check_square(const Shape& shape);
  const one_s::Node* finished(one_s::Node node);
  Bounds true_bounds(const one_s::Node& node);

  const Scene& original_;
  std::span<const Visit> visits_;
  const Scene& edited_;
  Looks& looks_;
  one_s::Document& document_;
  Warnings& warnings_;
  Pairing pairing_;
  std::set<Index> unvisited_;
  std::map<const one_s::Node*, Bounds> bounds_;
};

/// Takes a matrix in the Scene's axes.
one_s::Placement placement_of(const dmat4& matrix);

}  // namespace paddock::kartrider
