#pragma once

#include "paddock/audit/audit.h"
#include "paddock/report/pictures.h"

namespace paddock::report {

/// SVG that lies over a map: the route, gates and start, and the findings, which link to `#finding-N`.
std::string map_overlay(const Scene& scene, std::span<const Finding> findings, const MapFrame& frame);

}  // namespace paddock::report
