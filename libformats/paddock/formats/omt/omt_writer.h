#pragma once

#include <span>
#include <string>

#include "paddock/formats/omt/shape.h"
#include "paddock/scene/image.h"

/// Writes the versions that AWE's games use.
namespace paddock::omt {

struct NewChunk {
  std::string_view type;
  std::int32_t id = 0;
  std::string name;
  Bytes bytes;
};

/// Sixteen bits deep. Texels with alpha below a half become the colour key.
Bytes write_canvas(const Pixels& pixels);
Bytes write_material(const StoredMaterial& material);
Bytes write_shape(const Shape& shape);
Bytes write_database(std::span<const NewChunk> chunks);

}  // namespace paddock::omt
