#pragma once

#include <span>

#include "paddock.hpp"
#include "paddock/base/math.h"
#include "paddock/scene/image.h"

namespace paddock::report {

constexpr int kMapSize = 900;
constexpr std::uint32_t kThumbnailSize = 64;
constexpr std::uint32_t kThumbnailsAcross = 16;

/// A square of the world, seen from above with -Z at the top.
struct MapFrame {
  explicit MapFrame(const Bounds& shown);
  vec2 pixel_of(vec3 point) const {
    return (vec2(point.x, point.z) - vec2(bounds.centre().x, bounds.centre().z)) / span * float{kMapSize} +
           kMapSize / 2.0F;
  }

  Bounds bounds;
  float span;
};

struct ViewForm {
  std::uint32_t width = 1280, height = 720;
  Rgba top{52, 66, 88, 255}, bottom{26, 32, 44, 255};  ///< Of the background.
  bool frames_course = false;                          ///< If it has one. The ground around it may reach much further.
  bool is_smooth = true;                               ///< Smooth edges take four times the pixels.
};

/// A textured view from above and to one side, that takes in the collision faces, or else all.
Pixels draw_view(const pdk::Pack& pack, const pdk_scene* scene, const ViewForm& form = {});
/// The collision faces, by class or by tag, at twice kMapSize so that they can be enlarged.
/// Walls are outlined, and ceilings lie beneath the rest.
Pixels draw_map(const pdk_scene* scene, const MapFrame& frame, bool by_class);
/// The images in rows, each filling a square, and opaque.
Pixels draw_thumbnails(std::span<const Image* const> images);

}  // namespace paddock::report
