#pragma once

#include "paddock/import/scene_edits.h"

namespace paddock::kartrider {

/// If what has been given for a reversed track is an edit of the forward one: the reversed track, `twin`, with that
/// same edit. Throws Error if the course cannot be turned round.
std::optional<ClassifiedScene> with_forward_edit(Importer& importer, const ClassifiedScene& twin,
                                                 const ClassifiedScene& edited, const EditContext& context,
                                                 Differences& losses);

/// The name of the file that has the race the other way round, without its extension.
std::string stem_of_twin(const File& track);

}  // namespace paddock::kartrider
