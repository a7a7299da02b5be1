#pragma once

#include "paddock/gltf/gltf.h"
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"

namespace paddock {

struct ExportOptions {
  CollisionForm collision = CollisionForm::omi;
  bool separate_files = false;  ///< A .gltf with its buffer and images beside it, in place of a .glb.
  bool split = false;           ///< A file for each top-level object of a scene.
};

/// Writes each scene as glTF, unless the folder's manifest shows that it is up to date.
FolderResult export_scenes(const InputOptions& input, const OutputOptions& output, const ExportOptions& options,
                           Observer& observer);

}  // namespace paddock
