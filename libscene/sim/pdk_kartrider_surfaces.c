/* What the game's words for surfaces do (section 7). */
#include "pdk_sim_math.h"

#define RUN_UP_WORD "\xEC\xA0\x90\xED\x94\x84" /* Korean for "jump", in UTF-8. */
#define RESET_WORD "\xEB\xA6\xAC\xEC\x85\x8B"

/* Reads a decimal of at most `most` characters. strtof would follow the locale. */
static float read_decimal(const char** text, int most, float otherwise) {
  const char* next = *text + (**text == '-');
  double value = 0, divisor = 0;
  int digits = 0;
  for (; next - *text < most && ((*next >= '0' && *next <= '9') || (*next == '.' && divisor == 0)); ++next) {
    divisor = *next == '.' ? 1 : divisor * 10;
    value = *next == '.' ? value : value * 10 + (*next - '0');
    digits += *next != '.';
  }
  value = (**text == '-' ? -value : value) / (divisor > 0 ? divisor : 1);
  *text = next;
  return digits > 0 ? (float)value : otherwise;
}

/* The next of several that slashes part. */
static float read_part(const char** text, float otherwise) {
  const float value = read_decimal(text, 12, otherwise);
  *text += **text == '/';
  return value;
}

static float read_field(const char* word, size_t start) {
  const char* field = strlen(word) > start ? word + start : "";
  return read_decimal(&field, 3, 0);
}

pdk_kr_surface pdk_kr_read_surface(const char* word) {
  static const struct {
    const char* word;
    pdk_kr_surface_kind kind;
  } kWords[] = {{RUN_UP_WORD, PDK_KR_RUN_UP}, {RESET_WORD, PDK_KR_RESET}, {"bcharge", PDK_KR_CHARGE},
                {"dirt", PDK_KR_DIRT},        {"slip", PDK_KR_SLIP},      {"BS", PDK_KR_BOOSTER},
                {"JM", PDK_KR_JUMP},          {"DJ", PDK_KR_THROW},       {"DF", PDK_KR_DRAG},
                {"BH", PDK_KR_HOLE},          {"MZ", PDK_KR_MAGNET},      {"MR", PDK_KR_WALL_RIDE},
                {"HW", PDK_KR_WALL_RIDE}};
  pdk_kr_surface surface = {PDK_KR_PLAIN, 0, 0, {0, 0, 0}};
  for (size_t i = 0; i < sizeof kWords / sizeof *kWords && *word; ++i) {
    const int is_prefix = kWords[i].word[2] == '\0';
    if ((is_prefix ? strncmp(word, kWords[i].word, 2) : strcmp(word, kWords[i].word)) == 0)
      surface.kind = kWords[i].kind;
  }
  if (surface.kind == PDK_KR_PLAIN) return surface;
  /* Points and velocities are written in the game's axes. */
  const char* numbers = word + 2;
  if (surface.kind == PDK_KR_HOLE || surface.kind == PDK_KR_MAGNET) {
    surface.strength = read_field(word, 3);
    surface.vector = vec(read_field(word, 7), read_field(word, 15), -read_field(word, 11));
  } else if (surface.kind == PDK_KR_THROW) {
    surface.vector.x = read_part(&numbers, 0);
    surface.vector.z = -read_part(&numbers, 0);
    surface.vector.y = read_part(&numbers, 0);
  } else {
    surface.strength = read_part(&numbers, 1);
    surface.forward_strength = read_part(&numbers, surface.strength);
  }
  return surface;
}

static void end_boost(pdk_kr_kart* kart) {
  kart->boost_ms = 0;
  kart->instant_time = 0;
}

void pdk_kr_apply_surface(pdk_kr_kart* kart, pdk_kr_step* step) {
  const pdk_kr_surface* surface = &kart->surface;
  kart->pad_pause = at_least(kart->pad_pause - step->dt, 0);
  if (surface->kind == PDK_KR_PLAIN) return;
  /* A pad's own direction is in its texture coordinates, which collision lacks. */
  const pdk_vec3 pad = unit(cross(step->left, kart->ground_normal));
  const pdk_vec3 pull = minus(surface->vector, kart->position);
  switch (surface->kind) {
    case PDK_KR_BOOSTER:
      step->force = times(along(pad, unit(kart->velocity), -0.7f), 30000 * surface->strength);
      end_boost(kart);
      break;
    case PDK_KR_JUMP:
    case PDK_KR_THROW:
      if (kart->pad_pause > 0) break;
      kart->pad_pause = 0.3f;
      kart->velocity =
          surface->kind == PDK_KR_THROW
              ? surface->vector
              : along(along(kart->velocity, vec(0, 1, 0), 20 * surface->strength), pad, 20 * surface->forward_strength);
      end_boost(kart);
      break;
    case PDK_KR_DRAG:
      step->drag_factor *= surface->strength;
      break;
    case PDK_KR_HOLE:
      if (dot(pull, pull) > 0)
        kart->velocity =
            along(kart->velocity, flat(pull), 25 * surface->strength / dot(pull, pull) * step->dt / 0.002f);
      break;
    case PDK_KR_MAGNET:
      kart->velocity = times(flat(pull), surface->strength);
      end_boost(kart);
      break;
    case PDK_KR_CHARGE:
      kart->gauge += 800 * step->dt;
      break;
    case PDK_KR_WALL_RIDE:
      kart->orientation = pdk_sim_facing(pad, kart->ground_normal);
      break;
    default:
      break;
  }
}
