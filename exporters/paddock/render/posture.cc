#include "paddock/render/posture.h"

namespace paddock {

Posture::Posture(const pdk_scene* scene)
    : scene_(scene),
      nodes_(pdk_count(scene, PDK_NODES)),
      materials_(pdk_count(scene, PDK_MATERIALS)),
      weights_(pdk_weight_count(scene)) {
  const pdk_posture posture = raw();
  pdk_rest(scene, &posture);
}

pdk_posture Posture::raw() const {
  // The runtime has one type for a posture that it reads and for one that it changes.
  auto& self = const_cast<Posture&>(*this);
  return {self.nodes_.data(), self.materials_.data(), self.weights_.data()};
}

void Posture::play(std::uint32_t animation, double seconds, float share) {
  const pdk_posture posture = raw();
  pdk_play(scene_, animation, seconds, share, &posture);
}

void Posture::play_all(double seconds) {
  const pdk_posture posture = raw();
  pdk_play_all(scene_, seconds, &posture);
}

void Posture::place(const std::optional<Pose>& camera) {
  const pdk_posture posture = raw();
  const pdk_pose eye = to_pdk(camera.value_or(Pose()));
  pdk_place_nodes(scene_, camera ? &eye : nullptr, &posture);
}

Posture::Vertices Posture::deformed(std::uint32_t node, std::uint32_t primitive) const {
  const std::size_t count = pdk_primitive_at(scene_, primitive)->vertices.count;
  Vertices vertices{std::vector<pdk_vec3>(count), std::vector<vec2>(count)};
  const pdk_posture posture = raw();
  pdk_deform(scene_, &posture, node, primitive, vertices.positions.data(), nullptr,
             reinterpret_cast<float*>(vertices.uvs.data()));
  return vertices;
}

Posture posture_at(const pdk_scene* scene, double seconds, const std::optional<Pose>& camera) {
  Posture posture(scene);
  posture.play_all(seconds);
  posture.place(camera);
  return posture;
}

}  // namespace paddock
