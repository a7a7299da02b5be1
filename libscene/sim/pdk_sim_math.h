/* What the simulation's sources share. */
#ifndef PDK_SIM_MATH_H
#define PDK_SIM_MATH_H

#include <math.h>
#include <string.h>

#include "paddock_sim.h"

/* A race must repeat wherever it is compiled. So a multiplication and an addition must not be fused, as GCC does by
 * default where the processor can. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && (defined(__FP_FAST_FMAF) || defined(__FP_FAST_FMA))
#pragma GCC optimize("fp-contract=off")
#endif

#define SIM_PI 3.14159265358979323846
#define SIM_RADIANS ((float)(SIM_PI / 180))

#define KR_GRAVITY 58.8f
#define KR_FLATTEST_WALL 0.65f /* As the height of a normal. */

static inline float at_most(float value, float limit) { return value < limit ? value : limit; }
static inline float at_least(float value, float limit) { return value > limit ? value : limit; }
static inline float clamped(float value, float low, float high) { return at_most(at_least(value, low), high); }
static inline float seconds_of(uint32_t ms) { return (float)ms * 0.001f; }

static inline pdk_vec3 vec(float x, float y, float z) {
  const pdk_vec3 v = {x, y, z};
  return v;
}
static inline pdk_vec3 times(pdk_vec3 v, float factor) { return vec(v.x * factor, v.y * factor, v.z * factor); }
static inline pdk_vec3 along(pdk_vec3 from, pdk_vec3 step, float t) {
  return vec(from.x + step.x * t, from.y + step.y * t, from.z + step.z * t);
}
static inline pdk_vec3 minus(pdk_vec3 a, pdk_vec3 b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline pdk_vec3 flat(pdk_vec3 v) { return vec(v.x, 0, v.z); }
static inline float dot(pdk_vec3 a, pdk_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline pdk_vec3 cross(pdk_vec3 a, pdk_vec3 b) {
  return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline float length(pdk_vec3 v) { return sqrtf(dot(v, v)); }
/* Zero stays zero. */
static inline pdk_vec3 unit(pdk_vec3 v) { return dot(v, v) > 0 ? times(v, 1 / length(v)) : vec(0, 0, 0); }

static inline pdk_vec3 left_of(pdk_quat q) {
  return vec(1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w));
}
static inline pdk_vec3 up_of(pdk_quat q) {
  return vec(2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w));
}
static inline pdk_vec3 forward_of(pdk_quat q) {
  return vec(2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y));
}
/* A vector of the frame of `q`, in the world's. */
static inline pdk_vec3 turned(pdk_quat q, pdk_vec3 v) {
  return along(along(times(left_of(q), v.x), up_of(q), v.y), forward_of(q), v.z);
}
static inline pdk_quat unit_quat(float x, float y, float z, float w) {
  const float factor = 1 / sqrtf(x * x + y * y + z * z + w * w);
  const pdk_quat q = {x * factor, y * factor, z * factor, w * factor};
  return q;
}

/* `b`, and then `a`. */
static inline pdk_quat composed(pdk_quat a, pdk_quat b) {
  return unit_quat(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}
/* `axis` is of unit length. */
static inline pdk_quat turn_about(pdk_vec3 axis, float radians) {
  const pdk_vec3 part = times(axis, sinf(radians / 2));
  const pdk_quat q = {part.x, part.y, part.z, cosf(radians / 2)};
  return q;
}

/* The turn that makes +Z `forward`, and +Y as near to `up` as it can. */
pdk_quat pdk_sim_facing(pdk_vec3 forward, pdk_vec3 up);
pdk_pose pdk_sim_start_or_origin(const pdk_pose* start);
pdk_pose pdk_sim_in_game_units(const pdk_world* world, const pdk_pose* pose);
/* Follows a move that is given in the game's units. */
uint32_t pdk_sim_move_race(const pdk_world* world, pdk_race* race, pdk_vec3 from, pdk_vec3 to, float body_height);
/* Takes an item box that a kart with a gauge is in, and brings back the last one. */
void pdk_sim_take_box(const pdk_world* world, pdk_kr_racer* racer, uint32_t ms);

#endif
