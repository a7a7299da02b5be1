#pragma once

#include <string>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/scene/scene.h"

/// A fan project's flattened scenes. See docs/formats/ktrk.md.
namespace paddock::ktrk {

struct Document {
  struct Vertex {
    vec3 position;
    vec2 uv;
  };
  struct Mesh {
    std::string name;
    std::string texture;
    std::uint32_t flags = 0;
    std::vector<Vertex> vertices;
    std::vector<Face> faces;
  };
  std::uint32_t version = 2;
  std::vector<Mesh> meshes;
};

/// Reads KTRK or KTKZ.
Document read(ByteView bytes, std::string_view file);
Bytes write(const Document& ktrk);

/// The content of a KTKZ or KTXZ, whose magic is `wrapper`; other bytes come back as they are.
Bytes unwrap(ByteView bytes, std::string_view wrapper, std::string_view file);
Bytes wrap(ByteView bytes, std::string_view wrapper);

/// A name padded with zeros, and perhaps cut in the middle of a letter.
std::string padded_name(ByteView bytes);

}  // namespace paddock::ktrk
