#pragma once

#include <optional>

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// Finds, for a `.1s` or KTRK: a "texture" by the game's search order, and its "minimap", "catalogue" (the list that
/// gives laps), "skin", "parameters" and "texture_table".
Locator locate_companions(const File& model, const ReadOptions& options);

/// The track's code, such as "village_R01", from its folder or from a name like track_village_R01.ktrk.
std::string track_code(const File& model);
bool is_in_kart_folder(const File& model);

/// Such a texture is in no archive.
bool is_advertising_slot(std::string_view texture);

std::optional<int> read_laps(Importer& importer);

}  // namespace paddock::kartrider
