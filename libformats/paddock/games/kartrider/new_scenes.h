#pragma once

#include "paddock/import/scene_edits.h"

/// Scenes that the game lacks: a track, its sky or its reversed twin, or a model for a kart that borrows one. These are
/// members of Game.
namespace paddock::kartrider {

std::optional<std::string> name_of_new_scene(const NewPlace& place);
AppliedEdits add_scene(const NewPlace& place, const ClassifiedScene& edited, const ReadOptions& options,
                       const EditContext& context);
ArchivePtr new_archive(const NewPlace& place, const File& neighbour);

}  // namespace paddock::kartrider
