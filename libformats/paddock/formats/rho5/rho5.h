#pragma once

#include <span>
#include <string_view>

#include "paddock/import/format.h"

namespace paddock::rho5 {

extern const Format kFormat;

/// Opens one `DataPack*.rho5` part, detecting its region. Its keys come from `file_name`.
ArchivePtr open(const SourcePtr& source, std::string_view file_name);

/// A part to be saved as `file_name`. `region` is "KR", "CN" or "TW".
Bytes write(std::string_view file_name, std::string_view region, std::span<const NamedBytes> files);

}  // namespace paddock::rho5
