/* A kart's state, its keys and its frames (sections 3 to 5). */
#include "pdk_sim_math.h"

void pdk_kr_begin(const pdk_kr_parameters* parameters, pdk_kr_kart* kart) {
  memset(kart, 0, sizeof *kart);
  kart->parameters = *parameters;
  kart->orientation.w = 1;
  for (int i = 0; i < 4; ++i) {
    kart->wheels[i].compression = 0.5f;
    kart->wheels[i].triangle = PDK_NONE;
  }
  kart->grounded = 1;
  kart->boosters = 3;
  kart->surface_word = PDK_NONE;
  kart->ground_normal.y = 1;
}

void pdk_kr_place(pdk_kr_kart* kart, const pdk_pose* pose) {
  kart->position = pose->position;
  kart->orientation = pdk_sim_facing(pose->forward, vec(0, 1, 0));
  kart->velocity = kart->angular_velocity = vec(0, 0, 0);
  kart->surface_word = PDK_NONE;
  kart->surface.kind = PDK_KR_PLAIN;
}

int pdk_kr_is_boosting(const pdk_kr_kart* kart) { return kart->instant_time > 0 || kart->boost_ms > 0; }

static void try_to_drift(pdk_kr_kart* kart) {
  if (!kart->drift_key || kart->steer == 0 || kart->linger_time > 0) return;
  kart->held = kart->trigger = 1;
  kart->armed = kart->forward_speed > 0;
}

static void let_go_of_drift(pdk_kr_kart* kart) {
  if (kart->held && kart->surface.kind == PDK_KR_DIRT)
    kart->dirt_time = 10 * dot(kart->velocity, kart->velocity) / (120 * 120);
  kart->held = 0;
}

static int slides_on_loose_ground(const pdk_kr_kart* kart) {
  const float side = dot(kart->velocity, left_of(kart->orientation));
  const float level = sqrtf(side * side + kart->forward_speed * kart->forward_speed);
  return (kart->surface.kind == PDK_KR_DIRT || kart->surface.kind == PDK_KR_SLIP) && level > 5 &&
         fabsf(side) > 0.6f * level;
}

static void press_throttle(pdk_kr_kart* kart, int down) {
  kart->throttle = down != 0;
  if (!down) {
    kart->boost_ms = 0;
  } else if (kart->window_time > 0 || slides_on_loose_ground(kart)) {
    kart->window_time = 0;
    kart->instant_time = 0.5f;
  }
}

static void use_booster(pdk_kr_kart* kart) {
  if (pdk_kr_is_boosting(kart) || kart->boosters == 0) return;
  if (kart->boosters != PDK_NONE) --kart->boosters;
  if (!kart->throttle) return;
  const float time = kart->parameters.booster_time;
  kart->boost_ms = time >= 1 && time <= 1e6f ? (int32_t)time : 3000;
  kart->uses_booster = 1;
}

void pdk_kr_press(pdk_kr_kart* kart, pdk_control control, int down) {
  const int32_t side = control == PDK_LEFT ? 1 : -1;
  switch (control) {
    case PDK_THROTTLE:
      press_throttle(kart, down);
      return;
    case PDK_BRAKE:
      kart->brake = down != 0;
      return;
    case PDK_ITEM:
      if (down) use_booster(kart);
      return;
    case PDK_LEFT:
    case PDK_RIGHT:
      kart->steer = down ? side : kart->steer == side ? 0 : kart->steer;
      break;
    case PDK_DRIFT:
      kart->drift_key = down != 0;
      break;
  }
  if (down) {
    try_to_drift(kart);
  } else {
    let_go_of_drift(kart);
  }
}

static void run_substep(const pdk_world* world, pdk_kr_kart* kart, float dt, int is_run_up) {
  pdk_kr_step step;
  pdk_kr_begin_step(kart, dt, &step);
  if (is_run_up) {
    step.thrust = 6000;
    step.drag_factor = 0.5f;
  }
  pdk_kr_cast_wheels(world, kart, &step);
  if (kart->grounded) {
    pdk_kr_apply_suspension(kart, &step);
    pdk_kr_apply_pedals(kart, &step);
    pdk_kr_apply_tyres(kart, &step);
    pdk_kr_apply_surface(kart, &step);
  } else {
    pdk_kr_apply_air(kart, &step);
  }
  pdk_kr_charge_gauge(kart, &step);
  pdk_kr_apply_drag(kart, &step);
  pdk_kr_integrate(kart, &step);
  pdk_kr_meet_faces(world, kart, &step);
}

uint32_t pdk_kr_frame(const pdk_world* world, pdk_kr_kart* kart, uint32_t ms, pdk_race* race) {
  const int is_run_up = kart->surface.kind == PDK_KR_RUN_UP;
  const uint32_t step_ms = pdk_kr_step_ms(&kart->parameters);
  uint32_t events = 0;
  kart->skidding = kart->landed = 0;
  kart->crash = kart->hardest_landing = 0;
  if (kart->frozen) kart->velocity = kart->angular_velocity = vec(0, 0, 0);
  for (uint32_t left = kart->frozen ? 0 : ms; left > 0;) {
    const uint32_t part = left < step_ms ? left : step_ms;
    const pdk_vec3 from = kart->position;
    run_substep(world, kart, seconds_of(part), is_run_up);
    if (race) events |= pdk_sim_move_race(world, race, from, kart->position, 1);
    kart->skidding |= kart->held || kart->slip || kart->linger_time > 0;
    kart->hardest_landing = at_least(kart->hardest_landing, kart->landing);
    left -= part;
  }
  kart->boost_ms = kart->boost_ms > (int64_t)ms ? kart->boost_ms - (int32_t)ms : 0;
  if (kart->boost_ms == 0) kart->uses_booster = 0;
  return events;
}
