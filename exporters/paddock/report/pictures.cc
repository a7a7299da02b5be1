#include "paddock/report/pictures.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include <bit>
#include "paddock/images/image_file.h"
#include "paddock/render/draw_list.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/text/palette.h"

namespace paddock::report {
namespace {

/// Pictures are drawn this many times too large, and shrunk to smooth their edges.
constexpr int kOversample = 2;
constexpr Rgba kBehindThumbnails{40, 49, 66, 255};
constexpr float kFieldOfView = 0.5F;

std::vector<vec3> points_to_frame(const pdk_scene* scene, const DrawList& draw_list, bool frames_course) {
  std::vector<vec3> points;
  for (std::uint32_t gate = 0; frames_course && gate < pdk_count(scene, PDK_GATES); ++gate) {
    const pdk_range facets = pdk_gate_at(scene, gate)->facets;
    for (std::uint32_t i = 0; i < facets.count; ++i) {
      for (const pdk_vec3 corner : pdk_facet_at(scene, facets.first + i)->corners) points.push_back(from_pdk(corner));
    }
  }
  if (!points.empty()) return points;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
    for (const pdk_vec3 corner : pdk_triangle_at(scene, i)->corners) points.push_back(from_pdk(corner));
  }
  if (!points.empty()) return points;
  for (int corner = 0; corner < 8; ++corner) {
    points.push_back(draw_list.bounds().centre() +
                     draw_list.bounds().size() * (vec3(corner & 1, (corner >> 1) & 1, corner >> 2) - 0.5F));
  }
  return points;
}

/// From as near as shows every point.
View view_of(std::span<const vec3> points, vec3 backwards, float aspect) {
  const mat3 to_view = glm::lookAt(backwards, vec3(0), kUp);
  const vec2 slope = std::tan(kFieldOfView / 2) * vec2(aspect, 1) * 0.96F;
  vec2 low(std::numeric_limits<float>::max()), high(std::numeric_limits<float>::lowest());
  for (const vec3 point : points) {
    const vec3 seen = to_view * point;
    low = glm::min(low, vec2(seen) - seen.z * slope);
    high = glm::max(high, vec2(seen) + seen.z * slope);
  }
  const vec2 distances = (high - low) / (2.0F * slope);
  const vec3 eye(0.5F * (low + high), std::max(distances.x, distances.y));
  const float near_plane = std::max((eye.z - (to_view * points[0]).z) / 100, 1e-12F);
  return {
      raster::perspective(kFieldOfView, aspect, near_plane) * glm::translate(glm::mat4(1), -eye) * glm::mat4(to_view),
      eye * to_view};
}

std::string_view tag_name(std::uint32_t bit) {
  return bit == PDK_WATER ? "water" : bit == PDK_WALL ? "wall" : bit == PDK_CEILING ? "ceiling" : "ground";
}

}  // namespace

MapFrame::MapFrame(const Bounds& shown)
    : bounds(shown), span(std::max({shown.size().x, shown.size().z, 1e-6F}) * 1.08F) {}

Pixels draw_view(const pdk::Pack& pack, const pdk_scene* scene, const ViewForm& form) {
  std::optional<DrawList> draw_list(std::in_place, pack, scene);
  if (draw_list->bounds().empty()) draw_list.emplace(scene);
  const int scale = form.is_smooth ? kOversample : 1;
  raster::Canvas canvas(static_cast<int>(form.width) * scale, static_cast<int>(form.height) * scale);
  raster::Painter painter(canvas);
  painter.clear(packed(form.top), packed(form.bottom));
  const bool is_level = pdk_count(scene, PDK_TRIANGLES) > 0;
  const bool is_deep = draw_list->bounds().size().z > draw_list->bounds().size().x;
  const vec3 backwards = !is_level ? vec3(0.7F, 0.5F, 1) : is_deep ? vec3(1, 0.8F, 0.2F) : vec3(0.2F, 0.8F, 1);
  const View view = view_of(points_to_frame(scene, *draw_list, form.frames_course), backwards,
                            static_cast<float>(form.width) / static_cast<float>(form.height));
  draw_list->draw_still(painter, view);
  return form.is_smooth ? halved_pixels_of(canvas) : pixels_of(canvas);
}

Pixels draw_map(const pdk_scene* scene, const MapFrame& frame, bool by_class) {
  raster::Canvas canvas(kMapSize * kOversample, kMapSize * kOversample);
  raster::Painter painter(canvas);
  painter.clear(packed({16, 20, 28, 255}), packed({16, 20, 28, 255}));
  const float height = frame.bounds.size().y + frame.span / 100;
  const glm::mat4 looking_down(mat3(1, 0, 0, 0, 0, 1, 0, -1, 0));
  const glm::mat4 to_clip = raster::orthographic(vec2(frame.span / 2), 4 * height) *
                            glm::translate(looking_down, -frame.bounds.centre() - height * kUp);
  bool has_depths = false;
  for (const std::uint32_t layer : std::array<std::uint32_t, 3>{PDK_CEILING, PDK_GROUND | PDK_WATER, PDK_WALL}) {
    if (std::exchange(has_depths, false)) painter.clear_depths();
    std::vector<raster::Vertex> vertices;
    for (std::uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
      const pdk_triangle& face = *pdk_triangle_at(scene, i);
      const pdk_verdict& verdict = *pdk_verdict_at(scene, face.verdict);
      if ((verdict.tag & layer) == 0) continue;
      const raster::Color color =
          packed(legend_color(by_class ? pdk_class_name(scene, verdict.material_class) : tag_name(verdict.tag)));
      const Triangle corners = from_pdk(face.corners);

      for (int corner = 0; corner < 3; ++corner) {
        // Higher is brighter, so that a bridge stands out from the road beneath it.
        vertices.push_back(
            {corners[corner], {}, shaded(color, 0.72F + 0.28F * (corners[corner].y - frame.bounds.min.y) / height)});
        if (layer == PDK_WALL)
          painter.line(frame.pixel_of(corners[corner]) * float{kOversample},
                       frame.pixel_of(corners[(corner + 1) % 3]) * float{kOversample}, 3, color);
      }
    }
    has_depths = !vertices.empty();
    if (has_depths) painter.draw_all(std::array{raster::Piece{vertices, {.double_sided = true}}}, to_clip);
  }
  return pixels_of(canvas);
}

Pixels draw_thumbnails(std::span<const Image* const> images) {
  const auto rows = static_cast<std::uint32_t>((images.size() + kThumbnailsAcross - 1) / kThumbnailsAcross);
  Pixels sheet(kThumbnailsAcross * kThumbnailSize, rows * kThumbnailSize);
  for (std::size_t i = 0; i < images.size(); ++i) {
    const Pixels small = shrink(images[i]->pixels, kThumbnailSize);
    for (std::size_t y = 0; y < kThumbnailSize; ++y) {
      for (std::size_t x = 0; x < kThumbnailSize; ++x) {
        const Rgba texel = small.at(x * small.width / kThumbnailSize, y * small.height / kThumbnailSize);
        sheet.at(i % kThumbnailsAcross * kThumbnailSize + x, i / kThumbnailsAcross * kThumbnailSize + y) =
            std::bit_cast<Rgba>(
                raster::mix(packed(kBehindThumbnails), packed(texel) | 0xFF000000, texel[3] + (texel[3] >> 7)));
      }
    }
  }
  return sheet;
}

}  // namespace paddock::report
