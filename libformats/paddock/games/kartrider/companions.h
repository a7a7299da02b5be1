#pragma once

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// Finds what a `.1s` or KTRK needs. The kinds are:
/// - by name, a "texture" or an "item_texture" in the game's search order, a kart's "skin", and the "own_file" of a
/// kart
///   or a character, which may be borrowed;
/// - by its place among them, a "clip" or a "kart_clip";
/// - a track's "minimap", "item_box", "catalogue" and "locale", and a KTRK's "texture_table";
/// - the "parameters", the "item_table" and the "regional_item_table".
Locator locate_companions(const File& model, std::string_view part, const ReadOptions& options);

bool is_in_kart_folder(const File& model);

/// Such a texture is in no archive.
bool is_advertising_slot(std::string_view texture);

}  // namespace paddock::kartrider
