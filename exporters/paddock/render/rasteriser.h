#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <glm/mat3x2.hpp>
#include "paddock/render/texture.h"

/// Draws triangles on the CPU. Depth is reversed: z / w is 1 on the near plane, and falls towards 0 with distance.
namespace paddock::raster {

glm::mat4 perspective(float vertical_fov, float aspect, float near_plane);
/// Shows `half_size` to each side, and `depth` ahead.
glm::mat4 orthographic(glm::vec2 half_size, float depth);

struct Canvas {
  Canvas(int columns, int rows)
      : width(columns), height(rows), colors(static_cast<std::size_t>(columns) * rows), depths(colors.size()) {}

  int width, height;
  std::vector<Color> colors;  ///< Top row first.
  std::vector<float> depths;
};

struct Vertex {
  glm::vec3 position{0};
  glm::vec2 uv{0};
  Color color = ~0U;  ///< Multiplies the texture.
};

enum class Blend : std::uint8_t { opaque, mask, alpha, add };
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

/// Hides what is far off. With a `density` it is exponential, and else linear from `start` to `end`.
struct Fog {
  Color color = 0;
  float start = 0, end = 0, density = 0;
  bool is_squared = false;

  /// From 0 to 256.
  std::uint32_t weight_at(float distance) const;
};

struct Style {
  const Texture* texture = nullptr;
  Blend blend = Blend::opaque;
  std::uint16_t cutoff = 128;  ///< The least alpha that is drawn.
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool double_sided = false;  ///< Otherwise only counter-clockwise faces are drawn.
  Color tint = ~0U;           ///< Multiplies the vertices' colours.
  const Fog* fog = nullptr;
  glm::mat3x2 uv_transform{1};
};

struct Piece {
  std::span<const Vertex> triangles;
  Style style;
  glm::mat4 to_world{1};
};

/// Draws on one of `shares` interleaved sets of a canvas's rows, so that threads need no lock.
class Painter {
 public:
  explicit Painter(Canvas& canvas, int share = 0, int shares = 1) : canvas_(canvas), share_(share), shares_(shares) {}

  /// Fills with a gradient, and clears the depths.
  void clear(Color top, Color bottom);
  void clear_depths();
  /// Three vertices to a triangle. A small `depth_scale` puts a sky behind everything.
  void draw(std::span<const Vertex> triangles, const glm::mat4& to_clip, const Style& style, float depth_scale = 1);
  /// As draw(), for a still picture of a scene that may be anything. If faces lie dozens deep over the whole canvas,
  /// they are sorted and only the nearest layers are painted, so that the time stays in bounds.
  void draw_all(std::span<const Piece> pieces, const glm::mat4& to_clip);
  /// These take pixels, and ignore depth. A line must lie on the canvas; a rectangle is blended by its alpha.
  void line(glm::vec2 from, glm::vec2 to, int thickness, Color color);
  void rectangle(glm::ivec2 from, glm::ivec2 to, Color color);
  /// A line in space. It shows through everything, unless it `may_be_hidden`.
  void segment(glm::vec3 from, glm::vec3 to, const glm::mat4& to_clip, int thickness, Color color,
               bool may_be_hidden = false);
  /// Fills the canvas with another of any size.
  void stretch(const Canvas& source);

  /// draw() keeps to these pixels.
  glm::ivec2 scissor_from{0}, scissor_to{INT32_MAX};

  bool owns_row(int y) const { return owns_any_row(y, y + 1); }
  bool owns_any_row(int top, int end) const {
    const int first = top / kRowsInABand, last = (end - 1) / kRowsInABand;
    return last - first >= shares_ - 1 || (share_ + shares_ - first % shares_) % shares_ <= last - first;
  }

 private:
  static constexpr int kRowsInABand = 16;

  Canvas& canvas_;
  int share_, shares_;
};

}  // namespace paddock::raster
