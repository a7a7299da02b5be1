#include "gltf/gltf.h"

#include <ostream>

#include "base/error.h"
#include "files/safe_names.h"
#include "gltf/gltf_builder.h"
#include "json/scene_json.h"

namespace paddock {
namespace {

class BytesBuffer final : public std::streambuf {
 public:
  explicit BytesBuffer(Bytes& bytes) : bytes_(bytes) {}

 private:
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    bytes_.insert(bytes_.end(), reinterpret_cast<const std::uint8_t*>(data),
                  reinterpret_cast<const std::uint8_t*>(data) + size);
    return size;
  }
  int_type overflow(int_type c) override {
    if (c != traits_type::eof()) bytes_.push_back(static_cast<std::uint8_t>(c));
    return 0;
  }

  Bytes& bytes_;
};

GltfBuilder build(const ClassifiedScene& classified, CollisionForm collision) {
  const Scene& scene = classified.scene;
  GltfBuilder gltf;
  gltf.model.asset.version = "2.0";
  gltf.model.asset.generator = "Paddock " PADDOCK_VERSION;
  gltf.model.defaultScene = 0;
  gltf.model.scenes.emplace_back().name = scene.id.empty() ? "scene" : scene.id;
  add_visuals(gltf, classified);
  add_gameplay(gltf, classified, collision);

  Json extras{{"id", scene.id}, {"rules", classified.classification.rule_set}};
  extras.update(gameplay_json(scene));
  if (scene.minimap && scene.minimap->image) extras["minimap"]["image"] = gltf.image(scene.minimap->image);
  gltf.model.scenes[0].extras = to_value(extras);
  // Some importers refuse a scene with no nodes.
  if (gltf.model.scenes[0].nodes.empty()) gltf.add_node("empty", kRootOfMainScene, {{"group", "empty"}});
  return gltf;
}

Bytes serialise(tinygltf::Model& model, bool binary) {
  constexpr std::size_t kJsonBytesPerAccessor = 400;
  Bytes bytes;
  bytes.reserve((model.buffers.empty() ? 0 : model.buffers[0].data.size()) +
                kJsonBytesPerAccessor * (model.accessors.size() + model.nodes.size() + 10));
  BytesBuffer buffer(bytes);
  std::ostream stream(&buffer);
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);
  // tinygltf reports success whatever became of the stream.
  if (!writer.WriteGltfSceneToStream(&model, stream, false, binary) || !stream) throw Error("cannot assemble the glTF");
  return bytes;
}

const char* mime_type(const Image& image) { return image.is_jpeg ? "image/jpeg" : "image/png"; }

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool plain =
        (c < 0x80 && std::isalnum(c)) || std::string_view("-._~/").find(static_cast<char>(c)) != std::string_view::npos;
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

}  // namespace

Bytes make_glb(const ClassifiedScene& classified, CollisionForm collision) {
  GltfBuilder gltf = build(classified, collision);
  std::size_t size = gltf.buffer.size();
  for (const ImagePtr& image : gltf.images) size += image->file.size() + 4;
  gltf.buffer.reserve(size);
  for (const ImagePtr& image : gltf.images) {
    const int view = gltf.add_view(image->file, 0);
    tinygltf::Image& added = gltf.model.images.emplace_back();
    added.name = image->name;
    added.mimeType = mime_type(*image);
    added.bufferView = view;
  }
  if (gltf.buffer.size() > INT32_MAX) throw Error("the scene is too large for one GLB; --gltf writes separate files");
  if (!gltf.buffer.empty()) gltf.model.buffers.emplace_back().data = std::move(gltf.buffer);
  return serialise(gltf.model, true);
}

std::vector<NamedBytes> make_gltf_files(const ClassifiedScene& classified, CollisionForm collision,
                                        const std::string& stem) {
  GltfBuilder gltf = build(classified, collision);
  // Given a stream, tinygltf can only embed buffers and images, so those two arrays are added afterwards.
  Json json = Json::parse(serialise(gltf.model, false));
  std::vector<NamedBytes> files{{stem + ".gltf"}};
  PathNamer namer;
  const auto add_file = [&](const std::string& name, Bytes bytes) {
    files.push_back({fmt::format("{}.gltf.files/{}", stem, namer.claim(std::array{name})), std::move(bytes)});
    return percent_encoded(files.back().path);
  };
  if (const std::size_t size = gltf.buffer.size(); size > 0) {
    json["buffers"].push_back({{"byteLength", size}, {"uri", add_file("geometry.bin", std::move(gltf.buffer))}});
  }
  for (const ImagePtr& image : gltf.images) {
    json["images"].push_back({{"name", image->name},
                              {"mimeType", mime_type(*image)},
                              {"uri", add_file(image->name + (image->is_jpeg ? ".jpg" : ".png"), image->file)}});
  }
  files[0].bytes = to_bytes(json_text(json));
  return files;
}

}  // namespace paddock
