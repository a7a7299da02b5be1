#pragma once

#include "paddock/formats/omt/shape.h"
#include "paddock/scene/scene.h"

/// The animations of OMT's morphs and textures.
namespace paddock::omt {

/// Each frame of each sequence is one of the mesh's morphs, in order. Several sequences become clips.
void add_morph_animations(Scene& scene, Index mesh, std::span<const MorphSequence> sequences);

/// Channels of one length share an animation.
void add_looping_channel(Scene& scene, Channel channel);

/// Shows the material's frames in turn.
void add_flip_book(Scene& scene, Index material, const StoredMaterial& stored);

}  // namespace paddock::omt
