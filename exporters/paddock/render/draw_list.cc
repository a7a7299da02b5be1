#include "paddock/render/draw_list.h"

#include <algorithm>
#include <bit>

#include <cstring>
#include "paddock/scene/runtime_types.h"
#include "paddock/text/palette.h"

namespace paddock {
namespace {

vec4 displayed(const float (&color)[4]) {
  return {linear_to_srgb(color[0]), linear_to_srgb(color[1]), linear_to_srgb(color[2]), color[3]};
}

vec4 channels_in(raster::Color color) { return vec4(std::bit_cast<glm::vec<4, std::uint8_t>>(color)) / 255.0F; }

raster::Color color_of(vec4 channels) {
  return std::bit_cast<raster::Color>(
      glm::vec<4, std::uint8_t>(glm::round(vec4(saturate(vec3(channels)), saturate(channels.a)) * 255.0F)));
}

/// The primitive's vertices for each face of a group in turn, counter-clockwise in the world.
std::vector<std::uint32_t> corners_of(const pdk_scene* scene, std::uint32_t group_index) {
  const pdk_group& group = *pdk_group_at(scene, group_index);
  pdk_geometry geometry;
  pdk_get_geometry(scene, group.primitive, &geometry);
  const bool is_mirrored = glm::determinant(dmat3(from_pdk(pdk_node_at(scene, group.node)->world))) < 0;
  std::vector<std::uint32_t> corners;
  for (const std::size_t face : std::span(pdk_group_faces(scene, group_index), group.faces.count)) {
    for (const int corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
      corners.push_back(geometry.indices[3 * face + corner]);
  }
  return corners;
}

std::vector<raster::Vertex> vertices_of(const pdk_scene* scene, std::uint32_t group_index, const pdk_material& material,
                                        bool with_color = true) {
  const pdk_group& group = *pdk_group_at(scene, group_index);
  pdk_geometry geometry;
  pdk_get_geometry(scene, group.primitive, &geometry);
  const glm::mat4 world = from_pdk(pdk_node_at(scene, group.node)->world);

  vec4 tint = with_color ? displayed(material.color) : vec4(1);
  const bool stands_in = (material.flags & PDK_TEXTURE_MISSING) != 0;
  if (stands_in) {
    const Rgba color = stand_in_color(pdk_class_name(scene, pdk_verdict_at(scene, group.verdict)->material_class),
                                      pdk_string(scene, material.texture));
    tint = {vec3(color[0], color[1], color[2]) / 255.0F, tint.a};
  }
  // An unlit model has its shading in its texture or its vertices. Without those it would be a silhouette.
  const bool is_lit =
      (material.flags & PDK_UNLIT) == 0 || stands_in || (material.image == PDK_NONE && !geometry.colors);

  std::vector<raster::Vertex> vertices;
  const std::vector<std::uint32_t> corners = corners_of(scene, group_index);
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const auto index = [&](int corner) -> std::size_t { return corners[first + corner]; };
    Triangle triangle;
    for (int corner = 0; corner < 3; ++corner)
      triangle[corner] = world * vec4(from_pdk(geometry.positions[index(corner)]), 1);
    const float light = is_lit ? sunlight(normalize_or(area_normal(triangle), kUp)) : 1;
    for (int corner = 0; corner < 3; ++corner) {
      const std::size_t i = index(corner);
      Rgba color{};
      for (int channel = 0; channel < 4; ++channel) {
        const float own = geometry.colors ? static_cast<float>(geometry.colors[4 * i + channel]) : 255;
        color[channel] =
            static_cast<std::uint8_t>(std::lround(own * saturate(tint[channel] * (channel < 3 ? light : 1))));
      }
      vertices.push_back({from_pdk(geometry.positions[i]),
                          geometry.uvs ? vec2(geometry.uvs[2 * i], geometry.uvs[2 * i + 1]) : vec2(0), packed(color)});
    }
  }
  return vertices;
}

const pdk_material& material_of_group(const pdk_scene* scene, const pdk_group& group) {
  return *pdk_material_at(scene, pdk_primitive_at(scene, group.primitive)->material);
}

/// A damaged picture is no reason to show nothing.
pdk::Buffer image_or_white(const pdk::Pack& pack, std::uint32_t image) {
  static constexpr Rgba kPlain{255, 255, 255, 255};
  try {
    return pack.image(image);
  } catch (const pdk::Error&) {
    return std::make_shared<pdk_buffer>(pdk_buffer{kPlain.data(), kPlain.size(), 1, 1});
  }
}

std::vector<Rgba> texels_of(const pdk_buffer& image) {
  std::vector<Rgba> texels(image.size / sizeof(Rgba));
  std::memcpy(texels.data(), image.bytes, texels.size() * sizeof(Rgba));
  return texels;
}

Repaint repaint_of(const pdk::Pack& pack, const pdk_scene* scene, Rgba paint) {
  Repaint repaint(paint);
  std::map<std::uint32_t, float> faces_by_image;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_GROUPS); ++i) {
    const pdk_group& group = *pdk_group_at(scene, i);
    const pdk_material& material = material_of_group(scene, group);
    if (material.image != PDK_NONE && (material.flags & PDK_TEXTURE_MISSING) == 0) {
      faces_by_image[material.image] += static_cast<float>(group.faces.count);
      continue;
    }
    for (const raster::Vertex& vertex : vertices_of(scene, i, material))
      repaint.count(std::bit_cast<Rgba>(vertex.color), 1.0F / 3);
  }
  for (const auto& [image, faces] : faces_by_image) {
    const std::vector<Rgba> texels = texels_of(*image_or_white(pack, image));
    for (const Rgba texel : texels) repaint.count(texel, faces / static_cast<float>(texels.size()));
  }
  return repaint;
}

