/* A Mechanix race (section 8), and its camera (section 10). */
#include "pdk_sim_math.h"

static void put_at(const pdk_world* world, pdk_mx_racer* racer, const pdk_pose* place) {
  const pdk_pose pose = pdk_sim_in_game_units(world, place);
  pdk_mx_place(&racer->car, &pose);
}

void pdk_mx_racer_begin(const pdk_world* world, const pdk_mx_parameters* parameters, const pdk_pose* start,
                        uint32_t laps, pdk_mx_racer* racer) {
  memset(racer, 0, sizeof *racer);
  racer->start = pdk_sim_start_or_origin(start);
  pdk_mx_begin(parameters, &racer->car);
  put_at(world, racer, &racer->start);
  if (pdk_race_begin(world->scene, laps, &racer->race)) racer->clock.now = -3000;
}

void pdk_mx_racer_respawn(const pdk_world* world, pdk_mx_racer* racer) {
  const pdk_pose* pose = racer->race.lap > 0 ? pdk_respawn_pose(world->scene, &racer->race) : NULL;
  put_at(world, racer, pose ? pose : &racer->start);
  ++racer->respawns;
}

static int touches_a_box(const pdk_world* world, const pdk_mx_car* car) {
  const float reach = 3 * car->parameters.radius * world->scale;
  for (uint32_t i = 0; i < pdk_count(world->scene, PDK_MARKERS); ++i) {
    const pdk_marker* marker = pdk_marker_at(world->scene, i);
    const pdk_vec3 gap = along(marker->pose.position, car->position, -world->scale);
    if (dot(gap, gap) < reach * reach && strcmp(pdk_string(world->scene, marker->kind), "item_box") == 0) return 1;
  }
  return 0;
}

static int is_lost(const pdk_world* world, const pdk_mx_car* car) {
  const pdk_triangle* ground = pdk_triangle_at(world->scene, car->wheels[0].triangle);
  return !(car->position.y * world->scale >= world->fall_height) ||
         (ground && strcmp(pdk_class_name(world->scene, pdk_verdict_at(world->scene, ground->verdict)->material_class),
                           "reset") == 0);
}

uint32_t pdk_mx_racer_frame(const pdk_world* world, pdk_mx_racer* racer, uint32_t ms) {
  pdk_mx_car* car = &racer->car;
  const pdk_vec3 from = car->position;
  const uint32_t keys = car->keys;
  if (racer->clock.now < 0) car->keys = 0;
  if (racer->race.finished) car->keys = car->speed > 0 ? 1u << PDK_BRAKE : 0;
  pdk_mx_frame(world, car, ms);
  car->keys = keys;
  racer->clock.now += (int32_t)ms;

  uint32_t events = pdk_sim_move_race(world, &racer->race, from, car->position, 1.2f * car->parameters.radius);
  if (touches_a_box(world, car)) car->turbo_time = at_least(car->turbo_time, car->parameters.turbo_time);
  const uint32_t warp = racer->race.lap > 0 ? pdk_warp_target(world->scene, &racer->race) : PDK_NONE;
  if (warp != PDK_NONE) {
    events |= PDK_WARPED | pdk_race_set_gate(world->scene, &racer->race, warp);
    put_at(world, racer, pdk_respawn_pose(world->scene, &racer->race));
  } else if (is_lost(world, car)) {
    events |= PDK_RESPAWNED;
    pdk_mx_racer_respawn(world, racer);
  }
  /* With four gates to a lap, only the centre line can tell which way is forwards. */
  racer->wrong_way = racer->race.wrong_way && car->speed > 0.2f * pdk_mx_speed_cap(&car->parameters);
  return pdk_clock_note(&racer->clock, &racer->race, events);
}

void pdk_mx_follow(pdk_view* view, const pdk_mx_car* car, uint32_t ms) {
  const pdk_quat orientation = pdk_mx_orientation(car);
  const pdk_vec3 centre = along(car->position, vec(0, 1, 0), 1.2f * car->parameters.radius);
  const pdk_vec3 aim = along(along(centre, turned(orientation, vec(30, 0, -200)), 1), vec(0, 1, 0), 50);
  const pdk_vec3 gap = minus(aim, view->eye);
  const float rate = car->was_braking ? 3.5f : length(gap) < 200 ? 1 : length(gap) < 400 ? 1.7f : 2.8f;
  view->eye = view->vertical_fov == 0 ? aim : along(view->eye, gap, at_most(rate * seconds_of(ms), 1));
  view->look = unit(minus(along(centre, turned(orientation, vec(0, 50, 100)), 1), view->eye));
  view->up = unit(cross(view->look, cross(vec(0, 1, 0), view->look)));
  view->vertical_fov = 60 * SIM_RADIANS; /* A choice. */
}
