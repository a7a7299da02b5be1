#include "paddock/report/site/site.h"

namespace paddock::report {

Scripts built_scripts() {
  return {
#include "report.js.inc"
      ,
#include "viewer.js.inc"
  };
}

}  // namespace paddock::report
