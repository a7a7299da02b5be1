#pragma once

#include "paddock/import/input.h"

namespace paddock {

struct GivenFiles {
  std::vector<ListedFile> files;
  std::size_t untouched = 0;  ///< Left out, because they still are as `extract` wrote them.
};

class Session;

/// The files of a folder of changes that the user may have changed. Backups and editors' own files are not among them.
GivenFiles list_given_files(Session& session, const Folder& folder);

}  // namespace paddock
