#pragma once

#include "paddock/scene/verdict.h"

namespace paddock {

/// Joins scenes into one. Each node remembers the file that it came from. Of what a scene has only one of, such as a
/// course, the first counts, and a warning names the rest.
ClassifiedScene merged(std::vector<ClassifiedScene> parts, const std::string& id);

}  // namespace paddock
