/* Progress around a course. */
#include "pdk_math.h"

static uint32_t link_of(const pdk_scene* scene, const pdk_gate* gate, uint32_t i) {
  return pdk_link_at(scene, gate->next.first + i);
}

static int leads_to(const pdk_scene* scene, uint32_t from, uint32_t to) {
  const pdk_gate* gate = pdk_gate_at(scene, from);
  for (uint32_t i = 0; gate && i < gate->next.count; ++i) {
    if (link_of(scene, gate, i) == to) return 1;
  }
  return 0;
}

static uint32_t gate_before(const pdk_scene* scene, uint32_t gate) {
  for (uint32_t i = 0; i < pdk_count(scene, PDK_GATES); ++i) {
    if (leads_to(scene, i, gate)) return i;
  }
  return gate;
}

static double height_over(const pdk_facet* facet, const double normal[3], pdk_vec3 point) {
  const pdk_vec3 corner = facet->corners[0];
  return normal[0] * ((double)point.x - corner.x) + normal[1] * ((double)point.y - corner.y) +
         normal[2] * ((double)point.z - corner.z);
}

/* 1 forwards through the gate, -1 backwards, else 0. A point on the gate is past it, so stopping there counts once. */
static int crossing(const pdk_scene* scene, uint32_t index, pdk_vec3 from, pdk_vec3 to) {
  const pdk_gate* gate = pdk_gate_at(scene, index);
  for (uint32_t i = 0; i < gate->facets.count; ++i) {
    const pdk_facet* facet = pdk_facet_at(scene, gate->facets.first + i);
    double normal[3];
    double t;
    pdk_cross_from(facet->corners[0], facet->corners[1], facet->corners[2], normal);
    const double sense =
        normal[0] * gate->normal.x + normal[1] * gate->normal.y + normal[2] * gate->normal.z < 0 ? -1 : 1;
    const int was_past = sense * height_over(facet, normal, from) >= 0;
    const int is_past = sense * height_over(facet, normal, to) >= 0;
    if (was_past != is_past && pdk_pierces(from, pdk_sub(to, from), facet->corners, &t)) return is_past ? 1 : -1;
  }
  return 0;
}

/* The gate that follows `before`, other than `except`, and is passed forwards. */
static uint32_t passed_after(const pdk_scene* scene, uint32_t before, uint32_t except, pdk_vec3 from, pdk_vec3 to) {
  const pdk_gate* gate = pdk_gate_at(scene, before);
  for (uint32_t i = 0; gate && i < gate->next.count; ++i) {
    const uint32_t next = link_of(scene, gate, i);
    if (next != except && crossing(scene, next, from, to) > 0) return next;
  }
  return PDK_NONE;
}

static int is_behind_open_start(const pdk_race* race) { return race->open && race->crossings == 0; }

/* On the grid of a course that ends elsewhere. The stretch from its finish to its start may run any way. */
static int is_between_finish_and_start(const pdk_scene* scene, const pdk_race* race) {
  return race->crossings == 0 && race->gate != 0 && race->gate == pdk_get_course(scene)->finish;
}

static int ends_race(const pdk_scene* scene, const pdk_race* race) {
  const uint32_t finish = pdk_get_course(scene)->finish;
  if (race->open) return (finish != 0 && race->gate == finish) || pdk_gate_at(scene, race->gate)->next.count == 0;
  return finish == 0 ? race->crossings > (int64_t)race->laps
                     : race->gate == finish && race->crossings >= (int64_t)race->laps;
}

static uint32_t go_forwards(const pdk_scene* scene, pdk_race* race, uint32_t gate) {
  /* A course may open with a branch, and then has several start lines. */
  const int is_start = leads_to(scene, race->gate, 0) || is_behind_open_start(race);
  uint32_t events = PDK_PASSED_GATE;
  race->previous = race->gate;
  race->gate = gate;
  if (is_start && race->crossings < INT32_MAX) ++race->crossings;
  if (race->finished) return events;
  if (ends_race(scene, race)) {
    race->finished = 1;
    events |= PDK_FINISHED;
  } else if (race->crossings > (int64_t)race->lap) {
    race->lap = (uint32_t)race->crossings;
    events |= PDK_BEGAN_LAP;
  }
  return events;
}

static uint32_t go_backwards(const pdk_scene* scene, pdk_race* race) {
  if (race->open && race->gate == 0) race->crossings = 0;
  race->gate = leads_to(scene, race->previous, race->gate) ? race->previous : gate_before(scene, race->gate);
  race->previous = gate_before(scene, race->gate);
  if (leads_to(scene, race->gate, 0) && race->crossings > INT32_MIN) --race->crossings;
  return PDK_WENT_BACK;
}

/* The way that the stretch runs where it comes nearest to `point`. */
static pdk_vec3 direction_near(const pdk_scene* scene, const pdk_gate* gate, pdk_vec3 point) {
  pdk_vec3 direction = gate->normal;
  float nearest = PDK_HUGE;
  for (uint32_t i = 1; i < gate->line.count; ++i) {
    const pdk_vec3 start = pdk_pose_at(scene, gate->line.first + i - 1)->position;
    const pdk_vec3 step = pdk_sub(pdk_pose_at(scene, gate->line.first + i)->position, start);
    if (!(pdk_dot(step, step) > 0)) continue;
    const pdk_vec3 gap = pdk_sub(
        point,
        pdk_along(start, step, pdk_min(pdk_max(pdk_dot(pdk_sub(point, start), step) / pdk_dot(step, step), 0), 1)));
    if (pdk_dot(gap, gap) >= nearest) continue;
    nearest = pdk_dot(gap, gap);
    direction = step;
  }
  return direction;
}

