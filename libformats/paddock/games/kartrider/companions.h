#pragma once

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// Finds, for a `.1s` or KTRK: a "texture" by the game's search order, and its "minimap", "catalogue" (the list that
/// gives laps), "skin" (by its name), "parameters", "texture_table", "item_box", "item_texture", "character_file" (by
/// its name), and "clip" or "kart_clip" (by its place among them).
Locator locate_companions(const File& model, const ReadOptions& options);

bool is_in_kart_folder(const File& model);

/// Such a texture is in no archive.
bool is_advertising_slot(std::string_view texture);

}  // namespace paddock::kartrider
