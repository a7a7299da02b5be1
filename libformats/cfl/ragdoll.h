#pragma once

#include "format.h"

/// Stair Dismount's jointed figure. See docs/formats/ragdoll-xml.md.
namespace paddock::cfl {

extern const Format kRagdollFormat;

}  // namespace paddock::cfl
