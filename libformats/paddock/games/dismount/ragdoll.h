#pragma once

#include "paddock/import/format.h"

/// Stair Dismount's jointed figure. See docs/formats/ragdoll-xml.md.
namespace paddock::dismount {

extern const Format kRagdollFormat;

}  // namespace paddock::dismount
