#pragma once

#include "paddock/pipeline/entry_index.h"

namespace paddock {

/// A glTF among the user's changes, and the scene's file that it stands in for.
struct GivenScene {
  const ListedFile* given = nullptr;
  EntryPlace place;
  const Game* adding_game = nullptr;      ///< If the game has no such file yet.
  std::optional<ClassifiedScene> edited;  ///< Until it has been written.
  std::optional<Course> course;
  std::vector<Companion> companions;  ///< The files that it refers to, such as the buffer of a `.gltf`.
  std::set<std::string> repainted;    ///< The folded names of the textures that are not as they were exported.
  bool changes_laps = false;

  /// Whether it has a say in that file of the game: the pictures beside it, and the list that has its laps.
  bool changes(const File& file) const;
};

/// Throws Error if it cannot be read, or the game can have no scene at its path.
GivenScene read_given_scene(Session& session, const EntryIndex& index, const ListedFile& given);

}  // namespace paddock
