#pragma once

#include "paddock/import/scene_edits.h"
#include "paddock/pipeline/entry_index.h"

namespace paddock {

/// What is to change in one archive of a game, or in one file that lies in none.
struct ChangedFile {
  const File* member = nullptr;  ///< That file, or any entry of that archive. For a new loose file, one beside it.
  EntryPath path;                ///< Of a file that lies in no archive, within the input.
  std::vector<EntryChange> changes;
};

/// A scene that has been edited, and has yet to be read back.
struct SceneChange {
  std::string label;  ///< Of the user's file.
  EntryPath path;     ///< Of the game's.
  AppliedEdits edits;
};

struct Changes {
  std::size_t untouched = 0;  ///< Files that are as `extract` wrote them.
  std::vector<ChangedFile> files;
  std::vector<SceneChange> scenes;
  std::vector<Error> losses;  ///< The edits that are known by now not to be in `files`.
};

/// Sets the files of `folder`, which is laid out as `extract` lays out the session's input, against that input. What
/// `--convert` made, and glTF in place of a scene, is turned back. A file that cannot be used is one of the session's
/// failures.
Changes find_changes(Session& session, const EntryIndex& index, const Folder& folder);

/// The loss of an edit that the user's file `label` has.
Error loss_of(const std::string& label, std::string_view edit);

}  // namespace paddock
