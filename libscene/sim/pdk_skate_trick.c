/* The transitions around state 202, and that state, as published (sections 1 and 2). Nothing here is a choice. */
#include "pdk_skate.h"

#define SHORTEST_FLIGHT 0.08f /* Seconds. */
enum { kFramesOffARail = 10, kFramesToRelease = 4, kTrickWipeoutMode = 1 };

pdk_sk_state pdk_sk_next_state(pdk_sk_state state, const pdk_sk_situation* situation) {
  if (situation->asks_for_wipeout) return PDK_SK_WIPEOUT;
  if (state == PDK_SK_DARKSLIDE || state == PDK_SK_FIFTY_FIFTY) {
    if (situation->trick_flag) return PDK_SK_TRICK;
    return situation->has_jumped_off ? PDK_SK_AIR : state;
  }
  if (state == PDK_SK_TRICK) return situation->trick_flag ? state : PDK_SK_AIR;
  if (state != PDK_SK_AIR || (float)situation->frames_in_state * SK_DT < SHORTEST_FLIGHT) return state;

  if (situation->has_landed) return PDK_SK_GROUND;
  if (!situation->meets_rail || situation->frames_since_rail_jump <= kFramesOffARail) return state;
  return situation->is_upturned ? PDK_SK_DARKSLIDE : PDK_SK_FIFTY_FIFTY;
}

void pdk_sk_enter_trick(pdk_sk_trick* trick) {
  trick->authored_velocity = vec(0, 0, 0);
  trick->free_frames = trick->released = 0;
  if (trick->wipeout_mode != kTrickWipeoutMode) trick->lost_balance = 0;
  trick->wipeout_mode = kTrickWipeoutMode;
}

static float drag_for(const pdk_sk_handling* board, const pdk_sk_drag_settings* settings) {
  if (board->is_braking && board->speed < 2 * settings->braking_speed && !board->is_in_manual &&
      !board->has_manual_drag)
    return 1;
  if (board->is_in_manual && board->speed < settings->manual_speed && board->ground_normal_y >= settings->level_ground)
    return settings->manual_drag;
  return 0;
}

void pdk_sk_before_moving(pdk_sk_trick* trick, const pdk_sk_animation* animation, const pdk_sk_handling* last_frame,
                          const pdk_sk_drag_settings* settings, pdk_quat* heading) {
  if (!trick->released) {
    trick->free_frames = last_frame->has_touched ? 0 : trick->free_frames + 1;
    trick->released = trick->free_frames == kFramesToRelease;
  }
  trick->authored_velocity = times(turned(*heading, animation->displacement), PDK_SK_FRAMES_A_SECOND);
  *heading = composed(*heading, turn_about(vec(0, 1, 0), animation->turn));
  trick->steering = 0;
  trick->wheels_follow_difficulty = 1;
  if (!last_frame->is_pushed_out) trick->drag = drag_for(last_frame, settings);
}

void pdk_sk_move_body(pdk_vec3* position, pdk_vec3* velocity, pdk_vec3 acceleration, float drag) {
  *velocity = along(*velocity, acceleration, SK_DT);
  *position = along(*position, *velocity, SK_DT);
  *velocity = times(*velocity, 1 - drag);
}

float pdk_sk_wipeout_scale(const pdk_sk_trick* trick) { return trick->released ? 0.5f : 2; }

int pdk_sk_is_pinched(const pdk_sk_trick* trick, const pdk_vec3* normals, uint32_t count, pdk_vec3 rider_up,
                      float limit) {
  float least = INFINITY, greatest = -INFINITY;
  for (uint32_t i = 0; i < count; ++i) {
    least = at_most(dot(normals[i], rider_up), least);
    greatest = at_least(dot(normals[i], rider_up), greatest);
  }
  const float spread = count > 0 ? greatest - least : 0;
  return spread > limit * pdk_sk_wipeout_scale(trick);
}

pdk_vec3 pdk_sk_blend_velocity(const pdk_sk_trick* trick, const pdk_sk_animation* animation, pdk_vec3 velocity) {
  const float blend = 0.9f, gain = 1.4f;
  if (animation->danger_zone) return velocity;
  const pdk_vec3 authored = trick->authored_velocity;
  const pdk_vec3 way = length(authored) > 1e-6f ? unit(authored) : vec(0, 0, 0);
  return along(along(velocity, way, -blend * dot(velocity, way)), authored, blend * gain);
}

void pdk_sk_leave_trick(pdk_sk_trick* trick) {
  trick->drag = 0;
  trick->wheels_follow_difficulty = 0;
}
