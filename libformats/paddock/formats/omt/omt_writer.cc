#include "paddock/formats/omt/omt_writer.h"

#include "paddock/formats/omt/database.h"
#include "paddock/io/byte_writer.h"

namespace paddock::omt {
namespace {

void write_link(ByteWriter& out, std::string_view type, std::optional<std::int32_t> id) {
  out.u16(id ? 1 : 0);
  if (!id) return;
  out.text(type);
  out.u32(*id);
}

void write_vectors(ByteWriter& out, const std::vector<vec3>& vectors) {
  out.u32(vectors.size());
  for (const vec3 vector : vectors) out.f32x3(vector);
}

}  // namespace

Bytes write_canvas(const Pixels& pixels) {
  constexpr std::uint32_t kKey = 0x7C1F;
  const std::size_t row_bytes = 2 * std::size_t{pixels.width};
  ByteWriter out(std::endian::big);
  out.text("OmCv");
  out.u32(0x100C);
  out.text("OmGW");
  for (const std::size_t value :
       std::initializer_list<std::size_t>{pixels.width, pixels.height, 16, 0x0101, row_bytes, 1, 0, kKey, 0})
    out.u16(value);
  out.u32(pixels.height * (row_bytes + 4));
  for (std::uint32_t y = 0; y < pixels.height; ++y) {
    out.u16(row_bytes + 2);
    // One literal run, whose header is little-endian.
    out.u8(pixels.width - 1);
    out.u8((pixels.width - 1) >> 8);
    for (std::uint32_t x = 0; x < pixels.width; ++x) {
      const Rgba& c = pixels.at(x, y);
      out.u16(c[3] < 128 ? kKey : (c[0] >> 3) << 10 | (c[1] >> 3) << 5 | c[2] >> 3);
    }
  }
  return out.take();
}

Bytes write_material(const StoredMaterial& material) {
  ByteWriter out(std::endian::big);
  out.u16(1);
  out.u16(material.canvas ? 2 : 1);
  out.f32(1 - material.diffuse.a);
  out.u16(0);
  for (const vec3 color : {material.emission, vec3(material.diffuse), vec3(0), vec3(0)}) {
    for (int c = 0; c < 3; ++c) out.u16(std::lround(color[c] * 65535));
  }
  out.u16(material.smooth ? 1 : 0);
  if (material.canvas) {
    out.u16(material.light_mode == kLit ? 1 : 0);
    out.u16(1);
    write_link(out, kCanvasType, material.canvas);
  }
  out.u16(3);
  return out.take();
}

Bytes write_shape(const Shape& shape) {
  ByteWriter out(std::endian::big);
  out.text("3DSP");
  out.u32(2);
  out.zeros(38);
  write_vectors(out, shape.vertices);
  out.u32(shape.polygons.size());
  for (const Polygon& polygon : shape.polygons) {
    out.u16(polygon.two_sided ? 1 : 0);
    out.zeros(18);
    out.u16(polygon.corners.size());
    for (const Corner& corner : polygon.corners) {
      out.u32(corner.vertex);
      out.f32x2(corner.uv);
      out.u32(corner.normal);
    }
    out.zeros(12);
    out.u16(polygon.material ? 1 : 0);
    if (polygon.material) write_link(out, kMaterialType, polygon.material);
  }
  out.u32(0);
  write_vectors(out, shape.normals);
  return out.take();
}

Bytes write_database(std::span<const NewChunk> chunks) {
  ByteWriter out(std::endian::big);
  out.text("0MF2");
  out.u32(0);
  std::map<std::string_view, std::vector<std::pair<const NewChunk*, std::size_t>>> groups;
  for (const NewChunk& chunk : chunks) {
    groups[chunk.type].emplace_back(&chunk, out.size());
    out.bytes(chunk.bytes);
  }
  out.patch_u32(4, out.size());
  out.u32(groups.size());
  for (const auto& [type, entries] : groups) {
    out.text(type);
    out.u32(entries.size());
    for (const auto& [chunk, offset] : entries) {
      out.u32(chunk->id);
      out.u32(offset);
      out.u32(chunk->bytes.size());
      out.u8(chunk->name.size());
      out.text(chunk->name);
    }
  }
  out.u32(0);
  return out.take();
}

}  // namespace paddock::omt
