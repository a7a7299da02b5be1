#pragma once

#include <map>
#include <vector>

#include <deque>
#include "paddock.hpp"
#include "paddock/base/math.h"
#include "paddock/render/posture.h"
#include "paddock/render/rasteriser.h"
#include "paddock/render/repaint.h"
#include "paddock/scene/image.h"

namespace paddock {

raster::Color packed(Rgba color);
/// Opaque.
Pixels pixels_of(const raster::Canvas& canvas);
/// The same at half the size, which smooths the edges.
Pixels halved_pixels_of(const raster::Canvas& canvas);
/// How much of the sun a face gets.
float sunlight(vec3 normal);
raster::Color shaded(raster::Color color, float light);

struct View {
  glm::mat4 to_clip{1};
  vec3 eye{0};
  float depth_scale = 1;
  const raster::Fog* fog = nullptr;
  std::uint8_t opacity = 255;
  const Posture* posture = nullptr;      ///< Null for the still.
  std::span<const raster::Color> tints;  ///< For each node, or empty.

  /// For drawing something in a frame of its own.
  View from_within(const glm::mat4& to_world) const;
};

/// A packed scene's faces, each in its node's space, ready for the rasteriser. It uses only the runtime's public API.
class DrawList {
 public:
  /// What the game draws; with `paint`, a vehicle in that colour.
  DrawList(const pdk::Pack& pack, const pdk_scene* scene, std::optional<Rgba> paint = {});
  /// The collision faces, in the colours of their classes.
  explicit DrawList(const pdk_scene* scene);
  /// Plain triangles.
  explicit DrawList(std::vector<raster::Vertex> triangles);
  DrawList(const DrawList&) = delete;
  DrawList& operator=(const DrawList&) = delete;

  const Bounds& bounds() const { return bounds_; }
  void draw_opaque(raster::Painter& painter, const View& view) const { draw(painter, view, false); }
  /// After everything opaque.
  void draw_blended(raster::Painter& painter, const View& view) const { draw(painter, view, true); }

  /// The edges of the faces, over what has been drawn.
  void draw_edges(raster::Painter& painter, const View& view, raster::Color color) const;

  /// Both, by Painter::draw_all.
  void draw_still(raster::Painter& painter, const View& view) const;

 private:
  struct Batch {
    std::vector<raster::Vertex> vertices;
    raster::Style style;
    Bounds bounds;
    std::uint32_t node = PDK_NONE;
    glm::mat4 to_world{1};
    std::uint32_t material = PDK_NONE;
    bool has_own_colors = true;  ///< Its material's colour is in its vertices, so that it cannot change.
    bool is_dormant = false;
    std::uint32_t primitive = PDK_NONE;  ///< If that deforms,
    std::vector<std::uint32_t> corners;  ///< which of its vertices each of these is.
  };
  /// The vertices of batches that have been deformed, for as long as they are drawn.
  using Deformed = std::deque<std::vector<raster::Vertex>>;

  void add_texture(const pdk::Pack& pack, std::uint32_t image, const std::optional<Repaint>& repaint);
  void apply_material(const Batch& batch, const pdk_material_state& state, raster::Style& style) const;
  raster::Piece piece_of(const Batch& batch, const View& view, Deformed& deformed) const;
  void add(Batch batch);
  std::vector<raster::Piece> pieces(const View& view, bool blended, Deformed& deformed) const;
  void draw(raster::Painter& painter, const View& view, bool blended) const;

  std::map<std::uint32_t, raster::Texture> textures_;
  std::vector<Batch> batches_;
  Bounds bounds_;
};

}  // namespace paddock
