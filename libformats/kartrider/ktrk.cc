#include "kartrider/ktrk.h"

#include "io/byte_writer.h"
#include "io/compression.h"
#include "kartrider/companions.h"
#include "kartrider/formats.h"
#include "kartrider/kart.h"
#include "kartrider/ktex.h"
#include "model/repair.h"
#include "model/transform.h"

namespace paddock::kartrider {
namespace {

constexpr std::size_t kNameBytes = 96;
constexpr std::size_t kMeshHeaderBytes = 204;

/// The KTEX beside a KTRK, if there is one.
class TextureTable {
 public:
  explicit TextureTable(Importer& importer) {
    const File* file = importer.find("texture_table");
    if (file) importer.read_companion([&] { table_ = open_ktex(file->open()); });
  }

  std::optional<ImageJob> job(const std::string& group, const std::string& name) const {
    for (std::size_t i = 0; table_ && i < table_->entries().size(); ++i) {
      if (!same_ignoring_case(join(table_->entries()[i].path, "/"), fmt::format("{}/{}.tga", group, name))) continue;
      return ImageJob{table_->label(i), name,
                      [table = table_, i] { return read_picture(table->read(i), table->label(i)); }};
    }
    return std::nullopt;
  }

 private:
  ArchivePtr table_;
};

void add_textures(Importer& importer) {
  Scene& scene = importer.scene();
  const TextureTable table(importer);
  const std::string code = track_code(importer.file());
  const bool is_kart = fold_case(code).starts_with("kart_");
  if (is_kart) scene.kart = measure_kart(scene);
  for (Index i = 0; i < scene.materials.size(); ++i) {
    Material& material = scene.materials[i];
    if (!material.texture.empty()) {
      material.texture_optional = is_advertising_slot(material.texture);
      // The table's pictures are shrunk, so an original comes first.
      const File* original = importer.find("texture", material.texture);
      importer.set_texture(
          i, original ? Importer::image_job(*original) : table.job(code.substr(0, code.find('_')), material.texture),
          /*alpha_from_image=*/true);
    } else if (const auto skin = is_kart ? table.job("kart", code.substr(code.find('_') + 1)) : std::nullopt) {
      material.name = "skin";
      material.texture = skin->name;
      importer.set_texture(i, painted(*skin, importer.options().paint));
    }
  }
}

void import_ktrk(Importer& importer) {
  Ktrk ktrk = read_ktrk(importer.file().read(), importer.file().label());
  Scene& scene = importer.scene();
  scene.rule_set = "kartrider";
  scene.to_source = to_z_up_matrix();
  if (ktrk.version == 1)
    scene.warnings.add("KTRK version 1 only guesses what is solid, from names; export it again as version 2");

  std::map<std::string, Index> materials;
  for (Ktrk::Mesh& mesh : ktrk.meshes) {
    Primitive primitive{.faces = std::move(mesh.faces)};
    for (const Ktrk::Vertex& vertex : mesh.vertices) {
      primitive.positions.push_back(from_z_up(vertex.position));
      primitive.uvs.push_back(vertex.uv);
    }
    repair(primitive, mesh.name, scene.warnings);
    if (primitive.faces.empty()) continue;
    const auto [material, is_new] = materials.try_emplace(mesh.texture, scene.materials.size());
    if (is_new)
      scene.materials.push_back({.name = mesh.texture, .double_sided = true, .unlit = true, .texture = mesh.texture});
    primitive.material = material->second;
    scene.nodes.push_back({.name = mesh.name,
                           .mesh = append(scene.meshes, Mesh{mesh.name, {std::move(primitive)}}),
                           .solid = (mesh.flags & (ktrk.version == 1 ? 3 : 1)) != 0});
  }
  add_textures(importer);
}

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

Ktrk read_ktrk(ByteView bytes, std::string_view file) {
  const Bytes plain = unwrap(bytes, "KTKZ", file);
  Cursor in(file, plain);
  in.expect("KTRK", "a KTRK file");
  const Cursor header = in;
  Ktrk ktrk{in.u32("version")};
  if (ktrk.version != 1 && ktrk.version != 2)
    header.fail(fmt::format("KTRK version {} is not supported; 1 and 2 are", ktrk.version));
  const std::size_t mesh_count = in.count(kMeshHeaderBytes, "mesh count");
  std::int64_t vertices_left = in.u32("vertex total");
  std::int64_t triangles_left = in.u32("triangle total");
  in.skip(24, "bounds");

  ktrk.meshes.resize(mesh_count);
  for (Ktrk::Mesh& mesh : ktrk.meshes) {
    mesh.name = padded_name(in.bytes(kNameBytes, "a mesh's name"));
    mesh.texture = padded_name(in.bytes(kNameBytes, "a texture's name"));
    mesh.flags = in.u32("flags");
    const std::uint32_t vertex_count = in.u32("vertex count");
    const std::uint32_t index_count = in.u32("index count");
    if (index_count % 3 != 0) in.fail(fmt::format("{} indices do not make whole triangles", index_count));
    mesh.vertices = in.array<Ktrk::Vertex>(vertex_count, "vertices");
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

Bytes write_ktrk(const Ktrk& ktrk) {
  Bounds bounds;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  ByteWriter body;
  for (const Ktrk::Mesh& mesh : ktrk.meshes) {
    for (const std::string& name : {mesh.name.substr(0, kNameBytes - 1), mesh.texture.substr(0, kNameBytes - 1)}) {
      body.text(name);
      body.zeros(kNameBytes - name.size());
    }
    body.u32(mesh.flags);
    body.u32(mesh.vertices.size());
    body.u32(mesh.faces.size() * 3);
    body.bytes(raw_bytes(mesh.vertices));
    body.bytes(raw_bytes(mesh.faces));
    for (const Ktrk::Vertex& vertex : mesh.vertices) bounds.add(vertex.position);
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

const Format kKtrkFormat{
    .name = "KTRK",
    .detect = [](const Probe& probe) { return starts_with(probe.head, "KTRK") || starts_with(probe.head, "KTKZ"); },
    .own_extensions = "ktrk ktkz",
    .import = import_ktrk,
    .locate = locate_companions,
    .describe =
        [](const Source& source, const ReadOptions&) {
          const Bytes bytes = source.read_all();
          return Facts{{"version", std::to_string(read_ktrk(bytes, source.name()).version)},
                       {"wrapper", starts_with(bytes, "KTKZ") ? "KTKZ" : "none"}};
        },
};

}  // namespace paddock::kartrider
