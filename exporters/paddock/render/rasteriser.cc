#include "paddock/render/rasteriser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace paddock::raster {
namespace {

using vec2 = glm::vec2;
using vec4 = glm::vec4;

/// Perspective and the mipmap are worked out once for this many pixels.
constexpr int kRun = 8;

struct Corner {
  vec4 clip;
  vec2 uv;
  vec4 color;
};

/// Also takes a NaN, which a degenerate face can give.
float bounded(float value, float low, float high) { return value > low ? std::min(value, high) : low; }
int first_pixel(float edge, int size) {
  return size - static_cast<int>(static_cast<float>(size) - bounded(edge - 0.5F, 0, static_cast<float>(size)));
}
std::int64_t fixed(float value) { return static_cast<std::int64_t>(bounded(value, -1e8F, 1e8F) * 65536); }
vec4 channels_of(Color c) { return {c & 255, (c >> 8) & 255, (c >> 16) & 255, c >> 24}; }

Color color_of(vec4 channels) {
  const auto byte = [&](int i) { return static_cast<Color>(bounded(channels[i] + 0.5F, 0, 255)) << (8 * i); };
  return byte(0) | byte(1) | byte(2) | byte(3);
}

Color product(Color a, Color b) {
  const auto part = [&](int shift) { return ((((a >> shift) & 255) * (((b >> shift) & 255) + 1)) >> 8) << shift; };
  return part(0) | part(8) | part(16) | part(24);
}

Color sum(Color a, Color b) {
  const auto part = [&](int shift) { return std::min(((a >> shift) & 255) + ((b >> shift) & 255), 255U) << shift; };
  return part(0) | part(8) | part(16);
}

inline std::int64_t wrapped(std::int64_t i, int size, Wrap wrap) {
  if (wrap == Wrap::repeat) return i & (size - 1);
  if (wrap == Wrap::clamp) return std::clamp<std::int64_t>(i, 0, size - 1);
  return ((i & size) != 0 ? ~i : i) & (size - 1);
}

/// Bilinear. `u` and `v` are in 65,536ths of a texel.
inline Color sample(const Texture::Level& level, const Style& style, std::int64_t u, std::int64_t v) {
  const std::int64_t left = wrapped(u >> 16, level.width, style.wrap_u);
  const std::int64_t right = wrapped((u >> 16) + 1, level.width, style.wrap_u);
  const Color* upper = &level.texels[wrapped(v >> 16, level.height, style.wrap_v) * level.width];
  const Color* lower = &level.texels[wrapped((v >> 16) + 1, level.height, style.wrap_v) * level.width];
  const std::uint32_t across = (u >> 8) & 255;
  return mix(mix(upper[left], upper[right], across), mix(lower[left], lower[right], across), (v >> 8) & 255);
}

/// Four values that vary linearly over the screen.
struct Gradient {
  vec4 origin, by_x, by_y;
  vec4 at(float x, float y) const { return origin + by_x * x + by_y * y; }
};

/// How many faces have yet to be painted over each whole run of a canvas.
struct Layers {
  static constexpr std::uint32_t kPainted = 16;

  explicit Layers(const Canvas& canvas)
      : across(canvas.width / kRun + 1), left(static_cast<std::size_t>(across) * canvas.height) {}

  std::uint32_t* row(int y) { return &left[static_cast<std::size_t>(y) * across]; }

  int across;
  std::vector<std::uint32_t> left;
  bool counting = true;
  std::uint64_t total = 0;
};

/// One triangle that lies wholly beyond the near plane.
class Scan {
 public:
  Scan(Canvas& canvas, const Style& style, Layers* layers = nullptr)
      : canvas_(canvas), style_(style), layers_(layers) {}

