#pragma once

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// The importer's `.1s` with the changes that `edited` has, and then the textures that are new or repainted, as PNG.
/// Objects that were not edited keep their bytes. Warnings go to the importer. Throws Error for what a track cannot
/// hold.
std::vector<NamedBytes> apply_track_edits(Importer& importer, const ClassifiedScene& edited);

}  // namespace paddock::kartrider
