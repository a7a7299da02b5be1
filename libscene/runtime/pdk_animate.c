/* Sampling animations into a posture. */
#include "pdk_math.h"

uint32_t pdk_weight_count(const pdk_scene* scene) { return scene->tables[PDK_WEIGHTS].count; }

uint32_t pdk_frame_image(const pdk_scene* scene, uint32_t material, uint32_t frame) {
  const pdk_material* own = pdk_material_at(scene, material);
  const pdk_material_motion* motion = pdk_record_at(scene, PDK_MATERIAL_MOTIONS, material);
  if (own && frame == 0) return own->image;
  if (!motion || frame > motion->frames.count) return PDK_NONE;
  return PDK_RECORD(pdk_frame, scene, PDK_FRAMES, motion->frames.first + frame - 1)->image;
}

int pdk_is_clip(const pdk_scene* scene, uint32_t animation) {
  const pdk_animation_motion* motion = pdk_record_at(scene, PDK_ANIMATION_MOTIONS, animation);
  return motion && motion->is_clip;
}

/* An animation's channels and then its curves. NULL past the last. */
static const pdk_channel* part_of(const pdk_scene* scene, uint32_t animation, uint32_t part) {
  const pdk_animation* own = pdk_animation_at(scene, animation);
  const pdk_animation_motion* motion = pdk_record_at(scene, PDK_ANIMATION_MOTIONS, animation);
  if (!own) return NULL;
  if (part < own->channels.count) return pdk_channel_at(scene, own->channels.first + part);
  part -= own->channels.count;
  return motion && part < motion->curves.count ? pdk_record_at(scene, PDK_CURVES, motion->curves.first + part) : NULL;
}

static const pdk_key* key_of(const pdk_scene* scene, const pdk_channel* channel, uint32_t key) {
  return PDK_RECORD(pdk_key, scene, PDK_KEYS, channel->keys.first + key);
}

float pdk_animation_seconds(const pdk_scene* scene, uint32_t animation) {
  float length = 0;
  const pdk_channel* channel;
  for (uint32_t i = 0; (channel = part_of(scene, animation, i)) != NULL; ++i)
    length = pdk_max(key_of(scene, channel, channel->keys.count - 1)->seconds, length);
  return length;
}

static void mix(float* values, const float* towards, int count, float share) {
  for (int i = 0; i < count; ++i) values[i] = share >= 1 ? towards[i] : values[i] + (towards[i] - values[i]) * share;
}

static void mix_vector(pdk_vec3* vector, const float* towards, float share) {
  float values[3] = {vector->x, vector->y, vector->z};
  mix(values, towards, 3, share);
  *vector = pdk_v3(values[0], values[1], values[2]);
}

static float dot4(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

static void mix_unit(float* rotation, const float* towards, float share) {
  mix(rotation, towards, 4, share);
  const float squared = dot4(rotation, rotation);
  const float length = squared > 0 ? (float)pdk_sqrt(squared) : 1;
  for (int i = 0; i < 4; ++i) rotation[i] /= length;
}

/* Along the shorter arc, at an even speed. Halving the arc until it is nearly straight needs no trigonometry. */
static void turn(float* rotation, const float* towards, float share) {
  const float sign = dot4(rotation, towards) < 0 ? -1.0f : 1.0f;
  float end[4] = {sign * towards[0], sign * towards[1], sign * towards[2], sign * towards[3]};
  for (int halvings = 0; halvings < 6 && share < 1 && dot4(rotation, end) < 0.9995f; ++halvings) {
    if (share < 0.5f) {
      mix_unit(end, rotation, 0.5f);
      share *= 2;
    } else {
      mix_unit(rotation, end, 0.5f);
      share = 2 * share - 1;
    }
  }
  mix_unit(rotation, end, share);
}

static void sample(const pdk_scene* scene, const pdk_channel* channel, float seconds, float value[4]) {
  uint32_t before = 0;
  for (uint32_t after = channel->keys.count; after - before > 1;) {
    const uint32_t middle = before + (after - before) / 2;
    *(key_of(scene, channel, middle)->seconds <= seconds ? &before : &after) = middle;
  }
  const pdk_key* from = key_of(scene, channel, before);
  memcpy(value, from->value, sizeof from->value);
  if (channel->steps || before + 1 == channel->keys.count || !(seconds > from->seconds)) return;
  const pdk_key* to = key_of(scene, channel, before + 1);
  const float share = (seconds - from->seconds) / (to->seconds - from->seconds);
  if (channel->path == PDK_ROTATION) {
    turn(value, to->value, share);
  } else {
    mix(value, to->value, 4, share);
  }
}

/* What cannot be blended changes half way. */
static void apply(const pdk_scene* scene, const pdk_channel* channel, const float value[4], float share,
                  const pdk_posture* posture) {
  const uint32_t i = channel->node;
  switch (channel->path) {
    case PDK_TRANSLATION:
      mix_vector(&posture->nodes[i].translation, value, share);
      break;
    case PDK_ROTATION:
      turn(posture->nodes[i].rotation, value, share);
      break;
    case PDK_SCALE:
      mix_vector(&posture->nodes[i].scale, value, share);
      break;
    case PDK_VISIBILITY:
      if (share >= 0.5f) posture->nodes[i].visible = value[0] != 0;
      break;
    case PDK_WEIGHT:
      mix(&posture->weights[i], value, 1, share);
      break;
    case PDK_UV_OFFSET:
      mix(posture->materials[i].uv_offset, value, 2, share);
      break;
    case PDK_UV_SCALE:
      mix(posture->materials[i].uv_scale, value, 2, share);
      break;
    case PDK_UV_ROTATION:
      mix(&posture->materials[i].uv_rotation, value, 1, share);
      break;
    case PDK_COLOR:
      mix(posture->materials[i].color, value, 4, share);
      break;
    default:
      if (share >= 0.5f && value[0] >= 0 && value[0] < 1e9f)
        posture->materials[i].image = pdk_frame_image(scene, i, (uint32_t)value[0]);
  }
}

void pdk_play(const pdk_scene* scene, uint32_t animation, double seconds, float share, const pdk_posture* posture) {
  if (!pdk_animation_at(scene, animation) || !(share > 0)) return;
  const double length = pdk_animation_seconds(scene, animation);
  if (pdk_animation_at(scene, animation)->loops && length > 0) {
    const double turns = seconds / length;
    seconds = turns > -1e15 && turns < 1e15 ? seconds - length * (double)(int64_t)turns : 0;
    if (seconds < 0) seconds += length;
  }
  const float time = seconds > length ? (float)length : seconds > 0 ? (float)seconds : 0;
  const pdk_channel* channel;
  for (uint32_t i = 0; (channel = part_of(scene, animation, i)) != NULL; ++i) {
    float value[4];
    sample(scene, channel, time, value);
    apply(scene, channel, value, share, posture);
  }
}

void pdk_play_all(const pdk_scene* scene, double seconds, const pdk_posture* posture) {
  for (uint32_t i = 0; i < scene->tables[PDK_ANIMATIONS].count; ++i) {
    if (!pdk_is_clip(scene, i)) pdk_play(scene, i, seconds, 1, posture);
  }
}