  void fill(const Painter& painter, const std::array<const Corner*, 3>& corners, float depth_scale) {
    std::array<glm::dvec2, 3> p{};
    for (int i = 0; i < 3; ++i) {
      const glm::dvec4 clip = corners[i]->clip;
      p[i] = {(1 + clip.x / clip.w) * canvas_.width / 2, (1 - clip.y / clip.w) * canvas_.height / 2};
    }
    const glm::dvec2 a = p[1] - p[0], b = p[2] - p[0], first = p[0];
    const double area = a.x * b.y - a.y * b.x;
    if (!(area < 0 || (style_.double_sided && area > 0))) return;
    std::ranges::sort(p, {}, [](glm::dvec2 point) { return point.y; });
    const int top = first_pixel(static_cast<float>(p[0].y), canvas_.height);
    const int bottom = first_pixel(static_cast<float>(p[2].y), canvas_.height);
    if (top == bottom) return;

    const auto gradient = [&](const auto& value_of) {
      const auto value = [&](int i) { return glm::dvec4(value_of(*corners[i])) / double{corners[i]->clip.w}; };
      const glm::dvec4 start = value(0), along_a = value(1) - start, along_b = value(2) - start;
      const glm::dvec4 by_x = (along_a * b.y - along_b * a.y) / area, by_y = (along_b * a.x - along_a * b.x) / area;
      return Gradient{start + by_x * (0.5 - first.x) + by_y * (0.5 - first.y), by_x, by_y};
    };
    // Whole repeats are taken off, to keep the precision for the fraction.
    const vec2 repeats =
        2.0F * glm::floor(corners[0]->uv / 2.0F) * vec2(style_.wrap_u != Wrap::clamp, style_.wrap_v != Wrap::clamp);
    place_ = gradient([&](const Corner& c) { return vec4(c.uv - repeats, 1, c.clip.z * depth_scale); });
    is_flat_ = corners[0]->color == corners[1]->color && corners[0]->color == corners[2]->color;
    tint_ = color_of(corners[0]->color);
    if (!is_flat_) color_ = gradient([](const Corner& c) { return c.color; });

    for (int y = top; y < bottom; ++y) {
      if (!painter.owns_row(y)) continue;
      const auto crossing = [y](glm::dvec2 from, glm::dvec2 to) {
        return static_cast<float>(from.x + (to.x - from.x) * (y + 0.5 - from.y) / (to.y - from.y));
      };
      const int one = first_pixel(crossing(p[0], p[2]), canvas_.width);
      const int other = first_pixel(y + 0.5 < p[1].y ? crossing(p[0], p[1]) : crossing(p[1], p[2]), canvas_.width);
      const int end = std::max(one, other);
      if (layers_) {
        fill_nearest_layers(std::min(one, other), end, y);
      } else {
        for (int x = std::min(one, other); x < end; x += kRun) fill_run(x, y, std::min(kRun, end - x));
      }
    }
  }

 private:
  void fill_nearest_layers(int from, int to, int y) {
    const int first = (from + kRun - 1) / kRun, end = to / kRun;
    std::uint32_t* left = layers_->row(y);
    if (layers_->counting) {
      for (int run = first; run < end; ++run) ++left[run];
      layers_->total += std::max(end - first, 0);
      return;
    }
    if (from < std::min(first * kRun, to)) fill_run(from, y, std::min(first * kRun, to) - from);
    for (int run = first; run < end; ++run) {
      if (left[run]-- <= Layers::kPainted) fill_run(run * kRun, y, kRun);
    }
    if (first <= end && end * kRun < to) fill_run(end * kRun, y, to - end * kRun);
  }

  const Texture::Level& level_at(vec2 uv, float w) const {
    const vec2 size(style_.texture->level(0).width, style_.texture->level(0).height);
    const vec2 by_x = (vec2(place_.by_x) - uv * place_.by_x.z) * w * size;
    const vec2 by_y = (vec2(place_.by_y) - uv * place_.by_y.z) * w * size;
    const float across = glm::dot(by_x, by_x), down = glm::dot(by_y, by_y);
    // A road is seen at a grazing angle, and its longer footprint alone would blur it.
    const float squared = std::max(std::min(across, down), std::max(across, down) / 4);
    return style_.texture->level(std::bit_width(static_cast<std::uint32_t>(bounded(squared, 0, 1e9F))) / 2);
  }

