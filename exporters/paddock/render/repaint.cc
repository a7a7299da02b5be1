// A model's paint is taken to be its commonest strong hue. A colour of nearly that hue is some amount of the paint and
// some grey, so swapping that amount for the new paint keeps the shading and leaves all else alone.
#include "paddock/render/repaint.h"

namespace paddock {
namespace {

vec3 without_grey(vec3 color) { return color - (color.r + color.g + color.b) / 3; }

}  // namespace

void Repaint::count(Rgba color, float amount) {
  const vec3 rgb(color[0], color[1], color[2]), chroma = without_grey(rgb);
  const float turns = std::atan2(chroma.g - chroma.b, std::sqrt(3.0F) * chroma.r) / glm::two_pi<float>() + 1;
  const std::size_t hue = std::lround(turns * static_cast<float>(hues_.size())) % hues_.size();
  hues_[hue] += vec4(rgb, 1) * (amount * glm::dot(chroma, chroma));
  if (hues_[hue].w > hues_[commonest_].w) commonest_ = hue;
}

Rgba Repaint::applied_to(Rgba color) const {
  const vec3 old_paint = vec3(hues_[commonest_]) / hues_[commonest_].w, old_chroma = without_grey(old_paint);
  const vec3 rgb(color[0], color[1], color[2]), chroma = without_grey(rgb);
  const float along = glm::dot(chroma, old_chroma);
  constexpr float kCosineOfSameHue = 0.96F;
  if (!(along > kCosineOfSameHue * glm::length(chroma) * glm::length(old_chroma))) return color;
  const vec3 result = glm::clamp(rgb + (paint_ - old_paint) * (along / glm::dot(old_chroma, old_chroma)), 0.0F, 255.0F);
  for (int i = 0; i < 3; ++i) color[i] = static_cast<std::uint8_t>(std::lround(result[i]));
  return color;
}

}  // namespace paddock
