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

// The compiler's own vectors, which it turns into SIMD on any processor.
using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
/// The channels of two colours.
using ShortPairs = std::uint16_t __attribute__((vector_size(16)));
using Octets = std::uint8_t __attribute__((vector_size(16)));

ShortPairs spread(Color first, Color second = 0) {
  const auto octets = std::bit_cast<Octets>(Ints{static_cast<std::int32_t>(first), static_cast<std::int32_t>(second)});
  return std::bit_cast<ShortPairs>(
      __builtin_shufflevector(octets, Octets{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

/// The first colour.
Color gathered(ShortPairs channels) {
  const auto octets = std::bit_cast<Octets>(channels);
  return std::bit_cast<Ints>(
      __builtin_shufflevector(octets, octets, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30))[0];
}

ShortPairs blended(ShortPairs a, ShortPairs b, std::uint16_t weight) { return ((a << 8) + (b - a) * weight) >> 8; }
Color product(Color a, Color b) { return gathered(spread(a) * (spread(b) + 1) >> 8); }

Color sum(Color a, Color b) {
  const ShortPairs total = spread(a) + spread(b);
  return gathered(total < 255 ? total : 255);
}

Color color_of(vec4 channels) {
  Floats rounded = std::bit_cast<Floats>(channels) + 0.5F;
  rounded = rounded > 0 ? rounded : 0;
  const Ints whole = __builtin_convertvector(rounded < 255 ? rounded : 255, Ints);
  return whole[0] | whole[1] << 8 | whole[2] << 16 | static_cast<Color>(whole[3]) << 24;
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
  const auto across = static_cast<std::uint16_t>((u >> 8) & 255), down = static_cast<std::uint16_t>((v >> 8) & 255);
  const ShortPairs columns = blended(spread(upper[left], upper[right]), spread(lower[left], lower[right]), down);
  return gathered(blended(columns, __builtin_shufflevector(columns, columns, 4, 5, 6, 7, 0, 1, 2, 3), across));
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
    const int top = std::max(first_pixel(static_cast<float>(p[0].y), canvas_.height), painter.scissor_from.y);
    const int bottom = std::min(first_pixel(static_cast<float>(p[2].y), canvas_.height), painter.scissor_to.y);
    if (top >= bottom) return;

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

    const auto edge = [&](glm::dvec2 from, glm::dvec2 to) {
      // Rounding can put a row just beyond the ends of an edge that is level, or nearly so.
      return [this, from, to, slope = to.y > from.y ? (to.x - from.x) / (to.y - from.y) : 0](int y) {
        return first_pixel(static_cast<float>(from.x + slope * (std::clamp(y + 0.5, from.y, to.y) - from.y)),
                           canvas_.width);
      };
    };
    const auto whole = edge(p[0], p[2]), upper = edge(p[0], p[1]), lower = edge(p[1], p[2]);
    for (int y = top; y < bottom; ++y) {
      if (!painter.owns_row(y)) continue;
      const int one = whole(y), other = y + 0.5 < p[1].y ? upper(y) : lower(y);
      const int start = std::max(std::min(one, other), painter.scissor_from.x);
      const int end = std::min(std::max(one, other), painter.scissor_to.x);
      if (layers_) {
        fill_nearest_layers(start, end, y);
      } else {
        for (int x = start; x < end; x += kRun) fill_run(x, y, std::min(kRun, end - x));
      }
    }
  }

  Color tint() const { return style_.tint; }
  vec2 uv_of(const Vertex& vertex) const { return style_.uv_transform * glm::vec3(vertex.uv, 1); }

  /// Most faces of a far scene are turned away, lie between the pixels, or are another painter's. This finds nearly all
  /// of those quickly, and leaves any doubt to fill().
  bool can_skip(const Painter& painter, const std::array<vec4, 3>& clips) const {
    const Floats w{clips[0].w, clips[1].w, clips[2].w, 1};
    const Floats x = (1 + Floats{clips[0].x, clips[1].x, clips[2].x} / w) * (static_cast<float>(canvas_.width) / 2);
    const Floats y = (1 - Floats{clips[0].y, clips[1].y, clips[2].y} / w) * (static_cast<float>(canvas_.height) / 2);
    const float one = (x[1] - x[0]) * (y[2] - y[0]), other = (y[1] - y[0]) * (x[2] - x[0]);
    if (!style_.double_sided && one - other > 0.01F + 1e-3F * std::abs(one)) return true;
    const auto pixels = [](Floats v, int size) {
      return std::pair(first_pixel(std::min({v[0], v[1], v[2]}) - 0.01F, size),
                       first_pixel(std::max({v[0], v[1], v[2]}) + 0.01F, size));
    };
    const auto [top, bottom] = pixels(y, canvas_.height);
    const auto [left, right] = pixels(x, canvas_.width);
    return top == bottom || left == right || !painter.owns_any_row(top, bottom);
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

  [[gnu::flatten, gnu::noinline]] void fill_run(int x, int y, int count) {
    const std::size_t offset = static_cast<std::size_t>(y) * canvas_.width + x;
    float* depths = &canvas_.depths[offset];
    const vec2 pixel(x, y);
    const vec4 start = place_.at(pixel.x, pixel.y);
    const auto depth_at = [&](int i) { return start.w + place_.by_x.w * static_cast<float>(i); };
    int i = 0;
    while (i < count && !(depth_at(i) >= depths[i])) ++i;
    if (i == count) return;
    // A map's ground.
    if (!style_.texture && !style_.fog && style_.blend == Blend::opaque && is_flat_) {
      for (Color* colors = &canvas_.colors[offset]; i < count; ++i) {
        if (!(depth_at(i) >= depths[i])) continue;
        colors[i] = tint_;
        depths[i] = depth_at(i);
      }
      return;
    }
    // A panel over the world.
    if (is_flat_ && !style_.texture && !style_.fog && style_.blend == Blend::alpha) {
      const Color tint = tint_;
      for (Color* colors = &canvas_.colors[offset]; i < count; ++i) {
        if (depth_at(i) >= depths[i]) colors[i] = mix(colors[i], tint, (tint >> 24) + (tint >> 31));
      }
      return;
    }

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
    std::array<Color, kRun> run{};
    // In passes, each of which is free of the others' decisions.
    if (level && style.wrap_u == Wrap::repeat && style.wrap_v == Wrap::repeat) {
      for (int at = i; at < count; ++at) run[at] = sample(*level, {}, u + u_step * at, v + v_step * at);
    } else {
      for (int at = i; at < count; ++at)
        run[at] = level ? sample(*level, style, u + u_step * at, v + v_step * at) : ~0U;
    }
    if ((tint & last_tint) != ~0U) {
      const ShortPairs first = spread(tint), final = spread(last_tint);
      for (int at = i; at < count; ++at)
        run[at] = gathered(spread(run[at]) * (blended(first, final, tint_step * at) + 1) >> 8);
    }
    if (const std::uint32_t hazy = style.fog ? style.fog->weight_at(w) : 0; hazy > 0) {
      const Color fog = style.blend == Blend::add ? 0 : style.fog->color;
      for (int at = i; at < count; ++at) run[at] = (mix(run[at], fog, hazy) & 0xFFFFFF) | (run[at] & 0xFF000000);
    }
    for (Color* colors = &canvas_.colors[offset]; i < count; ++i) {
      if (!(depth_at(i) >= depths[i])) continue;
      const std::uint32_t alpha = run[i] >> 24;
      if (style.blend == Blend::opaque || (style.blend == Blend::mask && alpha >= style.cutoff)) {
        colors[i] = run[i];
        depths[i] = depth_at(i);
      } else if (style.blend == Blend::alpha) {
        colors[i] = mix(colors[i], run[i], alpha + (alpha >> 7));
      } else if (style.blend == Blend::add) {
        colors[i] = sum(colors[i], mix(0, run[i], alpha));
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

[[gnu::flatten]] void clip_and_fill(const Painter& painter, Scan scan, std::span<const Vertex> triangles,
                                    const glm::mat4& to_clip, float depth_scale) {
  const auto columns = std::bit_cast<std::array<Floats, 4>>(to_clip);
  for (std::size_t first = 0; first + 2 < triangles.size(); first += 3) {
    std::array<vec4, 3> clips{};
    for (int i = 0; i < 3; ++i) {
      const glm::vec3 at = triangles[first + i].position;
      clips[i] = std::bit_cast<vec4>((columns[0] * at.x + columns[1] * at.y) + (columns[2] * at.z + columns[3]));
    }
    const bool is_uncut = std::ranges::all_of(clips, [](vec4 c) { return c.z <= c.w; });
    if (is_uncut ? scan.can_skip(painter, clips) : is_outside(clips)) continue;

    const auto corner = [&](int i) {
      return Corner{clips[i], scan.uv_of(triangles[first + i]),
                    channels_of(product(triangles[first + i].color, scan.tint()))};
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

std::uint32_t Fog::weight_at(float distance) const {
  const float thickness = density * distance;
  const float share =
      density > 0 ? 1 - std::exp(is_squared ? -thickness * thickness : -thickness) : (distance - start) / (end - start);
  return static_cast<std::uint32_t>(256 * bounded(share, 0, 1));
}

glm::mat4 perspective(float vertical_fov, float aspect, float near_plane) {
  const float focal = 1 / std::tan(vertical_fov / 2);
  return {focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, 0, -1, 0, 0, near_plane, 0};
}

glm::mat4 orthographic(vec2 half_size, float depth) {
  return {1 / half_size.x, 0, 0, 0, 0, 1 / half_size.y, 0, 0, 0, 0, 1 / depth, 0, 0, 0, 1, 1};
}

void Painter::clear(Color top, Color bottom) {
  // A row is copied faster than it is filled, and most have the colour of the one before.
  const Color* last = nullptr;
  for (int y = 0; y < canvas_.height; ++y) {
    if (!owns_row(y)) continue;
    Color* row = canvas_.colors.data() + std::ptrdiff_t{y} * canvas_.width;
    const Color color = mix(top, bottom, 256 * y / canvas_.height);
    if (last && *last == color) {
      std::copy_n(last, canvas_.width, row);
    } else {
      std::fill_n(row, canvas_.width, color);
    }
    last = row;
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
    clip_and_fill(*this, Scan(canvas_, piece.style, &layers), piece.triangles, to_clip * piece.to_world, 1);
  if (layers.total <= layers.left.size() * Layers::kPainted) {
    for (const Piece& piece : pieces) draw(piece.triangles, to_clip * piece.to_world, piece.style);
    return;
  }
  struct Sorted {
    float depth;
    std::span<const Vertex> face;
    const Piece* piece;
  };
  std::vector<Sorted> faces;
  for (const Piece& piece : pieces) {
    for (std::size_t first = 0; first + 2 < piece.triangles.size(); first += 3) {
      const std::span<const Vertex> face = piece.triangles.subspan(first, 3);
      const vec4 middle =
          to_clip * (piece.to_world * vec4((face[0].position + face[1].position + face[2].position) / 3.0F, 1));
      faces.push_back({bounded(middle.z / middle.w, 0, 1), face, &piece});
    }
  }
  std::ranges::stable_sort(faces, {}, &Sorted::depth);
  layers.counting = false;
  for (const Sorted& sorted : faces)
    clip_and_fill(*this, Scan(canvas_, sorted.piece->style, &layers), sorted.face, to_clip * sorted.piece->to_world, 1);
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
