#pragma once

#include <string_view>

#include "paddock/base/bytes.h"
#include "pdk_internal.h"

namespace paddock {

/// A section that lacks only its owner and its place in the file.
struct StoredSection {
  pdk_section entry{};
  Bytes bytes;
};

/// With `compress`, in whichever encoding suits the type, unless that is no smaller.
StoredSection store_section(std::string_view type, std::uint32_t stride, Bytes plain, bool compress);

}  // namespace paddock
