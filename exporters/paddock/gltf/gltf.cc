#include "paddock/gltf/gltf.h"

#include "paddock/base/error.h"
#include "paddock/gltf/gltf_json.h"
#include "paddock/gltf/gltf_materials.h"
#include "paddock/io/byte_writer.h"
#include "paddock/output/safe_names.h"
#include "paddock/text/uri.h"

namespace paddock {
namespace {

/// Enough for the geometry of nearly any scene, so that its buffer need not move. What is not used is never touched.
std::size_t likely_size(const Scene& scene) {
  constexpr std::size_t kBytesPerVertex = 56, kBytesPerFace = 24;
  std::size_t size = 0;
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& part : mesh.primitives)
      size += kBytesPerVertex * part.positions.size() + kBytesPerFace * part.faces.size();
  }
  return size;
}

GltfBuilder build(const ClassifiedScene& classified, CollisionForm collision) {
  const Scene& scene = classified.scene;
  GltfBuilder gltf;
  gltf.buffer.reserve(likely_size(scene));
  gltf.model.asset.version = "2.0";
  gltf.model.asset.generator = fmt::format("{} {}", paddock::gltf::kOwnMark, PADDOCK_VERSION);
  const nlohmann::json credits = parsed_extras(scene.credits);
  if (credits.contains("copyright") && credits["copyright"].is_string())
    gltf.model.asset.copyright = credits["copyright"];
  if (credits.contains("extras")) gltf.model.asset.extras = to_value(verbatim(credits["extras"].dump()));
  gltf.model.defaultScene = 0;
  gltf.model.scenes.emplace_back().name = scene.id.empty() ? "scene" : scene.id;
  MaterialWriter materials(gltf, classified, collision);
  add_visuals(gltf, materials, classified, collision);
  add_animations(gltf, materials, scene);
  add_gameplay(gltf, classified, collision);
  add_course(gltf, materials, classified, collision);
  add_rails(gltf, scene, collision);
  add_settings(gltf, classified, collision);
  if (!gltf.shapes.empty()) gltf.model.extensions[gltf.use("OMI_physics_shape")] = to_value({{"shapes", gltf.shapes}});
  return gltf;
}

tinygltf::Image& add_image(GltfBuilder& gltf, const Image& image) {
  tinygltf::Image& added = gltf.model.images.emplace_back();
  added.name = image.name;
  added.mimeType = image.is_jpeg ? "image/jpeg" : "image/png";
  return added;
}

}  // namespace

std::vector<ByteView> Glb::pieces() const {
  static constexpr std::array<std::uint8_t, 3> kPadding{};
  std::vector<ByteView> all{head, geometry};
  for (const ImagePtr& image : images)
    all.insert(all.end(), {image->file, ByteView(kPadding).first(padded(image->file.size()) - image->file.size())});
  return all;
}

Bytes make_glb(const ClassifiedScene& classified, CollisionForm collision) {
  const Glb glb = make_glb_pieces(classified, collision);
  Bytes whole;
  for (const ByteView piece : glb.pieces()) whole.insert(whole.end(), piece.begin(), piece.end());
  return whole;
}

Glb make_glb_pieces(const ClassifiedScene& classified, CollisionForm collision) {
  GltfBuilder gltf = build(classified, collision);
  std::size_t size = gltf.buffer.size();
  for (const ImagePtr& image : gltf.images) {
    add_image(gltf, *image).bufferView = static_cast<int>(append(gltf.views, GltfView{size, image->file.size()}));
    size += padded(image->file.size());
  }
  if (size > INT32_MAX) throw Error("the scene is too large for one GLB; --gltf writes separate files");
  std::string json = gltf_text(gltf, size > 0 ? Json{{"byteLength", size}} : Json());
  json.resize(padded(json.size()), ' ');

  ByteWriter head;
  head.text("glTF");
  head.u32(2);
  head.u32(0);
  head.u32(json.size());
  head.text("JSON");
  head.text(json);
  if (size > 0) {
    head.u32(size);
    head.text({"BIN\0", 4});
  }
  head.patch_u32(8, head.size() + size);
  return {head.take(), std::move(gltf.buffer), std::move(gltf.images)};
}

std::vector<NamedBytes> make_gltf_files(const ClassifiedScene& classified, CollisionForm collision,
                                        const std::string& stem) {
  GltfBuilder gltf = build(classified, collision);

  std::vector<NamedBytes> files{{stem + ".gltf"}};
  PathNamer namer;
  const auto add_file = [&](const std::string& name, Bytes bytes) {
    files.push_back({fmt::format("{}.gltf.files/{}", stem, namer.claim(std::array{name})), std::move(bytes)});
    return uri_of(files.back().path);
  };
  Json buffer;
  if (const std::size_t size = gltf.buffer.size(); size > 0)
    buffer = {{"byteLength", size}, {"uri", add_file("geometry.bin", std::move(gltf.buffer))}};
  for (const ImagePtr& image : gltf.images)
    add_image(gltf, *image).uri = add_file(image->name + (image->is_jpeg ? ".jpg" : ".png"), image->file);
  // People read and edit this form, so it is indented.
  files[0].bytes = to_bytes(json_text(Json::parse(gltf_text(gltf, buffer))));
  return files;
}

}  // namespace paddock
