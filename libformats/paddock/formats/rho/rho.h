#pragma once

#include <span>
#include <string_view>

#include "paddock/import/format.h"

namespace paddock::rho {

extern const Format kFormat;
/// Raycity's archives, which are RHO 1.0 with other constants.
extern const Format kJmdFormat;

/// Opens RHO 1.0, RHO 1.1 or JMD. The key comes from `file_name`, or is recovered from the header if the file has been
/// renamed.
ArchivePtr open(const SourcePtr& source, std::string_view file_name);

/// What `aaa.pk` repeats as `dataHash`. Nothing if it is no RHO archive.
std::optional<std::uint32_t> data_hash_of(const Archive& archive);

/// What `aaa.pk` gives as `key` for an archive of that name.
std::uint32_t key_for(std::string_view file_name);

/// An archive to be saved as `file_name`. Each file gets the storage mode that the game uses for its extension.
/// `version` is a place in kVersions.
Bytes write(std::string_view file_name, int version, std::span<const NamedBytes> files, int level = 9);

}  // namespace paddock::rho
