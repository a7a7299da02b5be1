#pragma once

#include "paddock/scene/verdict.h"

namespace paddock {

/// `other`, which is much like `original`, with the edit that has made `edited` of that. What the edit has not touched
/// stays as `other` has it. Where both have changed an object, the edit wins, with a warning. `edited` must have been
/// restored. The course is left as it is in `other`.
ClassifiedScene carry_over(const ClassifiedScene& original, const ClassifiedScene& edited,
                           const ClassifiedScene& other);

}  // namespace paddock
