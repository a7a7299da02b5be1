#pragma once

#include "paddock/pipeline/session.h"

namespace paddock {

/// What a file of the user's makes of the entry that it stands in for.
struct EntryEdit {
  std::uint64_t size = 0, hash = 0;
  /// Null if the entry stays as it is. The content is made again when it is written, so that a thousand changes are
  /// not all held at once.
  std::function<Bytes()> read;
  std::optional<std::string> loss;  ///< What the entry's format cannot hold of it.
  std::function<Pixels()> picture;  ///< What it is encoded from, if it is.
  const File* made_from = nullptr;  ///< For a new entry, one of the game's of which it holds much.
};

EntryEdit edit_to(Bytes bytes);

/// Undoes `extract --convert`, and reads the result back. Throws Error for a file that would spoil a good entry.
EntryEdit edit_entry(Session& session, const File& entry, const File& given);

/// Throws Error for a file that is too large, or is named as a picture and is none.
EntryEdit new_entry(const File& given);

}  // namespace paddock
