/* What the board meets: walls, the ground and rails. All of this is a choice. */
#include "pdk_skate.h"

/* As many as the game looks at. */
enum { kMostRails = 40 };
/* Ground rises by at most this for each metre, as it would be a wall otherwise. */
#define STEEPEST_GROUND 1.2f

/* The sphere floats this far over the deck's centre, so that it clears the bar on which the deck lies. */
static float clearance_of(const pdk_sk_board* board) { return board->parameters.rail_height; }

void pdk_sk_slide(const pdk_world* world, pdk_sk_board* board, pdk_vec3 to, pdk_sk_contacts* contacts) {
  const float radius = board->parameters.wall_radius, scale = world->scale;
  const pdk_vec3 lift = times(up_of(board->heading), radius + clearance_of(board));
  const int rolls = board->triangle != PDK_NONE;
  pdk_vec3 move = minus(to, board->position);
  /* Ground has its own test, but for the underside of a floor. */
  const pdk_filter filter = {!rolls && move.y > 0 ? PDK_SOLID : PDK_WALL, 0, 0};

  for (int slide = 0; slide < kMostSlides; ++slide) {
    const pdk_vec3 centre = along(board->position, lift, 1);
    pdk_contact contact;
    if (!pdk_sweep_sphere(world->scene, times(centre, scale), times(along(centre, move, 1), scale), radius * scale,
                          &filter, &contact)) {
      board->position = slide == 0 ? to : along(board->position, move, 1);
      return;
    }
    /* Wheels do not climb a wall. */
    const pdk_vec3 away = rolls ? unit(flat(contact.direction)) : contact.direction;
    const float closing = at_least(-dot(board->velocity, away), 0), gap = 0.001f;
    board->position = along(along(board->position, move, contact.t), away, gap);
    move = times(along(move, away, at_least(-dot(move, away), 0)), 1 - contact.t);
    board->velocity = along(board->velocity, away, closing);
    board->crash = at_least(board->crash, closing);
    contacts->normals[contacts->count++] = contact.direction;
  }
}

int pdk_sk_find_ground(const pdk_world* world, const pdk_sk_board* board, pdk_vec3 from, float depth,
                       pdk_sk_ground* ground) {
  const pdk_vec3 at = board->position;
  const float top = at_least(from.y, at.y) + clearance_of(board) + STEEPEST_GROUND * length(flat(minus(at, from)));
  const float bottom = at.y - board->parameters.ride_height - depth;
  /* Wheels stand on faces that are flat enough, whichever way they point. */
  const pdk_filter filter = {PDK_GROUND | PDK_CEILING, 0, 0};
  pdk_hit hit;
  if (!pdk_cast_ray(world->scene, times(vec(at.x, top, at.z), world->scale), vec(0, -world->scale, 0), top - bottom,
                    &filter, &hit))
    return 0;
  ground->height = hit.point.y / world->scale;
  ground->normal = times(hit.normal, hit.normal.y < 0 ? -1.0f : 1.0f);
  ground->triangle = hit.triangle;
  return 1;
}

pdk_sk_rail pdk_sk_rail_at(const pdk_world* world, const pdk_rail_set* rails, uint32_t segment, pdk_vec3 position) {
  const pdk_segment* stored = pdk_segment_at(rails, segment);
  const pdk_vec3 step = times(minus(stored->to, stored->from), 1 / world->scale);
  pdk_sk_rail rail;
  rail.from = times(stored->from, 1 / world->scale);
  rail.way = unit(step);
  rail.up = unit(along(vec(0, 1, 0), rail.way, -rail.way.y));
  rail.length = length(step);
  const pdk_vec3 offset = minus(position, rail.from);
  rail.place = dot(offset, rail.way);
  rail.height = dot(offset, rail.up);
  rail.sideways = fabsf(dot(offset, cross(rail.up, rail.way)));
  rail.segment = segment;
  rail.previous = stored->previous;
  rail.next = stored->next;
  return rail;
}

int pdk_sk_find_rail(const pdk_world* world, const pdk_rail_set* rails, const pdk_sk_board* board, pdk_vec3 position,
                     float above, pdk_sk_rail* rail) {
  const pdk_sk_parameters* parameters = &board->parameters;
  const pdk_vec3 reach = times(vec(1, 1, 1), parameters->rail_reach + at_least(above, parameters->rail_height));
  const pdk_bounds around = {times(minus(position, reach), world->scale),
                             times(along(position, reach, 1), world->scale)};
  uint32_t segments[kMostRails];
  const uint32_t count = pdk_segments_near(rails, around, segments, kMostRails);

  float best = 0;
  for (uint32_t i = 0; i < count && i < kMostRails; ++i) {
    const pdk_sk_rail each = pdk_sk_rail_at(world, rails, segments[i], position);
    const float speed = fabsf(dot(board->velocity, each.way));
    const int is_near = each.place >= 0 && each.place <= each.length && each.sideways <= parameters->rail_reach &&
                        each.height <= parameters->rail_height && each.height >= -above;
    if (!is_near || each.up.y <= 0 || dot(board->velocity, each.up) >= 0 || speed < parameters->slowest_grind) continue;
    /* At a corner, the lip that runs the board's way is the one that is meant. */
    const float fit = speed / (1 + each.sideways);
    if (fit <= best) continue;
    best = fit;
    *rail = each;
  }
  return best > 0;
}
