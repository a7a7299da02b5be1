#pragma once

#include "paddock/report/report.h"

namespace paddock::report {

/// Made from the TypeScript in this folder. They are a layer of their own, so that the library builds without Node.js.
Scripts built_scripts();

}  // namespace paddock::report
