#pragma once

#include "classify/verdict.h"
#include "paddock.h"

/// Between the Scene's types and the runtime's.
namespace paddock {

inline pdk_vec3 to_pdk(vec3 v) { return {v.x, v.y, v.z}; }
inline vec3 from_pdk(pdk_vec3 v) { return {v.x, v.y, v.z}; }
inline pdk_pose to_pdk(const Pose& pose) { return {to_pdk(pose.position), to_pdk(pose.forward), to_pdk(pose.up)}; }
inline Pose from_pdk(const pdk_pose& pose) {
  return {from_pdk(pose.position), from_pdk(pose.forward), from_pdk(pose.up)};
}
inline pdk_facet to_pdk(const Triangle& t) { return {{to_pdk(t[0]), to_pdk(t[1]), to_pdk(t[2])}}; }
inline Triangle from_pdk(const pdk_vec3 (&corners)[3]) {
  return {from_pdk(corners[0]), from_pdk(corners[1]), from_pdk(corners[2])};
}
inline pdk_matrix to_pdk(const dmat4& m) {
  return {to_pdk(vec3(m[0])), to_pdk(vec3(m[1])), to_pdk(vec3(m[2])), to_pdk(vec3(m[3]))};
}
inline dmat4 from_pdk(const pdk_matrix& m) {
  return glm::dmat4x3(from_pdk(m.x), from_pdk(m.y), from_pdk(m.z), from_pdk(m.origin));
}

/// The runtime's bit for each Tag.
constexpr std::array<std::uint32_t, 4> kTagBits{0, PDK_GROUND, PDK_WALL, PDK_CEILING};

}  // namespace paddock
