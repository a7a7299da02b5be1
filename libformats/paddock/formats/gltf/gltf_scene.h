#pragma once

#include "paddock/import/format.h"

namespace paddock::gltf {

/// Any glTF 2.0 file. docs/editing.md gives the meaning of its names.
extern const Format kFormat;

}  // namespace paddock::gltf
