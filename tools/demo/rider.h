#pragma once

#include <vector>

#include "paddock/tree/archive.h"

namespace paddock::demo {

/// A character's own archive: its model, its pictures and its idle clip.
std::vector<NamedBytes> rider_files();
/// The driving clips, which all characters share.
std::vector<NamedBytes> shared_clips();

}  // namespace paddock::demo
