#pragma once

#include "paddock/classify/census.h"
#include "paddock/report/report.h"

namespace paddock::report {

/// The script that gives a scene to the 3D view, as site/viewer/data.ts describes it. Adds the scripts of those of its
/// textures that it can claim.
Bytes make_viewer_data(const ClassifiedScene& classified, const Census& census, const ClaimTexture& claim,
                       std::vector<NamedBytes>& textures);

}  // namespace paddock::report
