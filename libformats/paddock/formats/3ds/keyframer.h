#pragma once

#include <vector>

#include "paddock/formats/3ds/3ds.h"

namespace paddock::tds {

/// Says where each node of a document is at any frame, in the Scene's axes.
class Keyframer {
 public:
  /// Drops keys that are not finite, sorts the rest, and makes a root of any node with a missing or circular parent.
  Keyframer(std::vector<StoredNode> nodes, Warnings& warnings, std::string_view file);

  const std::vector<StoredNode>& nodes() const { return nodes_; }
  /// Parents before their children.
  const std::vector<Index>& order() const { return order_; }
  Index parent(Index node) const { return parents_[node]; }
  /// The frame of the last key of a track that moves; 0 if nothing does.
  std::int32_t last_frame() const { return last_frame_; }

  vec3 translation(Index node, std::int32_t frame) const;
  quat rotation(Index node, std::int32_t frame) const;
  vec3 scale(Index node, std::int32_t frame) const;
  float roll(Index node, std::int32_t frame) const;
  Transform local(Index node, std::int32_t frame) const {
    return {translation(node, frame), rotation(node, frame), scale(node, frame)};
  }
  vec3 world_position(Index node, std::int32_t frame) const;

 private:
  void link_parents(Warnings& warnings, std::string_view file);

  std::vector<StoredNode> nodes_;
  std::vector<std::vector<glm::dquat>> orientations_;  ///< After each rotation key.
  std::vector<Index> parents_;
  std::vector<Index> order_;
  std::int32_t last_frame_ = 0;
};

/// Every whole frame from `first` to `last`, or evenly spread ones if they are very many. None is before frame 0.
std::vector<std::int32_t> frames_between(std::int32_t first, std::int32_t last);

}  // namespace paddock::tds
