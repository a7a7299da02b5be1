/* AWE's vehicle (sections 2 to 7, and 9). */
#include "pdk_sim_math.h"

#define BRAKING 1200.0f
#define FULL_LOCK 45.0f

typedef struct parameter {
  const char* name;
  size_t offset;
  float standard;
} parameter;

#define AT(member) offsetof(pdk_mx_parameters, member)
static const parameter kParameters[] = {{"Rating", AT(rating), 100},           {"Radius", AT(radius), 50},
                                        {"WheelRadius", AT(wheel_radius), 18}, {"WheelCount", AT(wheel_count), 4},
                                        {"Gravity", AT(gravity), 5000},        {"GripFades", AT(grip_fades), 1},
                                        {"WaterDrag", AT(water_drag), 1},      {"TurboTime", AT(turbo_time), 3}};
#undef AT
enum { kParameterCount = sizeof kParameters / sizeof *kParameters };

const char* pdk_mx_parameter_name(uint32_t index) { return index < kParameterCount ? kParameters[index].name : NULL; }

float* pdk_mx_parameter_at(pdk_mx_parameters* parameters, uint32_t index) {
  return index < kParameterCount ? (float*)(void*)((char*)parameters + kParameters[index].offset) : NULL;
}

void pdk_mx_standard_parameters(pdk_mx_parameters* parameters) {
  memset(parameters, 0, sizeof *parameters);
  parameters->half_width = 45;
  parameters->half_length = 80;
  for (uint32_t i = 0; i < kParameterCount; ++i) *pdk_mx_parameter_at(parameters, i) = kParameters[i].standard;
}

static float power_of(const pdk_mx_parameters* parameters) { return 4.5f * parameters->rating + 1800; }
float pdk_mx_acceleration(const pdk_mx_parameters* parameters) { return parameters->rating + 600; }
float pdk_mx_turbo_cap(const pdk_mx_parameters* parameters) { return 0.825f * power_of(parameters); }
float pdk_mx_speed_cap(const pdk_mx_parameters* parameters) { return 0.66f * power_of(parameters); }
float pdk_mx_reverse_cap(const pdk_mx_parameters* parameters) { return 0.4f * pdk_mx_speed_cap(parameters); }
float pdk_mx_revs(const pdk_mx_car* car) { return at_most(fabsf(car->speed) / pdk_mx_turbo_cap(&car->parameters), 1); }

/* The toolkit's angles have 14 bits. */
static float sine_at(float degrees, int quarters) {
  const int index = ((int)clamped(degrees * 45.511112f, -1e9f, 1e9f) + 4096 * quarters) & 16383;
  return index % 8192 == 0 ? 0 : (float)sin(index * SIM_PI / 8192);
}
static float sine(float degrees) { return sine_at(degrees, 0); }
static float cosine(float degrees) { return sine_at(degrees, 1); }

static pdk_vec3 heading_of(const pdk_mx_car* car) {
  const float level = cosine(car->pitch);
  return vec(-sine(car->yaw) * level, sine(car->pitch), -cosine(car->yaw) * level);
}

pdk_quat pdk_mx_orientation(const pdk_mx_car* car) {
  const pdk_vec3 forward = heading_of(car), left = vec(-cosine(car->yaw), 0, sine(car->yaw));
  return pdk_sim_facing(forward, along(times(cross(forward, left), cosine(car->roll)), left, -sine(car->roll)));
}

static float within_a_turn(float degrees) { return degrees - 360 * floorf(degrees / 360); }
static float towards(float value, float target, float most) { return value + clamped(target - value, -most, most); }
static int is_held(const pdk_mx_car* car, pdk_control control) { return (car->keys >> control & 1) != 0; }

static int wheels_down(const pdk_mx_car* car, int first, int end) {
  int count = 0;
  for (int i = first; i < end; ++i) count += car->wheels[i].triangle != PDK_NONE;
  return count;
}

void pdk_mx_begin(const pdk_mx_parameters* parameters, pdk_mx_car* car) {
  const pdk_pose origin = {{0, 0, 0}, {0, 0, -1}, {0, 1, 0}};
  memset(car, 0, sizeof *car);
  car->parameters = *parameters;
  pdk_mx_place(car, &origin);
}

