#include <algorithm>
#include <glm/common.hpp>

#include "paddock/render/rasteriser.h"

namespace paddock::raster {

void Painter::segment(glm::vec3 from, glm::vec3 to, const glm::mat4& to_clip, int thickness, Color color,
                      bool may_be_hidden) {
  const glm::vec4 a = to_clip * glm::vec4(from, 1), b = to_clip * glm::vec4(to, 1);
  const auto margins = [](glm::vec4 c) { return std::array{c.w - c.x, c.w + c.x, c.w - c.y, c.w + c.y, c.w - c.z}; };
  const std::array<float, 5> of_a = margins(a), of_b = margins(b);
  float first = 0, last = 1;
  for (std::size_t side = 0; side < of_a.size(); ++side) {
    if (!(of_a[side] >= 0 || of_b[side] >= 0)) return;
    if (of_a[side] < 0) first = std::max(first, of_a[side] / (of_a[side] - of_b[side]));
    if (of_b[side] < 0) last = std::min(last, of_a[side] / (of_a[side] - of_b[side]));
  }
  const glm::vec2 size(canvas_.width, canvas_.height);
  const auto on_canvas = [&](float t) {
    const glm::vec4 c = glm::mix(a, b, t);
    return glm::vec3((glm::vec2(c.x, -c.y) / c.w + 1.0F) * size / 2.0F, c.z / c.w);
  };
  const glm::vec3 start = on_canvas(first), way = on_canvas(last) - start;
  const float length = std::max(std::abs(way.x), std::abs(way.y)) + 1;
  if (!(first <= last &&
        std::abs(start.x) + std::abs(start.y) + std::abs(way.x) + std::abs(way.y) < 4 * (size.x + size.y)))
    return;
  for (int step = 0; step <= static_cast<int>(length); ++step) {
    const glm::vec3 point = start + way * (static_cast<float>(step) / length);
    const glm::ivec2 pixel = glm::clamp(glm::vec2(point), glm::vec2(0), size - 1.0F);
    // A face's own edges must not hide behind it.
    if (may_be_hidden &&
        (!owns_row(pixel.y) || point.z * 1.03F < canvas_.depths[std::size_t{1} * pixel.y * canvas_.width + pixel.x]))
      continue;
    rectangle(pixel - thickness / 2, pixel - thickness / 2 + thickness, color);
  }
}

void Painter::stretch(const Canvas& source) {
  const std::ptrdiff_t width = canvas_.width, step = (std::ptrdiff_t{source.width} << 16) / width;
  for (std::ptrdiff_t y = 0; y < canvas_.height; ++y) {
    if (!owns_row(static_cast<int>(y))) continue;
    const Color* from =
        &source.colors[(2 * y + 1) * source.height / (std::ptrdiff_t{2} * canvas_.height) * source.width];
    Color* to = &canvas_.colors[y * width];
    for (std::ptrdiff_t x = 0, place = step / 2; x < width; ++x, place += step) to[x] = from[place >> 16];
  }
}

}  // namespace paddock::raster
