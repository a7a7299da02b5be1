#pragma once

#include <span>

#include "paddock/images/image_store.h"
#include "paddock/scene/verdict.h"
#include "paddock/tree/archive.h"

namespace paddock::fuzz {

/// Does in memory what `ls --nested`, `check`, `extract --convert`, `census`, `export` and `pack` do to a folder of
/// these files. Returns whether the first was recognised and nothing failed.
bool run_pipeline(std::span<const NamedBytes> files);

/// The scenes in a folder of these files, which must be valid.
std::vector<ClassifiedScene> load_scenes(std::span<const NamedBytes> files, ImageNeed need = ImageNeed::pixels);
/// Writes `glb` as an edit of `original`. Returns false if it is refused.
bool apply_edits(const NamedBytes& original, const NamedBytes& glb);

/// Follows the indices that a game would, and runs every query. Returns "valid", or why the pack was refused.
std::string play_pack(ByteView bytes);

}  // namespace paddock::fuzz