raster::Style style_of(const pdk_material& material) {
  const auto wrap = [](std::uint32_t mode) {
    return mode == PDK_CLAMP ? raster::Wrap::clamp : mode == PDK_MIRROR ? raster::Wrap::mirror : raster::Wrap::repeat;
  };
  return {.blend = (material.flags & PDK_ADDITIVE) != 0 ? raster::Blend::add
                   : material.alpha_mode == PDK_BLEND   ? raster::Blend::alpha
                   : material.alpha_mode == PDK_MASK    ? raster::Blend::mask
                                                        : raster::Blend::opaque,
          .cutoff = static_cast<std::uint16_t>(material.alpha_cutoff > 1 ? 256 : saturate(material.alpha_cutoff) * 255),
          .wrap_u = wrap(material.wrap_u),
          .wrap_v = wrap(material.wrap_v),
          .double_sided = (material.flags & PDK_DOUBLE_SIDED) != 0};
}

bool may_be_seen(const Bounds& bounds, const glm::mat4& to_clip) {
  const glm::mat4 rows = glm::transpose(to_clip);
  const std::array planes{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1],
                          rows[3] - rows[2]};
  return std::ranges::all_of(planes, [&](vec4 plane) {
    return glm::dot(plane, vec4(bounds.centre(), 1)) + glm::dot(glm::abs(vec3(plane)), bounds.size()) / 2 >= 0;
  });
}

/// Clearing is many times as fast as filling with a colour.
Pixels unfilled_pixels(std::uint32_t width, std::uint32_t height) {
  Pixels pixels;
  pixels.width = width;
  pixels.height = height;
  pixels.texels.resize(std::size_t{width} * height);
  return pixels;
}

void make_opaque(Pixels& pixels) {
  std::size_t done = 0;
  for (raster::FourColors four; done + 4 <= pixels.texels.size(); done += 4) {
    std::memcpy(&four, &pixels.texels[done], sizeof four);
    four |= 0xFF000000;
    std::memcpy(&pixels.texels[done], &four, sizeof four);
  }
  for (Rgba& texel : std::span(pixels.texels).subspan(done)) texel[3] = 255;
}

}  // namespace

raster::Color packed(Rgba color) { return std::bit_cast<raster::Color>(color); }

Pixels pixels_of(const raster::Canvas& canvas) {
  Pixels pixels = unfilled_pixels(canvas.width, canvas.height);
  std::memcpy(pixels.data(), canvas.colors.data(), canvas.colors.size() * sizeof(Rgba));
  make_opaque(pixels);
  return pixels;
}

Pixels halved_pixels_of(const raster::Canvas& canvas) {
  Pixels pixels = unfilled_pixels(canvas.width / 2, canvas.height / 2);
  for (std::size_t y = 0; y < pixels.height; ++y) {
    const raster::Color* upper = &canvas.colors[2 * y * canvas.width];
    raster::halve_rows(upper, upper + canvas.width, pixels.width, &pixels.at(0, y));
  }
  make_opaque(pixels);
  return pixels;
}

