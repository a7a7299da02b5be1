#include <rapidcheck.h>

#include <random>

#include "edits/modding.h"
#include "edits/snapshot.h"
#include "paddock/passes/pose.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/statement.h"
#include "paddock/scene/transform.h"

namespace paddock::test {
namespace {

/// Does one edit of each kind to a scene, at places that a seed chooses.
class RandomEditor {
 public:
  RandomEditor(Scene& scene, unsigned seed) : scene_(scene), random_(seed) {}

  void move() { transform().translation += offset(); }
  void turn() { transform().rotation = glm::angleAxis(between(0.2F, 6), glm::normalize(offset() + 0.1F)); }
  void scale() { transform().scale *= vec3(between(0.5F, 2), between(0.5F, 2), between(0.5F, 2)); }
  void mirror() { transform().scale.x *= -1; }
  void erase() { scene_.nodes[object()].mesh = kNoIndex; }
  void rename() { scene_.nodes[object()].name = fmt::format("named {}", below(100)); }

  void give_another_parent() {
    const Index child = object(), parent = object();
    if (parent < child) scene_.nodes[child].parent = parent;
  }

  void copy() {
    const Index source = object();
    Node node = scene_.nodes[source];
    node.name += ".001";
    node.transform.translation += offset();
    const Index added = append(scene_.nodes, node);
    for (Animation& animation : scene_.animations) {
      for (Channel channel : std::vector(animation.channels)) {
        if (!channel.is_of_node() || std::exchange(channel.target, added) != source) continue;
        animation.channels.push_back(channel);
      }
    }
  }

  /// It moves nothing.
  void apply_translation() {
    const Index node = object();
    make_single_user(scene_, node);
    Transform& own = scene_.nodes[node].transform;
    const vec3 shift = glm::inverse(dmat3(to_matrix(own))) * dvec3(std::exchange(own.translation, vec3(0)));
    for (vec3& point : scene_.meshes[scene_.nodes[node].mesh].primitives[0].positions) point += shift;
    for (Node& child : scene_.nodes) child.transform.translation += child.parent == node ? shift : vec3(0);
  }

  void reshape() {
    Primitive& part = primitive();
    part.positions[below(part.positions.size())] += offset() / 10.0F;
  }

  void delete_face() {
    if (Primitive& part = primitive(); part.faces.size() > 1) part.faces.pop_back();
  }

  void shift_uvs() {
    for (vec2& uv : primitive().uvs) uv += between(0.1F, 0.4F);
  }

  void paint_vertices() {
    Primitive& part = primitive();
    part.colors.resize(part.positions.size());
    for (Rgba& color : part.colors) color = {byte(), byte(), byte(), 255};
  }

  void add_object() {
    Material material{.name = std::array{"paper", "sky", "unused", "kerb/1"}.at(below(4)),
                      .pbr = PbrParameters{.roughness = 0.5F}};
    if (below(3) > 0) paint(material);
    material.statement = without_defaults({.solid = below(2) == 0});
    Primitive box = box_shape({2, 3, 4});
    box.material = append(scene_.materials, material);
    scene_.nodes.push_back({.name = "Cube",
                            .transform = {vec3(100, 0, -100) + offset()},
                            .mesh = append(scene_.meshes, Mesh{"Cube", {box}})});
  }

  void add_second_material() {
    const Index node = object();
    make_single_user(scene_, node);
    Mesh& mesh = scene_.meshes[scene_.nodes[node].mesh];
    if (mesh.deforms()) return;
    mesh.primitives.push_back(box_shape(vec3(1)));
    mesh.primitives.back().material =
        append(scene_.materials, Material{.name = "trim", .color = {0.2F, 0.4F, 0.6F, 1}});
  }

  void assign_material() {
    const Index other = primitive().material;
    primitive().material = other;
  }

  void repaint() { paint(material()); }
  void tint() { material().color = {between(0, 1), between(0, 1), between(0, 1), 1}; }
  void wrap() { (below(2) == 0 ? material().wrap_u : material().wrap_v) = static_cast<Wrap>(below(3)); }
  void filter() { material().nearest = true; }
  void show_both_sides() { material().double_sided = true; }

  void remove_texture() {
    Material& own = material();
    if (own.uv != UvTransform()) return;
    own.texture.clear();
    own.image = nullptr;
  }

  void change_alpha() {
    Material& own = material();
    own.alpha_mode = static_cast<AlphaMode>(below(3));
    own.alpha_cutoff = between(0.1F, 0.9F);
    own.additive = false;
  }

  void retag() {
    const Index node = object();
    make_single_user(scene_, node);
    material_of(node).statement =
        without_defaults({.solid = below(2) == 0,
                          .drawn = below(4) > 0,
                          .material_class = std::array{"", "ice", "sand", "road"}.at(below(4))});
  }

