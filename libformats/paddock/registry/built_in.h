#pragma once

#include "paddock/import/registry.h"

namespace paddock {

/// Every format and game that Paddock reads.
const Registry& built_in_registry();

}  // namespace paddock
