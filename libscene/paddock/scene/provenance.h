#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "paddock/base/math.h"

namespace paddock {

/// Something in an edited export that a Scene has no place for, or that cannot be understood.
struct UnreadEdit {
  std::string kind, name;  ///< Such as "setting" and "fog.start [1,5]".
  std::string problem;
};

/// What a scene's file is known to lack, and what it remembers of the export that it began as. With these, what an
/// editor has dropped can be told from what its user has deleted.
struct Provenance {
  bool from_editor = false;       ///< A modelling program saved it, and not Paddock.
  bool lacks_attributes = false;  ///< Only names have come through.
  bool lacks_settings = false;    ///< It says nothing of units, fog or the minimap.
  bool lacks_switches = false;    ///< It cannot hide a node, or change a picture.
  bool lacks_collision = false;
  bool has_still_undrawn_faces = false;  ///< Those that are not drawn have left the hierarchy, and do not move.
  bool may_lack_twin_faces = false;      ///< Blender keeps one of the faces that use the same three vertices.
  bool has_scrambled_colors = false;     ///< Blender 3.4 gives the nth vertex the colour of the nth corner.

  /// What has been applied to the UVs of each material whose texture had a transform and no motion.
  std::map<Index, UvMatrix> applied_uv_transforms;

  std::vector<UnreadEdit> unread_edits;

  std::string exported_id;
  std::optional<int> exported_laps;
  /// Of the pictures, and of what fingerprints.h names. What still has one of these is as it was exported.
  std::set<std::uint32_t> exported_fingerprints;

  bool was_exported(std::uint32_t fingerprint) const { return exported_fingerprints.contains(fingerprint); }
};

}  // namespace paddock
