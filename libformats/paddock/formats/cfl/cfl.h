#pragma once

#include <span>

#include "paddock/import/format.h"
#include "paddock/io/encoding.h"

/// CFL3 and DFL3 archives. See docs/formats/cfl3.md.
namespace paddock::cfl {

extern const Format kFormat;

/// The entries of every archive in `source`, which may be a program with archives anywhere inside it.
ArchivePtr open(const SourcePtr& source, const CodePage& code_page);

/// With zlib on the entries and the directory, and the trailer.
Bytes write(std::span<const NamedBytes> files);

}  // namespace paddock::cfl