int pdk_race_begin(const pdk_scene* scene, uint32_t laps, pdk_race* race) {
  const pdk_course* course = pdk_get_course(scene);
  memset(race, 0, sizeof *race);
  if (!course) return 0;
  race->laps = laps > 0 ? laps : course->laps > 0 ? course->laps : 1;
  race->gate = gate_before(scene, 0);
  race->previous = gate_before(scene, race->gate);
  race->open = !leads_to(scene, race->gate, 0);
  if (race->open) race->laps = 1;
  return 1;
}

uint32_t pdk_race_move(const pdk_scene* scene, pdk_race* race, pdk_vec3 from, pdk_vec3 to) {
  const uint32_t gate_count = pdk_count(scene, PDK_GATES);
  if (!pdk_get_course(scene) || race->gate >= gate_count) return 0;
  uint32_t events = 0;
  /* One step may pass several gates, but only in one sense. */
  for (uint32_t passed = 0; passed < gate_count; ++passed) {
    uint32_t next = events & PDK_WENT_BACK ? PDK_NONE : passed_after(scene, race->gate, PDK_NONE, from, to);
    if (is_behind_open_start(race) && crossing(scene, 0, from, to) > 0) next = 0;

    if (next != PDK_NONE) {
      events |= go_forwards(scene, race, next);
    } else if (!(events & PDK_PASSED_GATE) && !is_behind_open_start(race) &&
               crossing(scene, race->gate, from, to) < 0) {
      events |= go_backwards(scene, race);
    } else {
      break;
    }
  }
  /* The first gates of two ways often overlap, so a racer may pass one and still take the other. */
  const uint32_t other_way = passed_after(scene, race->previous, race->gate, from, to);
  if (other_way != PDK_NONE && events == 0) {
    race->gate = other_way;
    events = PDK_PASSED_GATE;
  }

  const pdk_vec3 step = pdk_sub(to, from);
  if (step.x != 0 || step.z != 0) {
    const pdk_vec3 ahead = is_between_finish_and_start(scene, race)
                               ? pdk_gate_at(scene, 0)->normal
                               : direction_near(scene, pdk_gate_at(scene, race->gate), to);
    race->wrong_way = step.x * ahead.x + step.z * ahead.z < 0;
  }
  return events;
}

const pdk_pose* pdk_grid_slot(const pdk_scene* scene, uint32_t slot) {
  const pdk_course* course = pdk_get_course(scene);
  return course && slot < course->grid.count ? pdk_pose_at(scene, course->grid.first + slot) : NULL;
}

const pdk_pose* pdk_respawn_pose(const pdk_scene* scene, const pdk_race* race) {
  const pdk_gate* gate = pdk_get_course(scene) ? pdk_gate_at(scene, race->gate) : NULL;
  if (race->lap == 0 && pdk_grid_slot(scene, 0) && (race->open || leads_to(scene, race->gate, 0)))
    return pdk_grid_slot(scene, 0);
  return gate ? pdk_pose_at(scene, gate->line.first) : NULL;
}

uint32_t pdk_race_set_gate(const pdk_scene* scene, pdk_race* race, uint32_t gate) {
  if (!pdk_get_course(scene) || gate >= pdk_count(scene, PDK_GATES)) return 0;
  if (leads_to(scene, race->gate, gate)) return go_forwards(scene, race, gate);
  race->gate = gate;
  race->previous = gate_before(scene, gate);
  if (race->lap == 0 && !leads_to(scene, gate, 0)) race->lap = race->crossings = 1;
  return 0;
}

static pdk_vec3 start_of(const pdk_scene* scene, uint32_t gate) {
  return pdk_pose_at(scene, pdk_gate_at(scene, gate)->line.first)->position;
}

/* By 120 degrees or more. */
static int opposes(pdk_vec3 a, pdk_vec3 b) {
  const double product = pdk_dot(a, b);
  return product < 0 && 4 * product * product >= (double)pdk_dot(a, a) * pdk_dot(b, b);
}

int pdk_race_is_wrong_way(const pdk_scene* scene, const pdk_race* race, pdk_vec3 forward, pdk_vec3 velocity) {
  const pdk_gate* gate = pdk_get_course(scene) ? pdk_gate_at(scene, race->gate) : NULL;
  if (!gate || gate->next.count == 0) return 0;
  if (is_between_finish_and_start(scene, race))
    return opposes(pdk_gate_at(scene, 0)->normal, forward) && opposes(pdk_gate_at(scene, 0)->normal, velocity);
  const uint32_t first_behind = gate_before(scene, race->gate);
  for (uint32_t behind = first_behind; behind < pdk_count(scene, PDK_GATES); ++behind) {
    if (behind != first_behind && !leads_to(scene, behind, race->gate)) continue;
    /* A finish that is not the start may lie anywhere, even ahead. */
    const uint32_t from = behind != 0 && behind == pdk_get_course(scene)->finish ? race->gate : behind;
    for (uint32_t i = 0; i < gate->next.count; ++i) {
      const pdk_vec3 way = pdk_sub(start_of(scene, link_of(scene, gate, i)), start_of(scene, from));
      if (!opposes(way, forward) || !opposes(way, velocity)) return 0;
    }
  }
  return 1;
}
