// KTRK is a flat list of meshes in world space, each with the name of a texture. See docs/formats/ktrk.md.
#include "paddock/formats/ktrk/ktrk.h"

#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"

namespace paddock::ktrk {
namespace {

constexpr std::size_t kNameBytes = 96;
constexpr std::size_t kMeshHeaderBytes = 204;

}  // namespace

std::string padded_name(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  return repair_utf8(text.substr(0, text.find('\0')));
}

Bytes unwrap(ByteView bytes, std::string_view wrapper, std::string_view file) {
  if (!starts_with(bytes, wrapper)) return to_bytes(bytes);
  Cursor in(file, bytes);
  in.skip(wrapper.size(), "the signature");
  const std::uint32_t size = in.u32("the inflated size");
  return inflate_exactly(in, size, Framing::raw);
}

Bytes wrap(ByteView bytes, std::string_view wrapper) {
  ByteWriter out;
  out.text(wrapper);
  out.u32(bytes.size());
  out.bytes(deflate_bytes(bytes, Framing::raw));
  return out.take();
}

Document read(ByteView bytes, std::string_view file) {
  const Bytes plain = unwrap(bytes, "KTKZ", file);
  Cursor in(file, plain);
  in.expect("KTRK", "a KTRK file");
  const Cursor header = in;
  Document ktrk{in.u32("version")};
  if (ktrk.version != 1 && ktrk.version != 2)
    header.fail(fmt::format("KTRK version {} is not supported; 1 and 2 are", ktrk.version));
  const std::size_t mesh_count = in.count(kMeshHeaderBytes, "mesh count");
  std::int64_t vertices_left = in.u32("vertex total");
  std::int64_t triangles_left = in.u32("triangle total");
  in.skip(24, "bounds");

  ktrk.meshes.resize(mesh_count);
  for (Document::Mesh& mesh : ktrk.meshes) {
    mesh.name = padded_name(in.bytes(kNameBytes, "a mesh's name"));
    mesh.texture = padded_name(in.bytes(kNameBytes, "a texture's name"));
    mesh.flags = in.u32("flags");
    const std::uint32_t vertex_count = in.u32("vertex count");
    const std::uint32_t index_count = in.u32("index count");
    if (index_count % 3 != 0) in.fail(fmt::format("{} indices do not make whole triangles", index_count));
    mesh.vertices = in.array<Document::Vertex>(vertex_count, "vertices");
    const Cursor indices = in;
    mesh.faces = in.array<Face>(index_count / 3, "indices");
    for (const Face& face : mesh.faces) {
      if (std::ranges::max(face) >= vertex_count)
        indices.fail(fmt::format("a face names vertex {} of {}", std::ranges::max(face), vertex_count));
    }
    vertices_left -= vertex_count;
    triangles_left -= index_count / 3;
  }
  in.expect_end("the last mesh");
  if (vertices_left != 0 || triangles_left != 0) header.fail("the header's totals differ from the meshes'");
  return ktrk;
}

Bytes write(const Document& ktrk) {
  Bounds bounds;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  ByteWriter body;
  for (const Document::Mesh& mesh : ktrk.meshes) {
    for (const std::string& name : {mesh.name.substr(0, kNameBytes - 1), mesh.texture.substr(0, kNameBytes - 1)}) {
      body.text(name);
      body.zeros(kNameBytes - name.size());
    }
    body.u32(mesh.flags);
    body.u32(mesh.vertices.size());
    body.u32(mesh.faces.size() * 3);
    body.bytes(raw_bytes(mesh.vertices));
    body.bytes(raw_bytes(mesh.faces));
    for (const Document::Vertex& vertex : mesh.vertices) bounds.add(vertex.position);
    vertices += mesh.vertices.size();
    triangles += mesh.faces.size();
  }
  ByteWriter out;
  out.text("KTRK");
  for (const std::size_t word : {std::size_t{ktrk.version}, ktrk.meshes.size(), vertices, triangles}) out.u32(word);
  out.f32x3(bounds.min);
  out.f32x3(bounds.max);
  out.bytes(body.view());
  return out.take();
}

}  // namespace paddock::ktrk
