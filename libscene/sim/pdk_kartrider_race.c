/* The countdown, laps, respawns and warps (sections 7, 9 and 10). */
#include "pdk_sim_math.h"

enum { kStartBoostMarginMs = 100 };
enum { kRespawnMovesMs = 500, kRespawnThawsMs = 1000, kRespawnEndsMs = 3000 };
enum { kWarpMovesMs = 3000, kWarpEndsMs = 4000 };

void pdk_kr_racer_begin(const pdk_world* world, const pdk_kr_parameters* parameters, const pdk_pose* start,
                        uint32_t laps, pdk_kr_racer* racer) {
  memset(racer, 0, sizeof *racer);
  racer->start = pdk_sim_start_or_origin(start);
  const pdk_pose pose = pdk_sim_in_game_units(world, &racer->start);
  pdk_kr_begin(parameters, &racer->kart);
  pdk_kr_place(&racer->kart, &pose);
  if (!pdk_race_begin(world->scene, laps, &racer->race)) return;
  racer->clock.now = -PDK_KR_COUNTDOWN_MS;
  racer->kart.locked = 1;
}

void pdk_kr_racer_press(pdk_kr_racer* racer, pdk_control control, int down) {
  const int32_t now = racer->clock.now;
  if (control == PDK_ITEM && racer->sequence == PDK_KR_WARPING) return;
  pdk_kr_press(&racer->kart, control, down);
  if (control == PDK_THROTTLE && down && racer->race.laps > 0 && now >= -kStartBoostMarginMs &&
      now <= kStartBoostMarginMs)
    racer->kart.boost_ms = 1000;
}

static void begin_sequence(pdk_kr_racer* racer, pdk_kr_sequence sequence) {
  racer->sequence = sequence;
  racer->sequence_ms = 0;
  racer->kart.frozen = sequence == PDK_KR_RESPAWNING;
  racer->respawns += sequence == PDK_KR_RESPAWNING;
}

int pdk_kr_racer_respawn(pdk_kr_racer* racer) {
  if (racer->sequence != PDK_KR_DRIVING || racer->clock.now < 0) return 0;
  begin_sequence(racer, PDK_KR_RESPAWNING);
  return 1;
}

static void go_on_respawning(const pdk_world* world, pdk_kr_racer* racer) {
  if (racer->kart.frozen && racer->sequence_ms >= kRespawnMovesMs) {
    const pdk_pose* frame = racer->race.lap > 0 ? pdk_respawn_pose(world->scene, &racer->race) : NULL;
    pdk_pose pose = pdk_sim_in_game_units(world, frame ? frame : &racer->start);
    if (frame) pose.position = along(pose.position, pose.forward, -0.5f);
    pdk_kr_place(&racer->kart, &pose);
  }
  racer->kart.frozen = racer->sequence_ms < kRespawnThawsMs;
  if (racer->sequence_ms >= kRespawnEndsMs) racer->sequence = PDK_KR_DRIVING;
}

static uint32_t go_on_warping(const pdk_world* world, pdk_kr_racer* racer) {
  uint32_t events = 0;
  if (!racer->kart.frozen && racer->sequence_ms >= kWarpMovesMs) {
    const pdk_pose pose = pdk_sim_in_game_units(
        world, pdk_pose_at(world->scene, pdk_gate_at(world->scene, racer->warp_gate)->line.first));
    pdk_kr_place(&racer->kart, &pose);
    events = PDK_WARPED | pdk_race_set_gate(world->scene, &racer->race, racer->warp_gate);
    racer->kart.frozen = 1;
  }
  if (racer->sequence_ms >= kWarpEndsMs) begin_sequence(racer, PDK_KR_DRIVING);
  return events;
}

static uint32_t begin_what_is_due(const pdk_world* world, pdk_kr_racer* racer, uint32_t events) {
  pdk_kr_kart* kart = &racer->kart;
  if (racer->sequence == PDK_KR_WARPING) return 0;
  const int has_respawned = racer->sequence == PDK_KR_RESPAWNING && !kart->frozen && racer->race.lap > 0;
  if (((events & PDK_PASSED_GATE) || has_respawned) && pdk_warp_target(world->scene, &racer->race) != PDK_NONE) {
    racer->warp_gate = pdk_warp_target(world->scene, &racer->race);
    begin_sequence(racer, PDK_KR_WARPING);
    return 0;
  }
  if (!kart->frozen && !(kart->position.y * world->scale >= world->fall_height)) {
    kart->position.y = 0;
    kart->velocity = kart->angular_velocity = vec(0, 0, 0);
    begin_sequence(racer, PDK_KR_RESPAWNING);
    return PDK_RESPAWNED;
  }
  return kart->surface.kind == PDK_KR_RESET && pdk_kr_racer_respawn(racer) ? PDK_RESPAWNED : 0;
}

uint32_t pdk_kr_racer_frame(const pdk_world* world, pdk_kr_racer* racer, uint32_t ms) {
  pdk_kr_kart* kart = &racer->kart;
  const int32_t steer = kart->steer;
  const uint32_t boosters = kart->boosters;
  if (racer->sequence == PDK_KR_WARPING) kart->steer = 0;
  uint32_t events = pdk_kr_frame(world, kart, ms, racer->sequence == PDK_KR_WARPING ? NULL : &racer->race);
  kart->steer = steer;
  pdk_sim_take_box(world, racer, ms);
  if (kart->boosters > boosters) events |= PDK_EARNED_BOOSTER;
  racer->clock.now += (int32_t)ms;
  if (racer->sequence != PDK_KR_DRIVING) racer->sequence_ms += (int32_t)ms;
  if (racer->sequence == PDK_KR_RESPAWNING) go_on_respawning(world, racer);
  if (racer->sequence == PDK_KR_WARPING) events |= go_on_warping(world, racer);
  events |= begin_what_is_due(world, racer, events);
  /* The first lap is timed from the line, and the race from the signal. */
  if ((events & PDK_BEGAN_LAP) && racer->race.lap == 1) racer->clock.lap_start = racer->clock.now;
  kart->locked = racer->clock.now < 0 || racer->race.finished || racer->sequence == PDK_KR_WARPING;
  racer->wrong_way =
      !kart->locked && pdk_race_is_wrong_way(world->scene, &racer->race, forward_of(kart->orientation), kart->velocity);
  return pdk_clock_note(&racer->clock, &racer->race, events);
}

float pdk_kr_racer_fade(const pdk_kr_racer* racer) {
  const int32_t darkest = racer->sequence == PDK_KR_WARPING ? kWarpMovesMs : kRespawnMovesMs;
  return racer->sequence == PDK_KR_DRIVING ? 0 : at_least(1 - fabsf((float)(racer->sequence_ms - darkest)) / 500, 0);
}
