#include "paddock/games/kartrider/kart.h"

#include <algorithm>

#include "paddock/formats/bml/bml.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

void read_parameters(const XmlElement& root, Scene& scene) {
  // The demo's name for the section, then that of late clients.
  for (const std::string_view section : {"Dynamics", "BodyParam"}) {
    const auto found = root.find_all(section);
    if (found.empty()) continue;
    scene.kart->parameters = found.front()->attributes;
    // The names are much the same, but they belong to another model.
    if (section == "BodyParam") scene.attributes.emplace_back(section, "true");
    return;
  }
}

}  // namespace

void paint_skin(Pixels& skin, Rgba paint) {
  constexpr Rgba kPlate{236, 236, 228, 255};
  for (Rgba& texel : skin.texels) {
    const auto is = [&](int r, int g, int b) { return texel[0] == r && texel[1] == g && texel[2] == b; };
    if (is(0, 255, 255) && &texel != skin.texels.data()) {
      // A lone texel that marks a place takes the colour of the one before it.
      texel = *(&texel - 1);
    } else if (is(255, 0, 255)) {
      texel = paint;
    } else if (is(0, 0, 255)) {
      texel = kPlate;
    } else {
      for (int c = 0; c < 3; ++c) texel[c] = (texel[c] * texel[3] + paint[c] * (255 - texel[3]) + 127) / 255;
    }
    texel[3] = 255;
  }
}

ImageJob painted(ImageJob job, Rgba paint) {
  job.key += " painted";
  job.make = [make = std::move(job.make), paint] {
    Pixels pixels = make().pixels;
    paint_skin(pixels, paint);
    return Picture{std::move(pixels)};
  };
  return job;
}

Kart measure_kart(const Scene& scene) {
  const auto body = std::ranges::find_if(scene.nodes, [](const Node& node) { return node.mesh != kNoIndex; });
  if (body == scene.nodes.end()) return {};
  const dmat4 world = world_matrices(scene)[body - scene.nodes.begin()];
  Bounds bounds;
  for (const Primitive& primitive : scene.meshes[body->mesh].primitives) {
    for (const vec3 position : primitive.positions) bounds.add(transform_point(world, position));
  }
  return {bounds.size().x / 2, bounds.size().z / 2};
}

void make_kart(Importer& importer) {
  Scene& scene = importer.scene();
  scene.kart = measure_kart(scene);
  if (const File* file = importer.find("parameters")) {
    importer.read_companion([&] { read_parameters(bml::read_text_or_binary(*file, importer.options()), scene); });
    if (scene.kart->parameters.empty())
      scene.warnings.add("found no Dynamics or BodyParam attributes in", file->name());
  }

  const std::string named(trim(attribute_or_empty(scene.kart->parameters, "t1ImageName")));
  const File* skin = named.empty() ? nullptr : importer.find("skin", named);
  if (!skin && !named.empty()) scene.warnings.add("the skin that t1ImageName names is not there", named);
  if (!skin) skin = importer.find("skin");
  for (Index i = 0; i < scene.materials.size(); ++i) {
    Material& material = scene.materials[i];
    if (!material.texture.empty()) continue;
    material.name = "skin";
    material.texture = skin ? skin->name() : "1.png";
    material.alpha_mode = material.alpha_mode == AlphaMode::mask ? AlphaMode::opaque : material.alpha_mode;
    importer.set_texture(
        i, skin ? std::optional(painted(Importer::image_job(*skin), importer.options().paint)) : std::nullopt);
  }
}

}  // namespace paddock::kartrider
