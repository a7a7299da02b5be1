#pragma once

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// A track, sky, kart or any other `.1s` scene.
void import_one_s(Importer& importer);

}  // namespace paddock::kartrider
