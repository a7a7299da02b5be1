/* The camera, and the values behind sound and skid marks (sections 11 to 13). They only read the kart. */
#include "pdk_sim_math.h"

static float share_of(uint32_t ms, float period) { return at_most((float)ms / period, 1); }
static void follow(float* value, float target, uint32_t ms, float period) {
  *value += (target - *value) * share_of(ms, period);
}

/* The game's cheap stand-in for a spherical blend. */
static pdk_quat blended(pdk_quat a, pdk_quat b, float t) {
  const float product = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  const float gap = 1 - 0.8227969f * fabsf(product), k = 0.5854922f * gap * gap;
  const float near = t <= 0.5f ? t : 1 - t, eased = near * (1 + k + k * near * (2 * near - 3));
  const float of_b = t <= 0.5f ? eased : 1 - eased, of_a = product < 0 ? of_b - 1 : 1 - of_b;
  return unit_quat(a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b);
}

void pdk_kr_follow(pdk_kr_camera* camera, const pdk_kr_kart* kart, uint32_t ms) {
  const float speed = length(kart->velocity);
  const int boosts = pdk_kr_is_boosting(kart);
  if (camera->has_begun) {
    camera->orientation = blended(camera->orientation, kart->orientation, share_of(ms, camera->is_inside ? 100 : 400));
    follow(&camera->speed, speed, ms, camera->speed <= speed ? 10000 : 100);
    follow(&camera->fov, boosts ? 110 : 75, ms, boosts ? 1000 : 1500);
  } else {
    camera->orientation = kart->orientation;
    camera->speed = speed;
    camera->fov = 75;
  }
  pdk_view* view = &camera->view;
  const pdk_vec3 forward = forward_of(camera->orientation), up = up_of(camera->orientation);
  const float dip = camera->is_inside ? 0 : 0.25f + camera->speed / 400;
  float height = view->eye.y;
  if (camera->is_inside) {
    view->eye = along(kart->position, up, 1.6f);
  } else {
    view->eye = along(along(kart->position, forward, -(5.5f + 0.045f * camera->speed)), up, 3 + camera->speed / 60);
    follow(&height, view->eye.y, ms, 100);
    if (camera->has_begun) view->eye.y = height;
  }
  view->look = along(times(forward, cosf(dip)), up, -sinf(dip));
  view->up = along(times(forward, sinf(dip)), up, cosf(dip));
  view->vertical_fov = 2 * atanf(0.75f * tanf(camera->fov * SIM_RADIANS / 2));
  camera->has_begun = 1;
}

void pdk_kr_listen(pdk_kr_sound* sound, const pdk_kr_kart* kart, uint32_t ms) {
  sound->crash_volume = kart->crash > 0 ? clamped(0.1f * kart->crash, 0.1f, 1) : 0;
  sound->landing_volume = kart->landed ? clamped(0.04f * kart->hardest_landing, 0.1f, 1) : 0;
  sound->waited_ms += ms;
  if (sound->waited_ms <= 64) return;
  const float speed = length(kart->velocity), level = 0.25f + 3 * speed / 256;
  sound->waited_ms = 0;
  sound->engine_volume = speed < 64 ? level : 1;
  sound->engine_rate = speed < 128 ? level : 1.5f;
}

int pdk_kr_mark_skid(pdk_kr_skid* skid, const pdk_kr_kart* kart, uint32_t ms) {
  enum { kMostSections = 45, kSectionMs = 16 };
  const int marks = kart->skidding && kart->wheels[2].triangle != PDK_NONE && kart->wheels[3].triangle != PDK_NONE;
  const int begins = marks && !skid->was_skidding;
  skid->was_skidding = kart->skidding;
  if (!marks || skid->sections == kMostSections) skid->sections = 0;
  if (!begins && skid->sections == 0) return 0;
  skid->waited_ms = begins ? kSectionMs : skid->waited_ms + ms;
  skid->distance = begins ? 0 : skid->distance + length(kart->velocity) * seconds_of(ms);
  if (skid->waited_ms < kSectionMs) return 0;
  skid->waited_ms %= kSectionMs;
  ++skid->sections;

  const pdk_vec3 left = left_of(kart->orientation), across = cross(up_of(kart->orientation), unit(kart->velocity));
  const float half_width = 0.14f * at_least(dot(across, left), 0.7f);
  for (int side = 0; side < 2; ++side) {
    pdk_vec3 centre =
        along(along(kart->position, left, side == 0 ? 0.61f : -0.61f), forward_of(kart->orientation), -0.5f);
    centre.y += 0.02f;
    skid->corners[side][0] = along(centre, across, -half_width);
    skid->corners[side][1] = along(centre, across, half_width);
  }
  return 1;
}