float sunlight(vec3 normal) { return 0.76F + 0.24F * glm::dot(normal, vec3(0.42F, 0.84F, 0.34F)); }

raster::Color shaded(raster::Color color, float light) {
  return raster::mix(color & 0xFF000000, color, static_cast<std::uint32_t>(saturate(light) * 256));
}

View View::from_within(const glm::mat4& to_world) const {
  View view = *this;
  view.to_clip = to_clip * to_world;
  view.eye = glm::inverse(to_world) * vec4(eye, 1);
  return view;
}

DrawList::DrawList(const pdk::Pack& pack, const pdk_scene* scene, std::optional<Rgba> paint) {
  const std::optional<Repaint> repaint = paint ? std::optional(repaint_of(pack, scene, *paint)) : std::nullopt;
  const Posture still(scene);
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_GROUPS); ++i) {
    const pdk_group& group = *pdk_group_at(scene, i);
    if ((pdk_verdict_at(scene, group.verdict)->flags & PDK_DRAWN) == 0) continue;
    const pdk_material& material = material_of_group(scene, group);
    const bool is_missing = (material.flags & PDK_TEXTURE_MISSING) != 0;
    Batch batch{.style = style_of(material),
                .node = group.node,
                .to_world = still.matrix(group.node),
                .material = pdk_primitive_at(scene, group.primitive)->material,
                .has_own_colors = is_missing || (repaint && material.image == PDK_NONE),
                .is_dormant = !still.shows(group.node)};
    batch.vertices = vertices_of(scene, i, material, batch.has_own_colors);
    for (raster::Vertex& vertex :
         std::span(batch.vertices).first(repaint && batch.has_own_colors ? batch.vertices.size() : 0))
      vertex.color = packed(repaint->applied_to(std::bit_cast<Rgba>(vertex.color)));
    for (std::uint32_t frame = 0; !is_missing && pdk_frame_image(scene, batch.material, frame) != PDK_NONE; ++frame)
      add_texture(pack, pdk_frame_image(scene, batch.material, frame), repaint);
    apply_material(batch, still.material(batch.material), batch.style);
    if (pdk_mesh_deforms(scene, pdk_node_at(scene, group.node)->mesh)) {
      batch.primitive = group.primitive;
      batch.corners = corners_of(scene, i);
    }
    add(std::move(batch));
  }
}

DrawList::DrawList(const pdk_scene* scene) {
  std::vector<raster::Vertex> vertices;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
    const pdk_triangle& triangle = *pdk_triangle_at(scene, i);
    const Rgba color = legend_color(pdk_class_name(scene, pdk_verdict_at(scene, triangle.verdict)->material_class));
    // Neighbours differ a little, so that a flat road shows its faces, and the kart its speed.
    const float light = sunlight(from_pdk(triangle.normal)) - 0.03F * static_cast<float>(i % 3);
    for (const pdk_vec3 corner : triangle.corners)
      vertices.push_back({from_pdk(corner), {}, shaded(packed(color), light)});
  }
  add({std::move(vertices), {.double_sided = true}});
}

DrawList::DrawList(std::vector<raster::Vertex> triangles) { add({std::move(triangles)}); }

void DrawList::add_texture(const pdk::Pack& pack, std::uint32_t image, const std::optional<Repaint>& repaint) {
  if (textures_.contains(image)) return;
  const pdk::Buffer buffer = image_or_white(pack, image);
  std::vector<Rgba> repainted = repaint ? texels_of(*buffer) : std::vector<Rgba>();
  for (Rgba& texel : repainted) texel = repaint->applied_to(texel);
  const ByteView texels =
      repaint ? raw_bytes(repainted) : ByteView(static_cast<const std::uint8_t*>(buffer->bytes), buffer->size);
  textures_.try_emplace(image, texels, buffer->width, buffer->height);
}