/* The mounts are not published. As a choice, the axles are 0.3 of the length from the middle. */
static pdk_vec3 mount_of(const pdk_mx_parameters* parameters, int wheel) {
  const float axles[3] = {0.6f, -0.6f, 0};
  return vec(wheel & 1 ? -parameters->half_width : parameters->half_width, parameters->wheel_radius,
             axles[wheel / 2] * parameters->half_length);
}

void pdk_mx_place(pdk_mx_car* car, const pdk_pose* pose) {
  const pdk_mx_parameters parameters = car->parameters;
  const uint32_t keys = car->keys;
  memset(car, 0, sizeof *car);
  car->parameters = parameters;
  car->keys = keys;
  car->position = pose->position;
  car->yaw = within_a_turn(atan2f(0 - pose->forward.x, 0 - pose->forward.z) / SIM_RADIANS);
  car->on_ground = 1;
  car->tilt_rate = 5;
  car->ground_normal.y = 1;
  for (int i = 0; i < 6; ++i) {
    car->wheels[i].mount = mount_of(&parameters, i);
    car->wheels[i].triangle = PDK_NONE;
  }
}

void pdk_mx_press(pdk_mx_car* car, pdk_control control, int down) {
  car->keys = (car->keys & ~(1u << control)) | (uint32_t)(down != 0) << control;
}

static int find_ground(const pdk_world* world, pdk_vec3 from, float depth, pdk_hit* hit) {
  static const pdk_filter kGround = {PDK_GROUND | PDK_CEILING, 0, 0};
  return pdk_cast_ray(world->scene, times(from, world->scale), vec(0, -world->scale, 0), depth, &kGround, hit);
}

static int find_ceiling(const pdk_world* world, pdk_vec3 from, float height, pdk_hit* hit) {
  static const pdk_filter kCeilings = {PDK_CEILING, 0, 0};
  return pdk_cast_ray(world->scene, times(from, world->scale), vec(0, world->scale, 0), height, &kCeilings, hit);
}

/* Pushes the sphere out sideways, and returns the way in which it was last pushed. */
static pdk_vec3 leave_walls(const pdk_world* world, pdk_mx_car* car) {
  enum { kRoom = 16, kMostRounds = 4 };
  static const pdk_filter kWalls = {PDK_WALL, 0, 0};
  const float radius = car->parameters.radius;
  pdk_vec3 outwards = vec(0, 0, 0);
  for (int round = 0; round < kMostRounds; ++round) {
    pdk_contact contacts[kRoom];
    const pdk_vec3 centre = times(along(car->position, vec(0, 1, 0), 1.2f * radius), world->scale);
    const uint32_t count = pdk_sphere_contacts(world->scene, centre, radius * world->scale, &kWalls, contacts, kRoom);
    float furthest = 0;
    for (uint32_t i = 0; i < count && i < kRoom; ++i) {
      const pdk_vec3 gap = times(minus(centre, contacts[i].point), 1 / world->scale);
      const float overlap = sqrtf(at_least(radius * radius - gap.y * gap.y, 0)) - length(flat(gap));
      if (!(overlap > furthest)) continue;
      furthest = overlap;
      outwards = unit(flat(gap));
    }
    if (furthest == 0) break;
    car->position = along(car->position, outwards, furthest + 0.001f * radius);
  }
  return outwards;
}

static void move_sideways(const pdk_world* world, pdk_mx_car* car, float dt) {
  const pdk_vec3 move = times(flat(car->velocity), dt);
  /* In parts that are too short to carry the centre through a wall. */
  const int parts = 1 + (int)at_most(2 * length(move) / car->parameters.radius, 64);
  pdk_vec3 wall = vec(0, 0, 0);
  for (int part = 0; part < parts; ++part) {
    car->position = along(car->position, move, 1 / (float)parts);
    const pdk_vec3 outwards = leave_walls(world, car);
    if (dot(outwards, outwards) > 0) wall = outwards;
  }
  const float facing = dot(unit(car->velocity), wall);
  car->crash = at_least(-dot(car->velocity, wall), 0);
  if (car->speed > 0 && facing < 0)
    car->speed = at_least(car->speed + BRAKING * facing * (facing < -0.85f ? 3.5f : 1.5f) * dt, 0);
}

