/* The stages of a substep that need no track (section 6). The game's body frame has Z up and faces -Y, so its yaw is
 * here about y, and its roll about -z. */
#include "pdk_sim_math.h"

/* Not the gravity that pulls the kart. */
#define TYRE_GRAVITY 9.8f

static float run_down(float timer, float dt) { return at_least(timer - dt, 0); }
static void push(pdk_kr_step* step, pdk_vec3 way, float force) { step->force = along(step->force, way, force); }

void pdk_kr_begin_step(pdk_kr_kart* kart, float dt, pdk_kr_step* step) {
  step->dt = dt;
  step->force = step->torque = vec(0, 0, 0);
  step->left = left_of(kart->orientation);
  step->forward = forward_of(kart->orientation);
  step->up = up_of(kart->orientation);
  step->forward_speed = kart->forward_speed = dot(kart->velocity, step->forward);
  step->side_speed = dot(kart->velocity, step->left);
  step->speed = length(kart->velocity);
  step->level_speed = sqrtf(step->forward_speed * step->forward_speed + step->side_speed * step->side_speed);
  step->thrust = kart->parameters.forward_accel_force;
  step->drag_factor = kart->parameters.drag_factor;
  for (int i = 0; i < 4; ++i) step->compression_change[i] = step->wheel_facing[i] = 0;
  kart->window_time = run_down(kart->window_time, dt);
  kart->instant_time = run_down(kart->instant_time, dt);
}

void pdk_kr_apply_suspension(const pdk_kr_kart* kart, pdk_kr_step* step) {
  const pdk_kr_parameters* parameters = &kart->parameters;
  const float stiffness = 0.5f * KR_GRAVITY * parameters->mass;
  float loads[4];
  for (int i = 0; i < 4; ++i) {
    const float rebound = 0.2f * stiffness * at_most(step->compression_change[i], 0) / step->dt;
    loads[i] = at_least(stiffness * kart->wheels[i].compression + rebound, 0) * step->wheel_facing[i];
  }
  push(step, step->up, loads[0] + loads[1] + loads[2] + loads[3]);
  push(step, kart->surface.kind == PDK_KR_WALL_RIDE ? unit(kart->ground_normal) : vec(0, 1, 0),
       -KR_GRAVITY * parameters->mass);
  step->torque.x -= 0.1f * parameters->half_length * (loads[0] + loads[1] - loads[2] - loads[3]);
  step->torque.z += 0.1f * parameters->half_width * (loads[0] - loads[1] + loads[2] - loads[3]);
}

static void apply_brake(pdk_kr_kart* kart, pdk_kr_step* step, pdk_vec3 ahead) {
  const pdk_kr_parameters* parameters = &kart->parameters;
  const pdk_vec3 way = unit(kart->velocity);
  const int is_slow = step->forward_speed < 0.5f, rolls_back = step->forward_speed < -0.5f;
  if (is_slow) kart->reverse_time = rolls_back ? 1 : kart->reverse_time + step->dt;
  const int reverses = is_slow && kart->reverse_time > 0.2f;
  if (reverses ? kart->locked && !rolls_back : is_slow && fabsf(step->side_speed) < 0.2f) {
    kart->velocity = vec(0, 0, 0);
  } else if (reverses && !kart->locked) {
    push(step, ahead, -parameters->backward_accel_force);
  } else {
    push(step, way,
         -(reverses || dot(way, ahead) > 0.8f ? parameters->grip_brake_force : parameters->slip_brake_force));
  }
}

static float boost_factor(const pdk_kr_kart* kart) {
  if (!pdk_kr_is_boosting(kart)) return 1;
  const int transforms = kart->boost_ms > 0 && kart->uses_booster && kart->parameters.use_transform_booster >= 0.5f;
  const float factor = transforms ? kart->parameters.trans_accel_factor : kart->parameters.boost_accel_factor;
  return factor > 0 ? factor : 1.5f;
}

