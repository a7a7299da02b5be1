#pragma once

#include "paddock/import/format.h"

namespace paddock::ktrk {

extern const Format kKtexFormat;

/// Opens a KTEX or KTXZ. Its images have no file form of their own, so each key is an entry `<key>.tga`.
ArchivePtr open_ktex(const SourcePtr& source);

}  // namespace paddock::ktrk