static int is_slowing_class(const char* name) { return strcmp(name, "water") == 0 || strcmp(name, "slow") == 0; }

static void move(const pdk_world* world, pdk_mx_car* car, float dt) {
  const float radius = car->parameters.radius, before = car->position.y;
  const uint32_t was_on_ground = car->on_ground;
  car->velocity.y -= car->parameters.gravity * dt;
  move_sideways(world, car, dt);
  car->position.y += car->velocity.y * dt;
  pdk_hit hit;
  if (car->velocity.y > 0 && find_ceiling(world, vec(car->position.x, before + 1.4f * radius, car->position.z),
                                          car->position.y - before + 0.8f * radius, &hit)) {
    car->position.y = at_least(hit.point.y / world->scale - 2.2f * radius, before);
    car->velocity.y = 0;
  }

  /* The sphere's centre is 1.2 radii above the position. */
  const pdk_vec3 top = vec(car->position.x, at_least(before, car->position.y) + 1.4f * radius, car->position.z);
  const int is_over_ground = find_ground(world, top, top.y - car->position.y + 0.8f * radius, &hit);
  if (is_over_ground) car->ground_normal = times(hit.normal, hit.normal.y < 0 ? -1 : 1);
  car->on_ground = is_over_ground && car->position.y <= hit.point.y / world->scale;
  car->landing = car->on_ground && !was_on_ground ? at_least(-car->velocity.y, 0) : 0;
  car->is_slowed = 0;
  if (!car->on_ground) return;
  car->position.y = hit.point.y / world->scale;
  car->velocity.y = 0;
  car->is_slowed = is_slowing_class(pdk_class_name(world->scene, hit.material_class)) ||
                   pdk_water_depth(world->scene, along(hit.point, vec(0, world->scale, 0), 0.2f * radius)) > 0;
}

static void tilt(pdk_mx_car* car, float dt) {
  float pitch = -20, roll = 0;
  if (wheels_down(car, 0, 6) > 0) {
    const pdk_vec3 normal = car->ground_normal;
    const float x = sine(car->yaw), z = cosine(car->yaw);
    pitch = atan2f(normal.x * x + normal.z * z, normal.y) / SIM_RADIANS;
    roll = asinf(clamped(normal.x * z - normal.z * x, -1, 1)) / SIM_RADIANS;
  } else {
    car->tilt_rate = 2;
  }
  car->pitch = fabsf(pitch - car->pitch) < 1 ? pitch : car->pitch + (pitch - car->pitch) * car->tilt_rate * dt;
  car->roll = fabsf(roll - car->roll) < 1 ? roll : car->roll + (roll - car->roll) * car->tilt_rate * dt;
}

/* Returns whether the throttle counts as held. */
static int apply_controls(pdk_mx_car* car, float dt) {
  const pdk_mx_parameters* parameters = &car->parameters;
  const float gain = pdk_mx_acceleration(parameters) * dt;
  const int turn = is_held(car, PDK_LEFT) ? 1 : is_held(car, PDK_RIGHT) ? -1 : 0;
  const int drives = wheels_down(car, 2, 4) > 0, brakes = drives && is_held(car, PDK_BRAKE);
  car->steering = towards(car->steering, (float)turn * FULL_LOCK, 200 * dt);
  if (turn != 0 && !brakes && car->speed <= 130 && wheels_down(car, 0, 6) > 0) car->speed += gain;

  car->turbo = drives && is_held(car, PDK_ITEM) && car->turbo_time > 0;
  if (car->turbo) car->turbo_time = at_least(car->turbo_time - dt, 0);
  const int throttles = car->turbo || (drives && is_held(car, PDK_THROTTLE));
  const float cap = car->turbo ? pdk_mx_turbo_cap(parameters) : pdk_mx_speed_cap(parameters);
  if (throttles && car->speed < cap) car->speed = at_most(car->speed + gain, cap);

  if (brakes && (!car->was_braking || throttles)) {
    car->skidding |= car->speed != 0;
    car->speed = towards(car->speed, 0, BRAKING * dt);
  } else if (brakes) {
    car->speed = at_least(car->speed - BRAKING * dt, -pdk_mx_reverse_cap(parameters));
  }
  car->was_braking = brakes;
  car->skidding &= is_held(car, PDK_BRAKE);
  return throttles;
}