  void fill_run(int x, int y, int count) {
    const std::size_t offset = static_cast<std::size_t>(y) * canvas_.width + x;
    float* depths = &canvas_.depths[offset];
    const vec2 pixel(x, y);
    const vec4 start = place_.at(pixel.x, pixel.y);
    const auto depth_at = [&](int i) { return start.w + place_.by_x.w * static_cast<float>(i); };
    int i = 0;
    while (i < count && !(depth_at(i) >= depths[i])) ++i;
    if (i == count) return;

    const auto last = static_cast<float>(count - 1);
    const vec4 stop = start + place_.by_x * last;
    const float w = 1 / start.z;
    const Color tint = is_flat_ ? tint_ : color_of(color_.at(pixel.x, pixel.y) * w);
    const Color last_tint = is_flat_ ? tint_ : color_of(color_.at(pixel.x + last, pixel.y) / stop.z);
    const std::uint32_t tint_step = 256 / count;
    const vec2 uv = vec2(start) * w;
    const Texture::Level* level = style_.texture ? &level_at(uv, w) : nullptr;
    const vec2 size = level ? vec2(level->width, level->height) : vec2(0);
    const vec2 from = uv * size - 0.5F, step = (vec2(stop) / stop.z - uv) * size / std::max(last, 1.0F);
    const std::int64_t u = fixed(from.x), v = fixed(from.y), u_step = fixed(step.x), v_step = fixed(step.y);

    const Style style = style_;
    for (Color* colors = &canvas_.colors[offset]; i < count; ++i) {
      if (!(depth_at(i) >= depths[i])) continue;
      Color color = tint == last_tint ? tint : mix(tint, last_tint, tint_step * i);
      if (level) {
        const Color texel = sample(*level, style, u + u_step * i, v + v_step * i);
        color = color == ~0U ? texel : product(texel, color);
      }
      const std::uint32_t alpha = color >> 24;
      if (style.blend == Blend::alpha) {
        colors[i] = mix(colors[i], color, alpha + (alpha >> 7));
      } else if (style.blend == Blend::add) {
        colors[i] = sum(colors[i], mix(0, color, alpha));
      } else if (style.blend == Blend::opaque || alpha >= style.cutoff) {
        colors[i] = color;
        depths[i] = depth_at(i);
      }
    }
  }

  Canvas& canvas_;
  const Style& style_;
  Layers* layers_;
  Gradient place_{};  ///< u, v, 1 and z, each over w.
  Gradient color_{};
  Color tint_ = 0;
  bool is_flat_ = true;
};

bool is_outside(const std::array<vec4, 3>& clips) {
  const auto all = [&](const auto& test) { return test(clips[0]) && test(clips[1]) && test(clips[2]); };
  return all([](vec4 c) { return c.z > c.w; }) || all([](vec4 c) { return c.x > c.w; }) ||
         all([](vec4 c) { return c.x < -c.w; }) || all([](vec4 c) { return c.y > c.w; }) ||
         all([](vec4 c) { return c.y < -c.w; });
}

void clip_and_fill(const Painter& painter, Scan scan, std::span<const Vertex> triangles, const glm::mat4& to_clip,
                   float depth_scale) {
  for (std::size_t first = 0; first + 2 < triangles.size(); first += 3) {
    std::array<vec4, 3> clips{};
    for (int i = 0; i < 3; ++i) clips[i] = to_clip * vec4(triangles[first + i].position, 1);
    if (is_outside(clips)) continue;

    const auto corner = [&](int i) {
      return Corner{clips[i], triangles[first + i].uv, channels_of(triangles[first + i].color)};
    };
    std::array<Corner, 4> kept{};
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      const float margin = clips[i].w - clips[i].z, next_margin = clips[next].w - clips[next].z;
      if (margin >= 0) kept[count++] = corner(i);
      if ((margin >= 0) == (next_margin >= 0)) continue;
      // Always from the visible end, so that the faces on both sides of an edge cut it at the same point.
      const Corner in = corner(margin >= 0 ? i : next), out = corner(margin >= 0 ? next : i);
      const float t = std::max(margin, next_margin) / std::abs(margin - next_margin);
      kept[count++] = {in.clip + (out.clip - in.clip) * t, in.uv + (out.uv - in.uv) * t,
                       in.color + (out.color - in.color) * t};
    }
    for (int i = 2; i < count; ++i) scan.fill(painter, {kept.data(), &kept[i - 1], &kept[i]}, depth_scale);
  }
}

}  // namespace

