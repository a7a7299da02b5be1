#pragma once

#include <string>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/scene/verdict.h"

namespace paddock {

enum class CollisionForm : std::uint8_t { omi, visible, godot, none, editable };

/// The scene must have been read with ImageNeed::files.
Bytes make_glb(const ClassifiedScene& classified, CollisionForm collision);

/// A GLB that has not been copied into one array.
struct Glb {
  Bytes head, geometry;
  std::vector<ImagePtr> images;

  std::vector<ByteView> pieces() const;
};
Glb make_glb_pieces(const ClassifiedScene& classified, CollisionForm collision);

/// The JSON first, then the files that it refers to, with paths relative to it: `<stem>.gltf`, and a buffer and
/// images in the folder `<stem>.gltf.files`.
std::vector<NamedBytes> make_gltf_files(const ClassifiedScene& classified, CollisionForm collision,
                                        const std::string& stem);

}  // namespace paddock
