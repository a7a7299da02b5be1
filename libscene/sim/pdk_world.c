/* What the games' races have in common. */
#include "pdk_sim_math.h"

void pdk_world_begin(const pdk_scene* scene, float scale, pdk_world* world) {
  float lowest = 0;
  for (uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
    for (int corner = 0; corner < 3; ++corner) lowest = at_most(pdk_triangle_at(scene, i)->corners[corner].y, lowest);
  }
  memset(world, 0, sizeof *world);
  world->scene = scene;
  world->scale = scale;
  /* Later clients of KartRider use -5, and some tracks go lower. */
  world->fall_height = lowest - 5 * at_least(scale, 1);
}

uint32_t pdk_warp_target(const pdk_scene* scene, const pdk_race* race) {
  const pdk_gate* gate = pdk_gate_at(scene, race->gate);
  const int warps = gate && gate->next.count > 0 && strcmp(pdk_string(scene, gate->tag), PDK_WARP_TAG) == 0;
  return warps ? pdk_link_at(scene, gate->next.first) : PDK_NONE;
}

uint32_t pdk_clock_note(pdk_clock* clock, const pdk_race* race, uint32_t events) {
  if (!(events & PDK_FINISHED) && !((events & PDK_BEGAN_LAP) && race->lap > 1)) return events;
  clock->last_lap = clock->now - clock->lap_start;
  if (clock->best_lap == 0 || clock->last_lap < clock->best_lap) clock->best_lap = clock->last_lap;
  clock->lap_start = clock->now;
  return events | PDK_ENDED_LAP;
}

pdk_quat pdk_sim_facing(pdk_vec3 forward, pdk_vec3 up) {
  const pdk_vec3 z = dot(forward, forward) > 0 ? unit(forward) : vec(0, 0, 1);
  const pdk_vec3 side = cross(up, z);
  const pdk_vec3 x = unit(dot(side, side) > 1e-12f ? side : cross(vec(z.y, z.z, -z.x), z)), y = cross(z, x);
  /* Of four ways to the quaternion, the one that divides by the most. */
  if (x.x + y.y + z.z > 0) return unit_quat(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z);
  if (x.x >= y.y && x.x >= z.z) return unit_quat(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y);
  if (y.y >= z.z) return unit_quat(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
  return unit_quat(z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x);
}

pdk_pose pdk_sim_start_or_origin(const pdk_pose* start) {
  const pdk_pose origin = {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}};
  return start ? *start : origin;
}

pdk_pose pdk_sim_in_game_units(const pdk_world* world, const pdk_pose* pose) {
  const pdk_pose scaled = {times(pose->position, 1 / world->scale), pose->forward, pose->up};
  return scaled;
}

/* A gate may end at the road, so it is the middle of the body that goes through. */
uint32_t pdk_sim_move_race(const pdk_world* world, pdk_race* race, pdk_vec3 from, pdk_vec3 to, float body_height) {
  from.y += body_height;
  to.y += body_height;
  return pdk_race_move(world->scene, race, times(from, world->scale), times(to, world->scale));
}
