/* Distances along a course. */
#include "pdk_math.h"

static const pdk_pose* frame_of(const pdk_scene* scene, const pdk_gate* gate, uint32_t i) {
  return pdk_pose_at(scene, gate->line.first + i);
}

/* From frame i - 1 to frame i. */
static double leg_length(const pdk_scene* scene, const pdk_gate* gate, uint32_t i) {
  const pdk_vec3 leg = pdk_sub(frame_of(scene, gate, i)->position, frame_of(scene, gate, i - 1)->position);
  return pdk_dot(leg, leg) > 0 ? pdk_sqrt(pdk_dot(leg, leg)) : 0;
}

static double length_up_to(const pdk_scene* scene, const pdk_gate* gate, uint32_t frames) {
  double length = 0;
  for (uint32_t i = 1; i < frames; ++i) length += leg_length(scene, gate, i);
  return length;
}

static int ends_lap(const pdk_scene* scene, const pdk_gate* gate) {
  for (uint32_t i = 0; i < gate->next.count; ++i) {
    if (pdk_link_at(scene, gate->next.first + i) == 0) return 1;
  }
  return gate->next.count == 0;
}

static const pdk_gate* first_way(const pdk_scene* scene, const pdk_gate* gate) {
  return gate->next.count == 0 ? NULL : pdk_gate_at(scene, pdk_link_at(scene, gate->next.first));
}

static double length_to_end(const pdk_scene* scene, const pdk_gate* gate) {
  double length = 0;
  for (uint32_t left = pdk_count(scene, PDK_GATES); gate && left > 0; --left) {
    length += length_up_to(scene, gate, gate->line.count);
    gate = ends_lap(scene, gate) ? NULL : first_way(scene, gate);
  }
  return length;
}

/* As KartRider measures it: up to the last frame that the point is past, and from there along that frame. */
static double distance_into(const pdk_scene* scene, const pdk_gate* gate, pdk_vec3 point) {
  uint32_t passed = 0;
  double beyond = 0;
  for (; passed < gate->line.count; ++passed) {
    const pdk_pose* frame = frame_of(scene, gate, passed);
    const float ahead = pdk_dot(pdk_sub(point, frame->position), frame->forward);
    if (!(ahead >= 0)) break;
    beyond = ahead;
  }
  const double distance = length_up_to(scene, gate, passed) + beyond;
  const double whole = length_up_to(scene, gate, gate->line.count);
  return distance < whole ? distance : whole;
}

static const pdk_gate* gate_of(const pdk_scene* scene, const pdk_race* race) {
  return pdk_get_course(scene) ? pdk_gate_at(scene, race->gate) : NULL;
}

float pdk_course_length(const pdk_scene* scene) {
  return pdk_get_course(scene) ? (float)length_to_end(scene, pdk_gate_at(scene, 0)) : 0;
}

float pdk_race_distance(const pdk_scene* scene, const pdk_race* race, pdk_vec3 position) {
  const pdk_gate* gate = gate_of(scene, race);
  if (!gate) return 0;
  if (race->open && race->crossings == 0)
    return pdk_min(pdk_dot(pdk_sub(position, frame_of(scene, gate, 0)->position), gate->normal), 0);
  return (float)(race->crossings * length_to_end(scene, pdk_gate_at(scene, 0)) - length_to_end(scene, gate) +
                 distance_into(scene, gate, position));
}

static pdk_vec3 unit_or(pdk_vec3 v, pdk_vec3 otherwise) {
  return pdk_dot(v, v) > 0 ? pdk_along(pdk_v3(0, 0, 0), v, (float)(1 / pdk_sqrt(pdk_dot(v, v)))) : otherwise;
}

int pdk_race_pose_ahead(const pdk_scene* scene, const pdk_race* race, pdk_vec3 position, float distance,
                        pdk_pose* pose) {
  const pdk_gate* gate = gate_of(scene, race);
  if (!gate) return 0;
  const double lap = pdk_course_length(scene);
  double left = distance > 0 ? distance : 0;
  if (!race->open && lap > 0 && left / lap < 1e15) left -= lap * (double)(int64_t)(left / lap);
  left += distance_into(scene, gate, position);
  for (uint32_t visited = 0; gate && visited <= 2 * pdk_count(scene, PDK_GATES); ++visited) {
    *pose = *frame_of(scene, gate, 0);
    for (uint32_t i = 1; i < gate->line.count; ++i) {
      const double length = leg_length(scene, gate, i);
      if (left < length) {
        const pdk_vec3 leg = pdk_sub(frame_of(scene, gate, i)->position, pose->position);
        pose->position = pdk_along(pose->position, leg, (float)(left / length));
        pose->forward = unit_or(leg, pose->forward);
        return 1;
      }
      left -= length;
      *pose = *frame_of(scene, gate, i);
    }
    gate = first_way(scene, gate);
  }
  return 1;
}

void pdk_race_rank(const pdk_race* races, const float* distances, uint32_t count, uint32_t* places) {
  /* A finisher's place stands, and a new one takes the next. Until the end, the top bit marks those who have theirs. */
  const uint32_t kSettled = 0x80000000u;
  uint32_t finishers = 0;
  for (uint32_t i = 0; i < count; ++i) places[i] &= ~kSettled;
  for (;;) {
    uint32_t first = PDK_NONE;
    for (uint32_t i = 0; i < count; ++i) {
      if (races[i].finished && !(places[i] & kSettled) && (first == PDK_NONE || places[i] < places[first])) first = i;
    }
    if (first == PDK_NONE) break;
    places[first] = ++finishers | kSettled;
  }
  for (uint32_t i = 0; i < count; ++i) {
    places[i] = races[i].finished ? places[i] & ~kSettled : finishers + 1;
    for (uint32_t other = 0; other < count && !races[i].finished; ++other) {
      if (!races[other].finished)
        places[i] += distances[other] == distances[i] ? other < i : distances[other] > distances[i];
    }
  }
}
