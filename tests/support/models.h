#pragma once

#include "paddock/formats/3ds/3ds.h"
#include "paddock/images/codecs.h"

namespace paddock::test {

/// A 3DS with a mesh of one triangle for each of `textures`. Each material is named after its texture.
inline Bytes model_using(const std::vector<std::string>& textures) {
  tds::Document document;
  for (const std::string& texture : textures) {
    document.materials.push_back({.name = texture, .diffuse_map = {.file = texture}});
    document.meshes.push_back({.name = "m" + std::to_string(document.meshes.size()),
                               .points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                               .uvs = std::vector(3, vec2(0)),
                               .faces = {{{0, 1, 2}, 0}},
                               .faces_by_material = {{texture, {0}}}});
  }
  return tds::write(document);
}

/// One texel, by which a test can tell where a texture came from.
inline Bytes marked_png(std::uint8_t red) { return encode_png(Pixels(1, 1, {red, 0, 0, 255})); }

/// The mark of each material's texture; 0 for a missing one.
inline std::vector<int> marks_of(const Scene& scene) {
  std::vector<int> marks;
  marks.reserve(scene.materials.size());
  for (const Material& material : scene.materials)
    marks.push_back(material.texture_missing ? 0 : material.image->pixels.at(0, 0)[0]);
  return marks;
}

}  // namespace paddock::test
