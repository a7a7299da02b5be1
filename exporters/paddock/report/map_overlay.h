#pragma once

#include "paddock/audit/audit.h"
#include "paddock/report/pictures.h"
#include "paddock/text/json.h"

/// The values of the map's template, in its pixels.
namespace paddock::report {

Json course_overlay(const Course& course, const MapFrame& frame);
/// Numbered from 1. One that would hide another stands aside, with a line to its place, for as long as there is room.
Json pins_overlay(std::span<const Finding> findings, const MapFrame& frame);

}  // namespace paddock::report
