#pragma once

#include <string>

#include "paddock/io/source.h"

namespace paddock {

/// Says so if a file is of a well-known kind that Paddock does not read; else empty.
std::string_view known_foreign_kind(const Source& source);

/// One line on why no format knows a file, such as "it is a ZIP archive; unpack it first".
std::string why_unread(const Source& source);

}  // namespace paddock
