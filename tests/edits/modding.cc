#include "edits/modding.h"

#include "paddock/classify/classify.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

class MessageLog : public Observer {
 public:
  void on_failure(const Error& error) override { on_message(MessageLevel::warning, error.what()); }
  void on_message(MessageLevel level, std::string_view text) override {
    if (level == MessageLevel::warning) lines += std::string(text) + "\n";
  }

  std::string lines;
};

}  // namespace

Scene Modding::exported(const std::string& id) const {
  return load(dir.put("exported.glb", make_glb(load(game, id, ImageNeed::files), CollisionForm::editable)), {},
              ImageNeed::files)
      .scene;
}

fs::path Modding::save(const Scene& scene, bool by_editor, const std::string& name) const {
  const Bytes glb = make_glb({scene, classify(scene, builtin_rules(scene.rule_set))}, CollisionForm::editable);
  return dir.put("changes/track_/odd_R01/" + name + ".glb", by_editor ? edited_glb(glb) : glb);
}

Modding::Result Modding::repack(const fs::path& from, const RepackOptions& options, const std::string& to) const {
  for (const fs::path& folder : {dir / "out", dir / to}) fs::remove_all(folder);
  MessageLog log;
  Result result{
      paddock::repack({.paths = {from}, .jobs = 1}, {dir / "out"}, {dir / "changes", options.allow_losses}, log)};
  result.messages = log.lines;
  fs::copy(from, dir / to, fs::copy_options::recursive);
  if (fs::exists(dir / "out"))
    fs::copy(dir / "out", dir / to, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  fs::remove(dir / to / kManifestName);
  return result;
}

Index node_called(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.nodes, name, &Node::name);
  if (found == scene.nodes.end()) throw Error(fmt::format("no node {}", name));
  return static_cast<Index>(found - scene.nodes.begin());
}

Primitive& primitive_called(Scene& scene, std::string_view node) {
  return scene.meshes.at(scene.nodes[node_called(scene, node)].mesh).primitives.front();
}

Material& material_on(Scene& scene, std::string_view node) {
  return scene.materials[primitive_called(scene, node).material];
}

ImagePtr png_image(const std::string& name, const Pixels& pixels) {
  return std::make_shared<Image>(Image{
      .name = name, .alpha = alpha_of(pixels), .file = encode_png(pixels), .fingerprint = fingerprint_of(pixels)});
}

void make_single_user(Scene& scene, Index node) {
  Mesh mesh = scene.meshes[scene.nodes[node].mesh];
  const auto copy_channels = [&](Index from, Index to, bool of_material) {
    for (Animation& animation : scene.animations) {
      for (Channel channel : std::vector(animation.channels)) {
        if (channel.is_of_node() || channel.is_of_material() != of_material || channel.target != from) continue;
        channel.target = to;
        animation.channels.push_back(channel);
      }
    }
  };
  for (Primitive& primitive : mesh.primitives) {
    const Index copy = append(scene.materials, scene.materials[primitive.material]);
    copy_channels(std::exchange(primitive.material, copy), copy, /*of_material=*/true);
  }
  const Index copy = append(scene.meshes, std::move(mesh));
  copy_channels(std::exchange(scene.nodes[node].mesh, copy), copy, /*of_material=*/false);
}

}  // namespace paddock::test
