#pragma once

#include "paddock.h"
#include "paddock/scene/verdict.h"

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

template <class Enum>
constexpr std::uint32_t number_of(Enum value) {
  return static_cast<std::uint32_t>(value);
}

// Packs store these enums by number, so the two sides must never drift apart.
static_assert(number_of(Role::none) == PDK_ROLE_NONE && number_of(Role::gate) == PDK_ROLE_GATE &&
              number_of(Role::trigger) == PDK_ROLE_TRIGGER && number_of(Role::marker) == PDK_ROLE_MARKER &&
              number_of(Role::template_) == PDK_ROLE_TEMPLATE);
static_assert(number_of(AlphaMode::opaque) == PDK_OPAQUE && number_of(AlphaMode::mask) == PDK_MASK &&
              number_of(AlphaMode::blend) == PDK_BLEND);
static_assert(number_of(Wrap::repeat) == PDK_REPEAT && number_of(Wrap::mirror) == PDK_MIRROR &&
              number_of(Wrap::clamp) == PDK_CLAMP);
static_assert(number_of(ChannelPath::translation) == PDK_TRANSLATION &&
              number_of(ChannelPath::rotation) == PDK_ROTATION && number_of(ChannelPath::scale) == PDK_SCALE);
static_assert(number_of(Billboard::upright) == PDK_UPRIGHT && number_of(Billboard::facing) == PDK_FACING &&
              number_of(Billboard::parallel) == PDK_PARALLEL && number_of(Billboard::rolled) == PDK_ROLLED);
static_assert(number_of(BodyShape::box) == PDK_BOX_BODY && number_of(BodyShape::sphere) == PDK_SPHERE_BODY);
static_assert(kTagBits[number_of(Tag::none)] == 0 && kTagBits[number_of(Tag::ground)] == PDK_GROUND &&
              kTagBits[number_of(Tag::wall)] == PDK_WALL && kTagBits[number_of(Tag::ceiling)] == PDK_CEILING);
// And vertex arrays are copied as they lie.
static_assert(sizeof(vec3) == sizeof(pdk_vec3) && sizeof(vec2) == 8 && sizeof(Rgba) == 4 && sizeof(Face) == 12);

}  // namespace paddock