glm::mat4 perspective(float vertical_fov, float aspect, float near_plane) {
  const float focal = 1 / std::tan(vertical_fov / 2);
  return {focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, 0, -1, 0, 0, near_plane, 0};
}

glm::mat4 orthographic(vec2 half_size, float depth) {
  return {1 / half_size.x, 0, 0, 0, 0, 1 / half_size.y, 0, 0, 0, 0, 1 / depth, 0, 0, 0, 1, 1};
}

void Painter::clear(Color top, Color bottom) {
  for (int y = 0; y < canvas_.height; ++y) {
    if (owns_row(y))
      std::fill_n(canvas_.colors.begin() + std::ptrdiff_t{y} * canvas_.width, canvas_.width,
                  mix(top, bottom, 256 * y / canvas_.height));
  }
  clear_depths();
}

void Painter::clear_depths() {
  for (int y = 0; y < canvas_.height; ++y) {
    if (owns_row(y)) std::fill_n(canvas_.depths.begin() + std::ptrdiff_t{y} * canvas_.width, canvas_.width, 0.0F);
  }
}

void Painter::draw(std::span<const Vertex> triangles, const glm::mat4& to_clip, const Style& style, float depth_scale) {
  clip_and_fill(*this, Scan(canvas_, style), triangles, to_clip, depth_scale);
}

void Painter::draw_all(std::span<const Piece> pieces, const glm::mat4& to_clip) {
  Layers layers(canvas_);
  for (const Piece& piece : pieces)
    clip_and_fill(*this, Scan(canvas_, piece.style, &layers), piece.triangles, to_clip, 1);
  if (layers.total <= layers.left.size() * Layers::kPainted) {
    for (const Piece& piece : pieces) draw(piece.triangles, to_clip, piece.style);
    return;
  }
  struct Sorted {
    float depth;
    std::span<const Vertex> face;
    const Style* style;
  };
  std::vector<Sorted> faces;
  for (const Piece& piece : pieces) {
    for (std::size_t first = 0; first + 2 < piece.triangles.size(); first += 3) {
      const std::span<const Vertex> face = piece.triangles.subspan(first, 3);
      const vec4 middle = to_clip * vec4((face[0].position + face[1].position + face[2].position) / 3.0F, 1);
      faces.push_back({bounded(middle.z / middle.w, 0, 1), face, &piece.style});
    }
  }
  std::ranges::stable_sort(faces, {}, &Sorted::depth);
  layers.counting = false;
  for (const Sorted& sorted : faces)
    clip_and_fill(*this, Scan(canvas_, *sorted.style, &layers), sorted.face, to_clip, 1);
}

void Painter::line(vec2 from, vec2 to, int thickness, Color color) {
  const int steps = static_cast<int>(bounded(glm::distance(from, to), 1, 1e4F));
  for (int i = 0; i <= steps; ++i) {
    const vec2 point = glm::mix(from, to, static_cast<float>(i) / static_cast<float>(steps));
    const glm::ivec2 corner =
        glm::ivec2(first_pixel(point.x, canvas_.width), first_pixel(point.y, canvas_.height)) - thickness / 2;
    rectangle(corner, corner + thickness, color);
  }
}

void Painter::rectangle(glm::ivec2 from, glm::ivec2 to, Color color) {
  for (int y = std::max(from.y, 0); y < std::min(to.y, canvas_.height); ++y) {
    for (int x = std::max(from.x, 0); owns_row(y) && x < std::min(to.x, canvas_.width); ++x) {
      Color& pixel = canvas_.colors[static_cast<std::size_t>(y) * canvas_.width + x];
      pixel = mix(pixel, color, (color >> 24) + (color >> 31));
    }
  }
}

}  // namespace paddock::raster
