/* The stages of a substep that meet the track (sections 6.2 and 6.9). */
#include "pdk_sim_math.h"

/* Another game's rules may call steeper faces ground, and the wheels must pass those too. `hit` is the first face. */
static int pass_steep_faces(const pdk_world* world, pdk_vec3 top, pdk_vec3 down, const pdk_filter* filter,
                            pdk_hit* hit) {
  enum { kMostSteepFaces = 8 };
  for (int tries = 1; fabsf(hit->normal.y) < KR_FLATTEST_WALL; ++tries) {
    const float passed = hit->t + 1e-3f;
    if (tries == kMostSteepFaces ||
        !pdk_cast_ray(world->scene, along(top, down, passed), down, 1 - passed, filter, hit))
      return 0;
    hit->t += passed;
  }
  return 1;
}

void pdk_kr_cast_wheels(const pdk_world* world, pdk_kr_kart* kart, pdk_kr_step* step) {
  const float across = 0.8f * kart->parameters.half_width, lengthways = 0.8f * kart->parameters.half_length;
  const int rides_walls = kart->surface.kind == PDK_KR_WALL_RIDE;
  pdk_vec3 normals = vec(0, 0, 0);
  pdk_text word = PDK_NONE;
  int touching = 0;
  const pdk_filter filter = {rides_walls ? PDK_SOLID : PDK_GROUND | PDK_CEILING, 0, 0};
  const pdk_vec3 down = times(step->up, -world->scale);
  pdk_vec3 tops[4];
  for (int i = 0; i < 4; ++i) {
    const pdk_vec3 offset = along(along(times(step->up, 0.5f), step->left, i & 1 ? -across : across), step->forward,
                                  i & 2 ? -lengthways : lengthways);
    tops[i] = times(along(kart->position, offset, 1), world->scale);
  }
  pdk_hit hits[4];
  const uint32_t found = pdk_cast_four_rays(world->scene, tops, down, 1, &filter, hits);
  for (int i = 0; i < 4; ++i) {
    pdk_kr_wheel* wheel = &kart->wheels[i];
    const float before = wheel->compression;
    pdk_hit* hit = &hits[i];
    wheel->compression = 0;
    wheel->triangle = PDK_NONE;
    if (!(found >> i & 1) || !(rides_walls || pass_steep_faces(world, tops[i], down, &filter, hit))) continue;
    wheel->compression = clamped(1 - hit->t, 0, 1);
    wheel->triangle = hit->triangle;
    step->compression_change[i] = wheel->compression - before;
    step->wheel_facing[i] = dot(hit->normal, step->up);
    normals = along(normals, hit->normal, 1);
    word = hit->surface;
    ++touching;
  }
  kart->landed |= touching > 0 && !kart->grounded;
  kart->grounded = touching > 0;
  if (touching > 0) kart->ground_normal = times(normals, 1 / (float)touching);
  if (word == kart->surface_word) return;
  kart->surface_word = word;
  kart->surface = pdk_kr_read_surface(word == PDK_NONE ? "" : pdk_string(world->scene, word));
}

static void meet_floor(pdk_kr_kart* kart, const pdk_kr_step* step, pdk_vec3 normal, float impact) {
  const pdk_vec3 lever = cross(normal, step->up);
  kart->landing = impact;
  kart->velocity = along(kart->velocity, normal, 1.2f * impact);
  kart->angular_velocity.x -= 0.1f * dot(lever, step->left);
  kart->angular_velocity.z -= 0.1f * dot(lever, step->forward);
}

static void meet_wall(pdk_kr_kart* kart, const pdk_kr_step* step, pdk_vec3 normal, float impact) {
  const pdk_vec3 sliding = along(kart->velocity, normal, impact);
  const float friction = at_most(1.5f * impact, 0.6f * length(sliding));
  kart->armed = 0;
  kart->velocity = along(kart->velocity, flat(along(times(normal, 1.5f * impact), unit(sliding), -friction)), 1);
  const float ahead = dot(normal, step->forward), beside = dot(normal, step->left);
  const float lever = fabsf(ahead) <= fabsf(beside) ? (beside <= 0 ? ahead : -ahead) : (ahead <= 0 ? -beside : beside);
  const float kick = clamped(fabsf(dot(normal, kart->velocity)), 1, 30) * lever;
  if (kick * kart->angular_velocity.y <= 1) kart->angular_velocity.y += kick;
}

/* Finds the face that acts next: the first, from `first` on, that the kart touches and moves into. */
typedef struct face_search {
  const pdk_scene* scene;
  const pdk_box* box; /* NULL if the faces are known to touch. */
  pdk_vec3 velocity;
  uint32_t first, found;
} face_search;

static void consider(void* user, uint32_t triangle) {
  face_search* search = user;
  if (triangle >= search->first && triangle < search->found &&
      dot(pdk_triangle_at(search->scene, triangle)->normal, search->velocity) < 0 &&
      (!search->box || pdk_box_penetration(search->scene, search->box, triangle, NULL)))
    search->found = triangle;
}

void pdk_kr_meet_faces(const pdk_world* world, pdk_kr_kart* kart, const pdk_kr_step* step) {
  enum { kRoom = 32 };
  const pdk_quat q = kart->orientation;
  const pdk_box box = {times(along(kart->position, step->up, 1), world->scale),
                       {left_of(q), up_of(q), forward_of(q)},
                       times(vec(kart->parameters.half_width, 0.7f, kart->parameters.half_length), world->scale)};
  pdk_hit hits[kRoom];
  const uint32_t count = pdk_box_contacts(world->scene, &box, NULL, hits, kRoom);
  if (count == 0) return;

  const float reach = length(box.half_size);
  const pdk_bounds around = {along(box.centre, vec(1, 1, 1), -reach), along(box.centre, vec(1, 1, 1), reach)};
  face_search search = {world->scene, count > kRoom ? &box : NULL, {0, 0, 0}, 0, 0};
  float crash = 0;
  for (;; search.first = search.found + 1) {
    search.velocity = kart->velocity;
    search.found = PDK_NONE;
    if (search.box) pdk_visit_faces(world->scene, around, NULL, consider, &search);
    for (uint32_t i = 0; !search.box && i < count; ++i) consider(&search, hits[i].triangle);
    if (search.found == PDK_NONE) break;
    const pdk_vec3 normal = pdk_triangle_at(world->scene, search.found)->normal;
    const float impact = -dot(normal, kart->velocity);
    kart->kept_angle = 0;
    if (normal.y > KR_FLATTEST_WALL || kart->surface.kind == PDK_KR_WALL_RIDE) {
      meet_floor(kart, step, normal, impact);
    } else {
      meet_wall(kart, step, normal, impact);
      crash = impact;
    }
  }
  kart->crash = at_least(kart->crash, crash);
}
