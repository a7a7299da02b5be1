/* What the skateboard's sources share. Lengths are in metres. */
#ifndef PDK_SKATE_H
#define PDK_SKATE_H

#include "pdk_sim_math.h"

#define SK_DT (1.0f / PDK_SK_FRAMES_A_SECOND)
enum { kMostSlides = 3 };

/* The normals of what the board has touched in a frame: some walls, and the ground or a rail. */
typedef struct pdk_sk_contacts {
  pdk_vec3 normals[kMostSlides + 1];
  uint32_t count;
} pdk_sk_contacts;

typedef struct pdk_sk_ground {
  float height;
  pdk_vec3 normal;
  uint32_t triangle;
} pdk_sk_ground;

/* A segment, as the board sees it from where it is. */
typedef struct pdk_sk_rail {
  pdk_vec3 from, way, up;
  float length;
  float place;            /* Along it, from `from`. It may lie beyond an end. */
  float height, sideways; /* Of the board, over the rail and beside it. */
  uint32_t segment, previous, next;
} pdk_sk_rail;

/* Moves the board to `to`, as a sphere that slides along walls. */
void pdk_sk_slide(const pdk_world* world, pdk_sk_board* board, pdk_vec3 to, pdk_sk_contacts* contacts);
/* The ground under the board, which has just come `from` there, down to `depth` below its wheels. */
int pdk_sk_find_ground(const pdk_world* world, const pdk_sk_board* board, pdk_vec3 from, float depth,
                       pdk_sk_ground* ground);
pdk_sk_rail pdk_sk_rail_at(const pdk_world* world, const pdk_rail_set* rails, uint32_t segment, pdk_vec3 position);
/* The nearest rail that a falling board could grind, of those up to `above` over `position` and rail_height under it.
 */
int pdk_sk_find_rail(const pdk_world* world, const pdk_rail_set* rails, const pdk_sk_board* board, pdk_vec3 position,
                     float above, pdk_sk_rail* rail);

#endif
