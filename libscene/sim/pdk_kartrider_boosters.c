/* Earning boosters. The gauge is a fan's guess (section 2), and the item boxes are Paddock's own. */
#include "pdk_sim_math.h"

#define GAUGE_GAIN 4.0f
#define SLOWEST_DRIFT 5.0f
#define BOX_REACH 2.2f /* Metres from the middle of the kart's body. */
#define ROW_DEPTH 5.0f /* Boxes stand in rows, of which only one is to be had. */
enum { kBoxGoneMs = 2000 };

void pdk_kr_use_gauge(pdk_kr_kart* kart) {
  kart->has_gauge = 1;
  kart->boosters = 0;
  kart->gauge = 0;
}

static void earn_booster(pdk_kr_kart* kart) {
  if (kart->boosters < PDK_KR_BOOSTER_SLOTS) ++kart->boosters;
}

void pdk_kr_charge_gauge(pdk_kr_kart* kart, const pdk_kr_step* step) {
  if (!kart->has_gauge) return;
  const int drifts = kart->held || kart->trigger || kart->slip;
  if (drifts && kart->grounded && step->speed > SLOWEST_DRIFT) {
    /* As the rear tyres have it, but also while a drift's kick takes their place. */
    const float rear_slip =
        (0.5f * kart->angular_velocity.y - step->side_speed) / at_least(step->level_speed, SLOWEST_DRIFT);
    kart->gauge += GAUGE_GAIN * step->speed * fabsf(rear_slip) * step->dt;
  }
  kart->gauge = at_most(kart->gauge, PDK_KR_FULL_GAUGE);
  if (drifts || kart->gauge < PDK_KR_FULL_GAUGE) return;
  kart->gauge = 0;
  earn_booster(kart);
}

void pdk_sim_take_box(const pdk_world* world, pdk_kr_racer* racer, uint32_t ms) {
  if (!racer->kart.has_gauge) return;
  if (racer->box_gone_ms > 0 && racer->box_gone_ms <= (int64_t)ms) racer->box_clearance = 0;
  racer->box_gone_ms = racer->box_gone_ms > (int64_t)ms ? racer->box_gone_ms - (int32_t)ms : 0;
  const pdk_vec3 middle = along(racer->kart.position, up_of(racer->kart.orientation), 0.7f);
  if (length(minus(middle, racer->box_search)) < racer->box_clearance) return;

  float nearest = INFINITY;
  uint32_t box = PDK_NONE;
  for (uint32_t i = 0; i < pdk_count(world->scene, PDK_MARKERS); ++i) {
    const pdk_marker* marker = pdk_marker_at(world->scene, i);
    const float distance = length(along(middle, marker->pose.position, -1 / world->scale));
    if (distance >= nearest || strcmp(pdk_string(world->scene, marker->kind), "item_box") != 0) continue;
    if (racer->box_gone_ms > 0 && i == racer->box) continue;
    nearest = distance;
    box = i;
  }
  racer->box_search = middle;
  racer->box_clearance = nearest - BOX_REACH;
  if (nearest > BOX_REACH) return;
  racer->box = box;
  racer->box_clearance = ROW_DEPTH;
  racer->box_gone_ms = kBoxGoneMs;
  earn_booster(&racer->kart);
}