static void turn_and_lose_speed(pdk_mx_car* car, int throttles, float dt) {
  const float level_speed = length(flat(car->velocity));
  if (!(level_speed > 0)) return;
  const float rate =
      car->steering * (float)wheels_down(car, 0, 2) * at_most(level_speed / 200, 1) * (car->turbo ? 1.5f : 1);
  car->yaw = within_a_turn(car->yaw + (dot(car->velocity, heading_of(car)) < 0 ? -rate : rate) * dt);
  if (wheels_down(car, 0, 6) == 0) return;
  if (!throttles && !car->was_braking) {
    car->speed -= 0.5f * car->speed * dt;
    if (fabsf(car->speed) <= 1) car->speed = 0;
  }
  if (!car->skidding) car->speed -= 0.8f * fabsf(car->steering) / FULL_LOCK * car->speed * dt;
  car->speed -= 500 * sine(car->pitch) * dt;
}

static void remake_velocity(pdk_mx_car* car, float dt) {
  const pdk_vec3 forward = heading_of(car), before = car->velocity;
  pdk_vec3 way = forward;
  if (car->speed > 0 && dot(before, before) > 0) {
    const float fading =
        car->parameters.grip_fades != 0 ? at_most(0.2f * pdk_mx_speed_cap(&car->parameters) / car->speed, 1) : 1;
    car->pause_time = 0;
    if (dot(before, forward) >= 0) way = unit(before);
    if (!car->skidding) {
      way = along(way, forward, car->turbo ? 0.9f : 0.7f * fading);
      way.y = forward.y;
    }
  } else if (car->skidding) {
    car->pause_time += dt;
    if (car->pause_time < 1) car->speed = 0;
  }
  car->velocity = times(way, car->speed);
  car->velocity.y += at_most(before.y, 0);
}

static void follow_ground_with_wheels(const pdk_world* world, pdk_mx_car* car, float dt) {
  const pdk_mx_parameters* parameters = &car->parameters;
  const pdk_quat orientation = pdk_mx_orientation(car);
  for (int i = 0; i < 6; ++i) {
    pdk_mx_wheel* wheel = &car->wheels[i];
    wheel->mount = mount_of(parameters, i);
    /* From above the mount, since a body that has yet to tilt puts it under a slope. */
    const pdk_vec3 top =
        along(along(car->position, turned(orientation, wheel->mount), 1), vec(0, 1, 0), parameters->radius);
    pdk_hit hit;
    const int is_down = (i < 4 || parameters->wheel_count >= 6) &&
                        find_ground(world, top, parameters->radius + 2 * parameters->wheel_radius, &hit);
    wheel->triangle = is_down ? hit.triangle : PDK_NONE;
    wheel->lift = is_down ? clamped(parameters->radius + parameters->wheel_radius - hit.t, -15, 15) : -15;
  }
  if (!(car->skidding && car->speed > 0)) {
    const float rolled = dot(car->velocity, forward_of(orientation)) * dt;
    car->wheel_spin = fmodf(car->wheel_spin + rolled / parameters->wheel_radius, (float)(2 * SIM_PI));
  }
}

void pdk_mx_frame(const pdk_world* world, pdk_mx_car* car, uint32_t ms) {
  const float dt = at_most(seconds_of(ms), 0.2f);
  /* A car that has just been placed has yet to find the ground. */
  if (car->on_ground && wheels_down(car, 0, 6) == 0) follow_ground_with_wheels(world, car, 0);
  move(world, car, dt);
  tilt(car, dt);
  turn_and_lose_speed(car, apply_controls(car, dt), dt);
  if (car->on_ground && wheels_down(car, 0, 6) >= 2) remake_velocity(car, dt);
  if (car->is_slowed) car->speed -= car->parameters.water_drag * car->speed * dt;
  follow_ground_with_wheels(world, car, dt);
}
