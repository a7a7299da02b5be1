#pragma once

#include "paddock/compare/face_match.h"

namespace paddock {

enum class ColorEdit : std::uint8_t {
  none,     ///< They are the original's, however they have been dealt out.
  usable,   ///< They are right as they are.
  garbled,  ///< The user has painted, and where is lost.
};

/// Judges the vertex colours of an object that Blender 3.4 has saved. `original` is null for a new one.
ColorEdit judge_scrambled_colors(const SceneObject* original, const SceneObject& edited, const FaceMatch& match);

}  // namespace paddock