void DrawList::apply_material(const Batch& batch, const pdk_material_state& state, raster::Style& style) const {
  const auto texture = textures_.find(state.image);
  style.texture = texture == textures_.end() ? nullptr : &texture->second;
  const float sine = std::sin(state.uv_rotation), cosine = std::cos(state.uv_rotation);
  const glm::mat3x2 moved(vec2(cosine, -sine) * state.uv_scale[0], vec2(sine, cosine) * state.uv_scale[1],
                          vec2(state.uv_offset[0], state.uv_offset[1]));
  if (is_finite(vec4(moved[0], moved[1])) && is_finite(moved[2])) style.uv_transform = moved;
  if (batch.has_own_colors) return;
  style.tint = color_of(displayed(state.color));
}

void DrawList::add(Batch batch) {
  for (const raster::Vertex& vertex : batch.vertices) {
    batch.bounds.add(vertex.position);
    bounds_.add(batch.to_world * vec4(vertex.position, 1));
  }
  batches_.push_back(std::move(batch));
}

raster::Piece DrawList::piece_of(const Batch& batch, const View& view, Deformed& deformed) const {
  raster::Piece piece{batch.vertices, batch.style, batch.to_world};
  if (view.posture && batch.node != PDK_NONE) {
    apply_material(batch, view.posture->material(batch.material), piece.style);
    piece.to_world = batch.corners.empty() ? view.posture->matrix(batch.node) : glm::mat4(1);
  }
  if (view.posture && !batch.corners.empty()) {
    const Posture::Vertices moved = view.posture->deformed(batch.node, batch.primitive);
    std::vector<raster::Vertex>& vertices = deformed.emplace_back(batch.vertices);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      vertices[i].position = from_pdk(moved.positions[batch.corners[i]]);
      vertices[i].uv = moved.uvs[batch.corners[i]];
    }
    piece.triangles = vertices;
  }
  piece.style.fog = view.fog;
  const raster::Color tint = (batch.node < view.tints.size() ? view.tints[batch.node] : ~0U) & 0xFFFFFF;
  piece.style.tint = color_of(channels_in(piece.style.tint) * channels_in(tint | raster::Color{view.opacity} << 24));
  return piece;
}

std::vector<raster::Piece> DrawList::pieces(const View& view, bool blended, Deformed& deformed) const {
  // Opaque batches go from near to far, so that hidden pixels are not textured. Blended ones go the other way.
  std::vector<std::pair<float, const Batch*>> seen;
  for (const Batch& batch : batches_) {
    const bool is_posed = view.posture && batch.node != PDK_NONE;
    if ((batch.style.blend >= raster::Blend::alpha || view.opacity < 255) != blended ||
        (is_posed ? !view.posture->shows(batch.node) : batch.is_dormant))
      continue;
    const glm::mat4 to_world = is_posed ? view.posture->matrix(batch.node) : batch.to_world;
    // What deforms may leave its bounds.
    if (batch.corners.empty() && !may_be_seen(batch.bounds, view.to_clip * to_world)) continue;
    const float distance = glm::distance(view.eye, vec3(to_world * vec4(batch.bounds.centre(), 1)));
    if (!std::isnan(distance)) seen.emplace_back(blended ? -distance : distance, &batch);
  }
  std::ranges::sort(seen);
  std::vector<raster::Piece> result;
  result.reserve(seen.size());
  for (const auto& [distance, batch] : seen) {
    raster::Style& style = result.emplace_back(piece_of(*batch, view, deformed)).style;
    if (blended) style.blend = std::max(style.blend, raster::Blend::alpha);
  }
  return result;
}

void DrawList::draw(raster::Painter& painter, const View& view, bool blended) const {
  Deformed deformed;
  for (const raster::Piece& piece : pieces(view, blended, deformed))
    painter.draw(piece.triangles, view.to_clip * piece.to_world, piece.style, view.depth_scale);
}

void DrawList::draw_edges(raster::Painter& painter, const View& view, raster::Color color) const {
  Deformed deformed;
  for (const bool blended : {false, true}) {
    for (const raster::Piece& piece : pieces(view, blended, deformed)) {
      const glm::mat4 to_clip = view.to_clip * piece.to_world;
      for (std::size_t i = 0; i < piece.triangles.size(); ++i)
        painter.segment(piece.triangles[i].position, piece.triangles[i % 3 == 2 ? i - 2 : i + 1].position, to_clip, 1,
                        color, true);
    }
  }
}

void DrawList::draw_still(raster::Painter& painter, const View& view) const {
  Deformed deformed;
  for (const bool blended : {false, true}) painter.draw_all(pieces(view, blended, deformed), view.to_clip);
}

}  // namespace paddock
