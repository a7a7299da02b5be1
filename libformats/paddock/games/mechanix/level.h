#pragma once

#include "paddock/import/importer.h"

namespace paddock::mechanix {

/// Reads an OMT's shapes, and what the names of its materials say: whether it is a level, and the colour of its fog.
void import_omt(Importer& importer);

}  // namespace paddock::mechanix
