#pragma once

#include "paddock.h"
#include "paddock/import/importer.h"

namespace paddock::pack {

/// Adds channels, bones, morphs and all else that moves to a scene that has the rest of `from` already.
void read_motion(const pdk_scene* from, Importer& importer,
                 const std::function<ImageJob(std::uint32_t image)>& image_job);

}  // namespace paddock::pack
