#pragma once

#include "paddock/import/scene_edits.h"

namespace paddock::kartrider {

/// The importer's `.1s` with the changes that `edited` has, and the pictures and the lists of tracks that must change
/// with it. What was not edited keeps its bytes.
AppliedEdits apply_track_edits(Importer& importer, const ClassifiedScene& edited, const EditContext& context);

/// The same for a file that the game lacks. The importer's is only what it starts from.
AppliedEdits apply_edits_to_new_file(Importer& importer, const ClassifiedScene& edited, const EditContext& context);

}  // namespace paddock::kartrider
