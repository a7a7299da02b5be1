#pragma once

#include "paddock/games/kartrider/item_table.h"

/// Karts and characters are painted alike: a colour, then `0.png` in a second colour, and then the skin, `1.png`.
namespace paddock::kartrider {

constexpr const char* kSkinMaterial = "skin";

struct SkinLayers {
  std::optional<ImageJob> skin, highlights;
  PaintColors colors;
  bool has_plate = false;  ///< A kart's skin marks the places of its number plate and its race number.
};

/// Opaque, and as large as the larger layer.
Pixels paint_skin(const Pixels& skin, const Pixels& highlights, const PaintColors& colors, bool has_plate);

/// Nothing if there is neither layer.
std::optional<ImageJob> painted_skin(const SkinLayers& layers, const std::string& name);

/// Nothing for a null file.
std::optional<ImageJob> layer_from(const File* file);

/// Makes a material that names no texture show a kart's or a character's skin.
void put_on_skin(Importer& importer, Index material, const std::string& name, std::optional<ImageJob> skin);

}  // namespace paddock::kartrider
