#pragma once

#include "paddock/pipeline/session.h"

namespace paddock {

/// What is to change in one archive of a game, or in one file that lies in none.
struct ChangedFile {
  const File* member = nullptr;   ///< That file, or any entry of that archive.
  std::vector<std::string> path;  ///< Of a file that lies in no archive, within the input.
  std::vector<EntryChange> changes;
};

/// Sets the files of `folder`, which is laid out as `extract` lays out the session's input, against that input. What
/// `--convert` made, and glTF in place of a scene, is turned back. A file that cannot be used is one of the session's
/// failures.
std::vector<ChangedFile> find_changes(Session& session, const Folder& folder);

}  // namespace paddock