  void animate() {
    Channel channel{object(), static_cast<ChannelPath>(below(3)), below(4) == 0};
    stop(channel.target);
    const Transform& still = scene_.nodes[channel.target].transform;
    for (float time = between(0, 0.2F); time < 3; time += between(0.3F, 1)) {
      channel.times.push_back(time);
      channel.values.push_back(channel.path == ChannelPath::rotation      ? as_vec4(glm::angleAxis(time, kUp))
                               : channel.path == ChannelPath::translation ? vec4(still.translation + offset() / 4.0F, 0)
                                                                          : vec4(still.scale * between(0.5F, 2), 0));
    }
    const bool loops = below(4) > 0;
    scene_.animations.push_back({loops ? "action" : "once", loops, {channel}});
  }

  void stop_motion() { stop(object()); }

  void hurry() {
    const float factor = between(0.3F, 0.8F);
    for (Channel& channel : scene_.animations[below(scene_.animations.size())].channels) {
      // The game counts whole milliseconds.
      for (float& time : channel.times) time = std::round(time * factor * 1000) / 1000;
    }
  }

  void scroll_texture() {
    const Index index = primitive().material;
    if (!scene_.materials[index].image || scene_.materials[index].uv != UvTransform()) return;
    scene_.materials[index].uv.offset = {0.25F, 0};
    scene_.animations.push_back(
        {"flow", true, {{index, ChannelPath::uv_offset, false, {0, 2}, {{0.25F, 0, 0, 0}, {1.25F, 2, 0, 0}}}}});
  }

  void move_gate() {
    Section& gate = scene_.course->sections[below(scene_.course->sections.size())];
    const vec3 shift = offset() * vec3(0.2F, 0, 0.2F);
    for (Triangle& triangle : gate.gate) {
      for (vec3& corner : triangle) corner += shift;
    }
    gate.line.front().position += shift;
  }

  void move_marker() { marker().pose.position += offset(); }
  void erase_marker() {
    std::erase_if(scene_.markers, [name = marker().name](const Marker& each) { return each.name == name; });
  }
  void add_marker() {
    scene_.markers.push_back({"new", below(2) == 0 ? "item_box" : "coin", {vec3(100, 2, -100) + offset()}});
  }
  void change_laps() { scene_.course->laps = 3 + static_cast<int>(below(5)); }
  void change_fog() {
    scene_.fog =
        below(4) == 0 ? std::nullopt : std::optional(Fog{vec3(between(0, 1)), 3, between(10, 90), 400, 0.001F});
  }
  void move_minimap() { scene_.minimap->centre += between(1, 9); }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1000)) / 1000; }
  std::uint8_t byte() { return static_cast<std::uint8_t>(below(256)); }
  vec3 offset() { return {between(1, 9), between(-9, 9), between(-9, 9)}; }

  /// With faces, and not of an item box. The floor stays, as a track needs something solid.
  Index object() {
    for (;;) {
      const auto index = static_cast<Index>(below(scene_.nodes.size()));
      const Node& node = scene_.nodes[index];
      if (node.mesh != kNoIndex && node.name != "cube" && node.name != "floor") return index;
    }
  }

  Transform& transform() { return scene_.nodes[object()].transform; }
  Material& material_of(Index node) {
    return scene_.materials[scene_.meshes[scene_.nodes[node].mesh].primitives[0].material];
  }
  Material& material() { return material_of(object()); }
  Primitive& primitive() { return scene_.meshes[scene_.nodes[object()].mesh].primitives[0]; }

  Marker& marker() {
    for (;;) {
      Marker& marker = scene_.markers[below(scene_.markers.size())];
      if (marker.kind != "movable" && !marker.name.starts_with("drifting")) return marker;
    }
  }

  void paint(Material& material) {
    if (material.texture.empty()) material.texture = "picture";
    material.texture_missing = false;
    material.image = png_image(material.texture, patterned_pixels(20 + byte() % 100));
  }

  void stop(Index node) {
    for (Animation& animation : scene_.animations) {
      const float length = std::ranges::max(animation.channels, {}, [](const Channel& channel) {
                             return channel.times.back();
                           }).times.back();
      std::erase_if(animation.channels,
                    [&](const Channel& channel) { return channel.is_transform() && channel.target == node; });
      for (Channel& channel : animation.channels) hold_until(channel, length);
    }
    std::erase_if(scene_.animations, [](const Animation& animation) { return animation.channels.empty(); });
  }

  Scene& scene_;
  std::mt19937 random_;
};

