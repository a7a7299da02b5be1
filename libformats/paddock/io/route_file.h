#pragma once

#include <string_view>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/base/math.h"

namespace paddock {

/// Reads points from CSV as a spreadsheet or a person saves it: three numbers to a row, or any columns under a header
/// that names x, y and z. Commas, semicolons (then with decimal commas), tabs or spaces separate them. Throws Error
/// with the line.
std::vector<vec3> read_route(ByteView bytes, std::string_view file);

}  // namespace paddock