void pdk_kr_apply_pedals(pdk_kr_kart* kart, pdk_kr_step* step) {
  const pdk_vec3 ahead = cross(step->left, kart->ground_normal);
  if (kart->throttle && !kart->locked) {
    kart->reverse_time = 0;
    push(step, ahead, (kart->slip ? kart->parameters.drift_escape_force : step->thrust) * boost_factor(kart));
    if (step->forward_speed < 0) {
      push(step, step->forward,
           TYRE_GRAVITY * kart->parameters.mass * (kart->held || kart->slip ? step->speed : at_most(step->speed, 5)));
    }
  } else if (kart->brake || kart->locked) {
    apply_brake(kart, step, ahead);
  } else if (fabsf(step->forward_speed) <= 0.5f) {
    kart->reverse_time += step->dt;
  }
}

/* How the tyres work in one of the modes of section 6.5. */
typedef struct tyre_mode {
  float angle, share, lean, draw;
  float lost_grip;
} tyre_mode;

static float loose_angle_factor(const pdk_kr_step* step, float reference_speed) {
  const float ratio = step->level_speed / reference_speed;
  return at_most(0.5f + 2 * ratio * ratio, 1);
}

static tyre_mode grip_mode(const pdk_kr_kart* kart, const pdk_kr_step* step, float full_angle) {
  const pdk_kr_parameters* parameters = &kart->parameters;
  tyre_mode mode = {kart->steering_angle, 1, parameters->steer_lean_factor, parameters->corner_draw_factor, 0};
  if (kart->surface.kind == PDK_KR_DIRT) {
    mode.angle *= 1 + loose_angle_factor(step, 340);
    mode.share = parameters->drift_slip_factor;
  } else if (kart->surface.kind == PDK_KR_SLIP) {
    mode.angle = loose_angle_factor(step, 180) * full_angle;
    mode.share = 0.5f * parameters->drift_slip_factor;
  }
  return mode;
}

static tyre_mode drift_mode(pdk_kr_kart* kart, pdk_kr_step* step, float full_angle) {
  const pdk_kr_parameters* parameters = &kart->parameters;
  tyre_mode mode = {kart->held ? full_angle : kart->steering_angle, parameters->drift_slip_factor,
                    parameters->drift_lean_factor * (step->speed <= 10 ? 0.5f : 1), 0, 0};
  if (kart->held && kart->surface.kind == PDK_KR_SLIP) mode.lost_grip = 2;
  if (kart->held && kart->surface.kind == PDK_KR_DIRT) {
    mode.share *= 0.01f; /* A choice: "almost no force" is all that is published. */
    kart->dirt_loss += (1 - kart->dirt_loss) * (1 - powf(0.995f, step->dt / 0.002f));
    step->force = times(step->force, 1 - kart->dirt_loss);
  }
  kart->linger_time = run_down(kart->linger_time, step->dt);
  kart->dirt_time = run_down(kart->dirt_time, step->dt);
  return mode;
}

static void push_sideways(pdk_kr_step* step, float front, float rear, float lean, float draw) {
  push(step, step->left, front + rear);
  push(step, step->forward, draw * fabsf(front + rear));
  step->torque.z += lean * (front + rear);
  step->torque.y += 0.5f * (front - rear);
}

static void roll_in_mode(const pdk_kr_kart* kart, pdk_kr_step* step, tyre_mode mode) {
  const pdk_kr_parameters* parameters = &kart->parameters;
  const float load = mode.share * TYRE_GRAVITY * parameters->mass, speed = at_least(step->level_speed, 5);
  const float slide = step->side_speed / speed, swing = 0.5f * kart->angular_velocity.y / speed;
  const float angle = step->forward_speed > 0 ? mode.angle : -mode.angle;
  push_sideways(step, load * (parameters->front_grip_factor - mode.lost_grip) * (angle - slide - swing),
                load * (parameters->rear_grip_factor - mode.lost_grip) * (swing - slide), mode.lean, mode.draw);
}

