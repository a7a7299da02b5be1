#include "paddock/games/kartrider/skin.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace paddock::kartrider {
namespace {

/// By the alpha of `top`. The result is opaque.
Rgba laid_over(Rgba top, Rgba base) {
  for (int c = 0; c < 3; ++c) base[c] = (top[c] * top[3] + base[c] * (255 - top[3]) + 127) / 255;
  base[3] = 255;
  return base;
}

Rgba undercoat(Rgba highlight, const PaintColors& colors) {
  constexpr int kLight = 128;
  if (colors.high && std::max({highlight[0], highlight[1], highlight[2]}) >= kLight)
    std::copy_n(colors.high->begin(), 3, highlight.begin());
  return laid_over(highlight, colors.base);
}

}  // namespace

Pixels paint_skin(const Pixels& skin, const Pixels& highlights, const PaintColors& colors, bool has_plate) {
  constexpr Rgba kBlankPlate{236, 236, 228, 255};
  Pixels result(std::max(skin.width, highlights.width), std::max(skin.height, highlights.height));
  for (std::size_t y = 0; y < result.height; ++y) {
    for (std::size_t x = 0; x < result.width; ++x) {
      const auto of = [&](const Pixels& layer) {
        return layer.at(x * layer.width / result.width, y * layer.height / result.height);
      };
      const Rgba top = of(skin), under = undercoat(of(highlights), colors);
      const auto is = [&](int r, int g, int b) { return top[0] == r && top[1] == g && top[2] == b; };
      Rgba& texel = result.at(x, y);
      if (is(255, 0, 255)) {
        texel = under;
      } else if (has_plate && is(0, 0, 255)) {
        texel = kBlankPlate;
      } else if (has_plate && is(0, 255, 255) && x + y > 0) {
        // A lone texel that marks a place takes the colour of the one before it.
        texel = *(&texel - 1);
      } else {
        texel = laid_over(top, under);
      }
    }
  }
  return result;
}

std::optional<ImageJob> painted_skin(const SkinLayers& layers, const std::string& name) {
  if (!layers.skin && !layers.highlights) return std::nullopt;
  const auto key_of = [](const std::optional<ImageJob>& job) { return job ? job->key : ""; };
  // Karts that share a skin may differ in their colours.
  const std::string key = fmt::format("{} over {} on {} and {} {}", key_of(layers.skin), key_of(layers.highlights),
                                      layers.colors.base, layers.colors.high.value_or(Rgba()), layers.has_plate);
  return ImageJob{key, name, [layers] {
                    const auto pixels_of = [](const std::optional<ImageJob>& job) {
                      return job ? job->make().pixels : Pixels(1, 1);
                    };
                    return Picture{paint_skin(pixels_of(layers.skin), pixels_of(layers.highlights), layers.colors,
                                              layers.has_plate)};
                  }};
}

std::optional<ImageJob> layer_from(const File* file) {
  return file ? std::optional(Importer::image_job(*file)) : std::nullopt;
}

void put_on_skin(Importer& importer, Index material, const std::string& name, std::optional<ImageJob> skin) {
  Material& own = importer.scene().materials[material];
  own.name = kSkinMaterial;
  own.texture = name;
  if (own.alpha_mode == AlphaMode::mask) own.alpha_mode = AlphaMode::opaque;
  importer.set_texture(material, std::move(skin));
}

}  // namespace paddock::kartrider
