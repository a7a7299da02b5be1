#pragma once

#include <vector>

#include "paddock.hpp"
#include "paddock/scene/runtime_types.h"

namespace paddock {

/// A packed scene at one moment: the runtime's pdk_posture, with its memory. It starts as the still. The scene must
/// outlive it.
class Posture {
 public:
  explicit Posture(const pdk_scene* scene);

  /// Call place() after these.
  void play(std::uint32_t animation, double seconds, float share = 1);
  void play_all(double seconds);
  /// Billboards turn to the `camera`, if there is one.
  void place(const std::optional<Pose>& camera = {});

  glm::mat4 matrix(std::uint32_t node) const { return from_pdk(nodes_[node].world); }
  /// Of that node alone, and not of those below it.
  void set_matrix(std::uint32_t node, const glm::mat4& matrix) { nodes_[node].world = to_pdk(dmat4(matrix)); }
  /// Of that node alone. Call it after place().
  void hide(std::uint32_t node) { nodes_[node].shown = 0; }
  bool shows(std::uint32_t node) const { return nodes_[node].shown != 0; }
  const pdk_material_state& material(std::uint32_t index) const { return materials_[index]; }

  struct Vertices {
    std::vector<pdk_vec3> positions;  ///< In world space.
    std::vector<vec2> uvs;
  };
  Vertices deformed(std::uint32_t node, std::uint32_t primitive) const;

 private:
  pdk_posture raw() const;

  const pdk_scene* scene_;
  std::vector<pdk_node_state> nodes_;
  std::vector<pdk_material_state> materials_;
  std::vector<float> weights_;
};

/// With all but its clips playing.
Posture posture_at(const pdk_scene* scene, double seconds, const std::optional<Pose>& camera = {});

}  // namespace paddock
