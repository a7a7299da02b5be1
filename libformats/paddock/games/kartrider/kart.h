#pragma once

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// Lays a kart's skin over `paint`, by its alpha, and fills the key colours. The result is opaque.
void paint_skin(Pixels& skin, Rgba paint);
/// `job`, with that done to its picture.
ImageJob painted(ImageJob job, Rgba paint);

/// Half the width and length of the scene's first mesh, which is a kart's body.
Kart measure_kart(const Scene& scene);

/// Gives a model that has been read its skin, size and parameters.
void make_kart(Importer& importer);

}  // namespace paddock::kartrider