#define EDIT_KIND(name) std::pair(#name, &RandomEditor::name)
const std::array kEditKinds{EDIT_KIND(move),
                            EDIT_KIND(turn),
                            EDIT_KIND(scale),
                            EDIT_KIND(mirror),
                            EDIT_KIND(erase),
                            EDIT_KIND(rename),
                            EDIT_KIND(give_another_parent),
                            EDIT_KIND(copy),
                            EDIT_KIND(apply_translation),
                            EDIT_KIND(reshape),
                            EDIT_KIND(delete_face),
                            EDIT_KIND(shift_uvs),
                            EDIT_KIND(paint_vertices),
                            EDIT_KIND(add_object),
                            EDIT_KIND(add_second_material),
                            EDIT_KIND(assign_material),
                            EDIT_KIND(repaint),
                            EDIT_KIND(tint),
                            EDIT_KIND(wrap),
                            EDIT_KIND(filter),
                            EDIT_KIND(show_both_sides),
                            EDIT_KIND(remove_texture),
                            EDIT_KIND(change_alpha),
                            EDIT_KIND(retag),
                            EDIT_KIND(animate),
                            EDIT_KIND(stop_motion),
                            EDIT_KIND(hurry),
                            EDIT_KIND(scroll_texture),
                            EDIT_KIND(move_gate),
                            EDIT_KIND(move_marker),
                            EDIT_KIND(erase_marker),
                            EDIT_KIND(add_marker),
                            EDIT_KIND(change_laps),
                            EDIT_KIND(change_fog),
                            EDIT_KIND(move_minimap)};
#undef EDIT_KIND

/// A kind, and the seed of its particulars.
using RandomEdit = std::pair<std::size_t, unsigned>;

rc::Gen<std::vector<RandomEdit>> sequences_of_edits() {
  constexpr int kLongest = 6;
  const auto edit = rc::gen::pair(rc::gen::inRange<std::size_t>(0, kEditKinds.size()),
                                  rc::gen::noShrink(rc::gen::inRange(0U, 1'000'000U)));
  return rc::gen::resize(
      kLongest,
      rc::gen::nonEmpty(rc::gen::container<std::vector<RandomEdit>>(rc::gen::resize(rc::kNominalSize, edit))));
}

// RC_PARAMS="seed=7 max_success=5000" runs other and more cases.
TEST(RandomEdits, AreWrittenAsAskedOrRefusedAndFewAreRefused) {
  setenv("RC_PARAMS", kIsSanitized ? "seed=1 max_success=25" : "seed=1 max_success=300", /*replace=*/0);
  const Modding modding;
  const std::array<Scene, 2> originals{modding.exported(), modding.exported(std::string(kOddTrack) + ".reverse")};
  std::size_t tried = 0;
  std::string refusals;
  std::size_t refused = 0;
  EXPECT_TRUE(rc::check([&] {
    const bool by_editor = *rc::gen::arbitrary<bool>(), is_reversed = *rc::gen::arbitrary<bool>();
    Scene scene = originals.at(is_reversed ? 1 : 0);
    std::string names;
    for (const auto& [kind, seed] : *sequences_of_edits()) {
      RandomEditor editor(scene, seed);
      (editor.*kEditKinds.at(kind).second)();
      names += std::string(kEditKinds.at(kind).first) + " ";
    }
    RC_LOG() << names << '\n';
    fs::remove_all(modding.dir / "changes");
    const fs::path asked = modding.save(scene, by_editor, is_reversed ? "track_rvs" : "track");
    const Modding::Result result = modding.repack(modding.game);
    RC_LOG() << result.messages;
    ++tried;
    if (!result.failures.empty()) {
      RC_ASSERT(!result.losses.empty());
      RC_ASSERT(!fs::exists(modding.dir / "out"));
      ++refused;
      refusals += fmt::format("{}: {}\n", names, result.losses.front().cause());
      return;
    }
    const std::string id = std::string(kOddTrack) + (is_reversed ? ".reverse" : "");
    RC_ASSERT(first_mismatch(snapshot_of(load(asked)), snapshot_of(load(modding.modded, id))) == "");
    // Twice is the same as once.
    const Modding::Result again = modding.repack(modding.modded, {}, "twice");
    RC_LOG() << again.messages;
    if (!again.items.empty()) RC_LOG() << paddock({"diff", modding.modded, modding.dir / "twice"}).out;
    RC_ASSERT(again.failures.empty());
    RC_ASSERT(again.items.empty());
  }));
  EXPECT_LE(refused * 10, tried) << refusals;
  RecordProperty("refused", fmt::format("{} of {}", refused, tried));
  RecordProperty("refusals", refusals);
}

}  // namespace
}  // namespace paddock::test
