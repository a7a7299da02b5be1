#pragma once

#include "paddock/import/input.h"
#include "paddock/text/json.h"

/// What can be shown of one entry. Each throws Error if the entry cannot be read.
namespace paddock {

/// Its `size`, `format`, `facts` and first `bytes`; whether it `is_picture` or `is_sound`; any `text`; and the
/// `error` if it is read but cannot be decoded.
Json describe_entry(const FileTree& tree, const File& file);

/// Encoded anew, so that none of the game's own bytes reach a browser as a picture.
Bytes entry_as_png(const FileTree& tree, const File& file);

struct Sound {
  std::string_view media_type;
  Bytes bytes;
};
Sound entry_as_sound(const FileTree& tree, const File& file);

}  // namespace paddock
