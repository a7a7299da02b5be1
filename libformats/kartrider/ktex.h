#pragma once

#include "tree/archive.h"

namespace paddock::kartrider {

/// Opens a KTEX or KTXZ. Its images have no file form of their own, so each key is an entry `<key>.tga`.
ArchivePtr open_ktex(const SourcePtr& source);

}  // namespace paddock::kartrider
