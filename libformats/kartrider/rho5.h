#pragma once

#include <span>
#include <string_view>

#include "tree/archive.h"

namespace paddock::kartrider {

/// Opens one `DataPack*.rho5` part, detecting its region. Its keys come from `file_name`.
ArchivePtr open_rho5(const SourcePtr& source, std::string_view file_name);

/// A part to be saved as `file_name`. `region` is "KR", "CN" or "TW".
Bytes write_rho5(std::string_view file_name, std::string_view region, std::span<const NamedBytes> files);

}  // namespace paddock::kartrider
