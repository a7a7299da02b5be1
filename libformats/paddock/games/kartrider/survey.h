#pragma once

#include "paddock/import/game.h"

/// The members of Game by which `check` holds Paddock's reading against the client's own data.
namespace paddock::kartrider {

std::vector<DrivingLine> driving_lines(const SceneRef& scene, const ReadOptions& options);
void note_unused_words(const Scene& scene, Unused& unused);
void note_unused_rows(std::span<const SceneRef> scenes, const ReadOptions& options, Unused& unused);

}  // namespace paddock::kartrider
