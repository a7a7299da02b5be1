#pragma once

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// A track or a kart.
void import_ktrk(Importer& importer);

}  // namespace paddock::kartrider
