#pragma once

#include "paddock/import/scene_edits.h"
#include "paddock/pipeline/entry_edits.h"
#include "paddock/pipeline/entry_index.h"

namespace paddock {

/// One entry of a game, as it is to be.
struct ChangedEntry {
  std::string mod;  ///< The folder or the file that asks for it.
  EntryPlace place;
  EntryEdit edit;
};

/// A scene that has been edited, and has yet to be read back.
struct SceneChange {
  std::string label;  ///< Of the user's file.
  EntryPath path;     ///< Of the game's.
  AppliedEdits edits;
};

struct Changes {
  std::size_t untouched = 0;  ///< Files that are as `extract` wrote them.
  std::vector<ChangedEntry> entries;
  std::vector<SceneChange> scenes;
  std::vector<Error> losses;                            ///< The edits that are known by now not to be in `entries`.
  std::vector<std::shared_ptr<const Folder>> unpacked;  ///< What those of a shared mod are read from.
};

/// Those of a shared mod are entries as they are to be, and are neither converted nor taken for slips.
enum class GivenAs : std::uint8_t { users_files, entries };

/// Sets the files of `folder`, which is laid out as `extract` lays out the session's input, against that input. What
/// `--convert` made, and glTF in place of a scene, is turned back. A file that cannot be used is one of the session's
/// failures.
Changes find_changes(Session& session, const EntryIndex& index, const Folder& folder, const std::string& mod,
                     GivenAs form);

/// The loss of an edit that the user's file `label` has.
Error loss_of(const std::string& label, std::string_view edit);

}  // namespace paddock
