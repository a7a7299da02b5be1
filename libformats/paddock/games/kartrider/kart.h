#pragma once

#include "paddock/games/kartrider/one_s_tree.h"

namespace paddock::kartrider {

/// By the alpha of `top`. The result is opaque.
Rgba laid_over(Rgba top, Rgba base);

/// Lays a kart's skin over `paint`, by its alpha, and fills the key colours. The result is opaque.
void paint_skin(Pixels& skin, Rgba paint);
/// `job`, with that done to its picture.
ImageJob painted(ImageJob job, Rgba paint);

/// Half the width and length of the scene's first mesh, which is a kart's body.
Kart measure_kart(const Scene& scene);

/// Gives a model that has been read its skin, size and parameters.
void make_kart(Importer& importer);

/// Warns of each new parameter of a kart whose name is nearly that of a known one.
void check_parameter_names(const XmlElement& before, const XmlElement& after, Warnings& warnings);

/// Makes a material that names no texture show a kart's or a character's skin.
void put_on_skin(Importer& importer, Index material, const std::string& name, std::optional<ImageJob> skin);

void add_rider_mount_and_clips(Importer& importer, const one_s::Node& root, const TreeBuilder& trees,
                               Animator& animator);

}  // namespace paddock::kartrider
