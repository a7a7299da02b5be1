#include "demo/toon_part.h"

#include "paddock/passes/shapes.h"

namespace paddock::demo {

Part& Part::add(const Primitive& shape, const Transform& transform, Coat coat) {
  const std::size_t first = shape_.positions.size();
  add_shape(shape_, shape, transform);
  for (std::size_t i = first; i < shape_.positions.size(); ++i)
    shape_.uvs[i] = {(static_cast<float>(coat) + 0.5F) / static_cast<float>(kCoatCount),
                     0.98F * sunlight(shape_.normals[i])};
  return *this;
}

Part& Part::box(vec3 centre, vec3 size, Coat coat, float pitch) {
  return add(box_shape(size), {centre, turned(pitch, {1, 0, 0})}, coat);
}

one_s::ToonMesh& toon_mesh_of(const Primitive& shape, one_s::Document& document) {
  auto& mesh = document.add<one_s::ToonMesh>();
  for (std::size_t i = 0; i < shape.positions.size(); ++i) {
    mesh.positions.push_back(to_z_up(shape.positions[i]));
    mesh.normals.push_back(to_z_up(shape.normals[i]));
    mesh.wedges.push_back({static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(i), shape.uvs[i]});
  }
  for (const Face& face : shape.faces) {
    std::array<std::uint16_t, 3> corners{};
    std::ranges::copy(face, corners.begin());
    mesh.faces.push_back({corners, {0xFFFF, 0xFFFF, 0xFFFF}, corners, {}});
  }
  return mesh;
}

Pixels toon_skin() {
  constexpr std::array<Rgba, kCoatCount> kColours{{{}, {52, 54, 62, 255}, {190, 196, 206, 255}, {250, 246, 232, 255}}};
  constexpr std::uint32_t kSkinSide = 64;
  Pixels skin(kSkinSide, kSkinSide);
  for (std::uint32_t y = 0; y < kSkinSide; ++y) {
    const std::uint32_t light = 255 * y / (kSkinSide - 1);
    for (std::uint32_t x = 0; x < kSkinSide; ++x) {
      Rgba texel = kColours.at(x * kCoatCount / kSkinSide);
      for (int c = 0; c < 3; ++c) texel[c] = texel[c] * light / 255;
      // Black, laid thinly over the paint, shades it.
      if (texel[3] == 0) texel[3] = 255 - light;
      skin.at(x, y) = texel;
    }
  }
  return skin;
}

}  // namespace paddock::demo