static void kick(pdk_kr_kart* kart, pdk_kr_step* step, float full_angle) {
  const pdk_kr_parameters* parameters = &kart->parameters;
  const float grip = TYRE_GRAVITY * parameters->mass * parameters->front_grip_factor;
  push_sideways(step, 0, -grip * parameters->drift_trigger_factor * full_angle, 0, 0);
  kart->dirt_loss = 0;
  if (kart->trigger_time <= 0) {
    kart->trigger_time = parameters->drift_trigger_time;
    kart->linger_time = 2 * parameters->drift_trigger_time;
  } else {
    kart->trigger_time = run_down(kart->trigger_time, step->dt);
    kart->trigger = kart->trigger_time > 0;
  }
}

void pdk_kr_apply_tyres(pdk_kr_kart* kart, pdk_kr_step* step) {
  const float full_angle = (float)kart->steer * kart->parameters.max_steer_angle * SIM_RADIANS;
  float angle =
      kart->steer == 0 ? 0 : full_angle * expf(-fabsf(step->forward_speed) / kart->parameters.steer_constraint);
  if (kart->throttle && angle * kart->kept_angle > 0 && fabsf(kart->kept_angle) < fabsf(angle))
    angle = kart->kept_angle;
  kart->steering_angle = kart->kept_angle = angle;

  const int was_drifting = kart->held || kart->slip, is_slow = step->level_speed <= 5;
  if (is_slow) kart->held = kart->trigger = 0;
  kart->slip = !is_slow && !kart->held && !kart->trigger && fabsf(step->side_speed) > 1.2f * fabsf(step->forward_speed);
  if (is_slow) {
    const tyre_mode slow = {step->level_speed < 0.5f ? 0 : angle, 1, 0, 0, 0};
    roll_in_mode(kart, step, slow);
  } else if (kart->trigger) {
    kick(kart, step, full_angle);
  } else {
    const int drifts = kart->held || kart->slip || kart->linger_time > 0 || kart->dirt_time > 0;
    roll_in_mode(kart, step, drifts ? drift_mode(kart, step, full_angle) : grip_mode(kart, step, full_angle));
  }
  if (kart->armed && was_drifting && !kart->held && !kart->slip && kart->window_time == 0) {
    kart->armed = 0;
    kart->window_time = 0.5f;
  }
}

void pdk_kr_apply_air(pdk_kr_kart* kart, pdk_kr_step* step) {
  kart->held = kart->trigger = kart->slip = 0;
  kart->kept_angle = 0;
  step->force.y -= KR_GRAVITY * kart->parameters.mass;
  step->torque = along(step->torque, kart->angular_velocity, -30);
}

void pdk_kr_apply_drag(const pdk_kr_kart* kart, pdk_kr_step* step) {
  push(step, kart->velocity, -kart->parameters.air_friction);
  step->torque = along(step->torque, kart->angular_velocity, -kart->parameters.air_friction);
  if (kart->grounded) push(step, kart->velocity, -step->drag_factor * length(kart->velocity));
}

static pdk_quat spun(pdk_quat q, pdk_vec3 spin, float dt) {
  const pdk_vec3 axis = vec(q.x, q.y, q.z), half = times(spin, 0.5f * dt);
  const pdk_vec3 next = along(along(axis, half, q.w), cross(axis, half), 1);
  return unit_quat(next.x, next.y, next.z, q.w - dot(axis, half));
}

void pdk_kr_integrate(pdk_kr_kart* kart, const pdk_kr_step* step) {
  pdk_vec3* spin = &kart->angular_velocity;
  kart->velocity = along(kart->velocity, step->force, step->dt / kart->parameters.mass);
  *spin = along(*spin, step->torque, step->dt * 12 / kart->parameters.mass);
  kart->position = along(kart->position, kart->velocity, step->dt);
  pdk_quat next = spun(kart->orientation, *spin, step->dt);
  /* It never tilts past 60 degrees. */
  for (int tries = 0; tries < 4 && up_of(next).y < 0.5f && kart->surface.kind != PDK_KR_WALL_RIDE; ++tries) {
    spin->x *= tries < 3 ? 0.1f : 0;
    spin->z *= tries < 3 ? 0.1f : 0;
    next = spun(kart->orientation, *spin, step->dt);
  }
  kart->orientation = next;
}
