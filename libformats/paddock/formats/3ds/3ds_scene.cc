#include <algorithm>

#include "paddock/formats/3ds/chunk_ids.h"
#include "paddock/formats/3ds/keyframer.h"
#include "paddock/formats/3ds/meshes.h"
#include "paddock/io/cursor.h"
#include "paddock/scene/transform.h"

namespace paddock::tds {
namespace {

constexpr float kFramesPerSecond = 30;

/// F · inverse(M) of the format's page, and then to the Scene's axes.
dmat4 to_local(const StoredMesh& mesh, Warnings& warnings) {
  dmat4 matrix = glm::inverse(dmat4(glm::dmat4x3(mesh.matrix)));
  for (int column = 0; column < 4; ++column) {
    if (glm::length(matrix[column]) < limits::kCoordinate) continue;
    warnings.add("local matrices that are singular or not finite were taken as the identity");
    matrix = dmat4(1);
  }
  dmat4 unmirror(1);
  unmirror[0][0] = mirrors(matrix) ? -1 : 1;
  return glm::transpose(to_z_up_matrix()) * unmirror * matrix;
}

/// Something that stands at one place and looks at another. Either may follow a node.
struct Aim {
  std::string name;
  vec3 position{0};
  std::optional<vec3> target;
  float roll = 0;
  Index node = kNoIndex;
  Index target_node = kNoIndex;
};

class SceneBuilder {
 public:
  SceneBuilder(Document document, Importer& importer)
      : importer_(importer),
        scene_(importer.scene()),
        document_(std::move(document)),
        keyframer_(std::move(document_.nodes), scene_.warnings, importer.file().label()),
        materials_(document_, importer),
        stored_placement_(importer.options().placement == Placement::stored) {}

  void build() {
    match_meshes();
    std::vector<PlacedMesh> placed;
    if (!stored_placement_) add_hierarchy(placed);
    add_meshes(std::move(placed));
    for (const StoredCamera& camera : document_.cameras) add_camera(camera);
    for (const StoredLight& light : document_.lights) add_light(light);
    if (!animation_.channels.empty()) scene_.animations.push_back(std::move(animation_));
    if (placements_differ()) {
      scene_.warnings.add(
          stored_placement_
              ? "the file's keyframer places the meshes differently; leave out --placement stored to follow it"
              : "the keyframer places the meshes differently from their stored points, which many games use; "
                "--placement stored gives those");
    }
    if (document_.master_scale != 1)
      scene_.attributes.emplace_back("master_scale", fmt::format("{}", document_.master_scale));
  }

 private:
  /// The k-th node of a name takes the k-th mesh of that name, or else the last.
  void match_meshes() {
    std::map<std::string, std::pair<std::vector<Index>, std::size_t>> by_name;
    for (Index i = 0; i < document_.meshes.size(); ++i) by_name[document_.meshes[i].name].first.push_back(i);
    uses_.resize(document_.meshes.size());
    for (const StoredNode& node : keyframer_.nodes()) {
      Index& mesh = mesh_of_node_.emplace_back(kNoIndex);
      named_nodes_.emplace(std::pair(node.kind, node.name), mesh_of_node_.size() - 1);
      const auto found = node.kind == NodeKind::mesh ? by_name.find(node.name) : by_name.end();
      if (found == by_name.end()) continue;
      auto& [meshes, taken] = found->second;
      const Index candidate = meshes[std::min(taken++, meshes.size() - 1)];
      // A node with no keys at all says nothing about placement.
      const bool places = !node.position.empty() || !node.rotation.empty() || !node.scale.empty();
      if (node.hidden && (stored_placement_ || !places)) document_.meshes[candidate].hidden = true;
      if (!places) continue;
      ++uses_[mesh = candidate];
    }
  }

  /// Builds the hierarchy's meshes, and those that stay where they are stored, which get nodes of their own.
  void add_meshes(std::vector<PlacedMesh> placed) {
    const std::size_t in_hierarchy = placed.size();
    for (std::size_t i = 0; i < document_.meshes.size(); ++i) {
      if (stored_placement_ || uses_[i] == 0)
        placed.push_back({&document_.meshes[i], glm::transpose(to_z_up_matrix())});
    }
    const std::vector<Index> built = build_meshes(placed, materials_, importer_);
    for (Node& node : scene_.nodes) node.mesh = node.mesh == kNoIndex ? kNoIndex : built[node.mesh];
    for (std::size_t i = in_hierarchy; i < placed.size(); ++i) {
      if (built[i] == kNoIndex) continue;
      scene_.nodes.push_back(
          {.name = scene_.meshes[built[i]].name, .mesh = built[i], .hidden = placed[i].stored->hidden});
    }
  }

  /// Until add_meshes(), a node's mesh is an index into `meshes`.
  void add_hierarchy(std::vector<PlacedMesh>& meshes) {
    std::vector<Index> placed(keyframer_.nodes().size(), kNoIndex);
    std::vector<bool> is_parent(placed.size());
    for (const Index i : keyframer_.order()) {
      if (keyframer_.parent(i) != kNoIndex) is_parent[keyframer_.parent(i)] = true;
    }
    std::map<Index, Index> built;
    for (const Index i : keyframer_.order()) {
      const StoredNode& stored = keyframer_.nodes()[i];
      const std::string name = name_text(stored.name == kDummyName ? stored.instance
                                         : stored.instance.empty() ? stored.name
                                                                   : stored.name + "." + stored.instance,
                                         importer_);
      if (stored.has_other_motion)
        scene_.warnings.add("morphing, hiding, and changes of lens or light are not animated", name);
      if (stored.kind != NodeKind::mesh && !is_parent[i]) continue;
      placed[i] =
          append(scene_.nodes, Node{name, keyframer_.parent(i) == kNoIndex ? kNoIndex : placed[keyframer_.parent(i)],
                                    keyframer_.local(i, 0)});
      animate(i, placed[i]);
      if (mesh_of_node_[i] == kNoIndex) continue;

      const StoredMesh& mesh = document_.meshes[mesh_of_node_[i]];
      // The pivot moves this node's mesh but not its children. It goes into the points unless others share them.
      const bool shared = uses_[mesh_of_node_[i]] > 1;
      const Transform pivot{vec3(0) - from_z_up(stored.pivot)};
      const auto [known, is_new] = built.try_emplace(mesh_of_node_[i]);
      if (is_new)
        known->second =
            append(meshes, PlacedMesh{&mesh, (shared ? dmat4(1) : to_matrix(pivot)) * to_local(mesh, scene_.warnings)});
      Node& holder = scene_.nodes[shared && stored.pivot != vec3(0) ? append(scene_.nodes, Node{name, placed[i], pivot})
                                                                    : placed[i]];
      holder.mesh = known->second;
      holder.hidden = stored.hidden || mesh.hidden;
    }
  }

  /// Samples at whole frames, which serves both a key that is a full turn and a key on every frame.
  void add_channel(Index node, ChannelPath path, const std::vector<std::int32_t>& frames,
                   const std::function<vec4(std::int32_t)>& value_at) {
    if ((keys_ += frames.size()) > limits::kAnimationKeys) {
      throw Error(importer_.file().label(),
                  fmt::format("more than the limit of {} animation keys", limits::kAnimationKeys));
    }
    Channel channel{node, path};
    for (const std::int32_t frame : frames) {
      const float time = static_cast<float>(frame) / kFramesPerSecond;
      if (!channel.times.empty() && time <= channel.times.back()) continue;
      const vec4 value = value_at(frame);
      const bool flip =
          path == ChannelPath::rotation && !channel.values.empty() && glm::dot(value, channel.values.back()) < 0;
      channel.times.push_back(time);
      channel.values.push_back(flip ? -value : value);
    }
    if (std::ranges::count(channel.values, channel.values[0]) < std::ssize(channel.values))
      animation_.channels.push_back(std::move(channel));
  }

  void animate(Index source, Index node) {
    const StoredNode& stored = keyframer_.nodes()[source];
    const auto add = [&](const Track& track, ChannelPath path, const std::function<vec4(std::int32_t)>& value_at) {
      if (track.size() > 1) add_channel(node, path, frames_between(track.front().frame, track.back().frame), value_at);
    };
    add(stored.position, ChannelPath::translation,
        [&](std::int32_t frame) { return vec4(keyframer_.translation(source, frame), 0); });
    add(stored.rotation, ChannelPath::rotation,
        [&](std::int32_t frame) { return as_vec4(keyframer_.rotation(source, frame)); });
    add(stored.scale, ChannelPath::scale, [&](std::int32_t frame) { return vec4(keyframer_.scale(source, frame), 0); });
  }

  Index node_named(NodeKind kind, const std::string& name) const {
    const auto found = named_nodes_.find({kind, name});
    return stored_placement_ || found == named_nodes_.end() || keyframer_.nodes()[found->second].position.empty()
               ? kNoIndex
               : found->second;
  }

  /// A root node whose -Z points at the target.
  Index add_aimed_node(const Aim& aim) {
    const auto place = [&](Index node, vec3 stored, std::int32_t frame) {
      const vec3 point = node == kNoIndex ? from_z_up(stored) : keyframer_.world_position(node, frame);
      return is_finite(point) ? point : vec3(0);
    };
    const auto transform_at = [&](std::int32_t frame) {
      Transform transform{place(aim.node, aim.position, frame)};
      if (!aim.target) return transform;
      const float roll = aim.node == kNoIndex ? aim.roll : keyframer_.roll(aim.node, frame);
      transform.rotation =
          facing({.forward =
                      normalize_or(transform.translation - place(aim.target_node, *aim.target, frame), {0, 0, 1})}) *
          glm::angleAxis(glm::radians(is_finite(roll) ? roll : 0), vec3(0, 0, 1));
      return transform;
    };
    const Index node = append(scene_.nodes, Node{.name = name_text(aim.name, importer_), .transform = transform_at(0)});
    if (keyframer_.last_frame() > 0 && (aim.node != kNoIndex || aim.target_node != kNoIndex)) {
      const std::vector<std::int32_t> frames = frames_between(0, keyframer_.last_frame());
      add_channel(node, ChannelPath::translation, frames,
                  [&](std::int32_t frame) { return vec4(transform_at(frame).translation, 0); });
      add_channel(node, ChannelPath::rotation, frames,
                  [&](std::int32_t frame) { return as_vec4(transform_at(frame).rotation); });
    }
    return node;
  }

  void add_camera(const StoredCamera& camera) {
    // The lens gives the horizontal angle and no aspect ratio is stored, so the 4:3 of the time is assumed.
    const float across = glm::radians(std::clamp(camera.lens > 0 ? 2400 / camera.lens : 45, 1.0F, 175.0F));
    const float distance = glm::distance(camera.position, camera.target);
    scene_.cameras.push_back(
        {add_aimed_node({camera.name, camera.position, camera.target, camera.roll,
                         node_named(NodeKind::camera, camera.name), node_named(NodeKind::camera_target, camera.name)}),
         2 * std::atan(std::tan(across / 2) * 0.75F), distance > 1e-6F && is_finite(distance) ? distance / 100 : 0.1F});
  }

  /// Its light does not fade, and a Scene's does. It is made as bright as it was at what it shines on.
  float candelas_of(const StoredLight& light) const {
    constexpr float kLumensToAWatt = 683;
    const vec3 way = light.target.value_or(middle_) - light.position;
    const float squared = is_finite(way) && way != vec3(0) ? glm::dot(way, way) : 1;
    return std::min(light.multiplier * kLumensToAWatt * glm::pi<float>() * squared, limits::kCoordinate);
  }

  static vec3 middle_of(const Document& document) {
    Bounds bounds;
    for (const StoredMesh& mesh : document.meshes) {
      for (const vec3 point : mesh.points) bounds.add(point);
    }
    return bounds.centre();
  }

  void add_light(const StoredLight& light) {
    const auto half_angle = [](float degrees) { return glm::radians(saturate(degrees / 180) * 89.9F); };
    const float outer = std::max(half_angle(light.falloff), 0.01F);
    scene_.lights.push_back(
        {.node = add_aimed_node({light.name, light.position, light.target, 0,
                                 node_named(light.target ? NodeKind::spot : NodeKind::light, light.name),
                                 node_named(NodeKind::spot_target, light.name)}),
         .color = saturate(srgb_to_linear(light.color)),
         .intensity = !light.off && light.multiplier > 0 && is_finite(light.multiplier) ? candelas_of(light) : 0,
         .inner_cone = light.target ? std::min(half_angle(light.hotspot), outer * 0.999F) : 0,
         .outer_cone = light.target ? outer : 0});
  }

  /// The map from stored to placed points is affine, so the corners of a mesh's box show whether it moves anything.
  bool placements_differ() const {
    if (std::ranges::any_of(uses_, [](std::size_t uses) { return uses > 1; })) return true;
    std::vector<dmat4> world(keyframer_.nodes().size());
    Bounds whole;
    float furthest = 0;
    Warnings already_given;
    for (const Index i : keyframer_.order()) {
      world[i] = (keyframer_.parent(i) == kNoIndex ? dmat4(1) : world[keyframer_.parent(i)]) *
                 to_matrix(keyframer_.local(i, 0));
      if (mesh_of_node_[i] == kNoIndex) continue;
      const StoredMesh& mesh = document_.meshes[mesh_of_node_[i]];
      const dmat4 matrix =
          world[i] * to_matrix({-from_z_up(keyframer_.nodes()[i].pivot)}) * to_local(mesh, already_given);
      Bounds box;
      for (const vec3 point : mesh.points) box.add(point);
      for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const vec3 point = glm::mix(box.min, box.max, vec3(corner & 1, corner >> 1 & 1, corner >> 2));
        whole.add(point);
        furthest = std::max(furthest, glm::distance(transform_point(matrix, point), from_z_up(point)));
      }
    }
    return furthest > glm::length(whole.size()) / 1000;
  }

  Importer& importer_;
  Scene& scene_;
  Document document_;
  vec3 middle_ = middle_of(document_);
  Keyframer keyframer_;
  Materials materials_;
  bool stored_placement_;
  std::vector<Index> mesh_of_node_;
  std::vector<std::size_t> uses_;
  std::map<std::pair<NodeKind, std::string>, Index> named_nodes_;
  Animation animation_{"keyframer"};
  std::size_t keys_ = 0;
};

/// Two bytes are no signature (a TIFF starts the same way), so the first child must be plausible too.
bool detect(const Probe& probe) {
  if (probe.head.size() < 12) return false;
  Cursor in({}, probe.head);
  const std::uint16_t root = in.u16("id");
  in.skip(4, "length");
  const std::uint16_t child = in.u16("id");
  const std::uint32_t length = in.u32("length");
  if (root != kRoot && root != kProjectRoot && root != kLibraryRoot && root != kEditor) return false;
  if (child == kVersion || child == kMeshVersion || child == kMasterScale) return length == 10;
  // A row of equals signs would pass for two editor chunks.
  return child != root && (child == kEditor || child == kKeyframer || child == kMaterial || child == kObject) &&
         length >= 6 && length < limits::kDecodedBytes;
}

void import(Importer& importer) {
  Document document = read(importer.file().read(), importer.file().label());
  if (document.meshes.empty() && document.cameras.empty() && document.lights.empty() && document.materials.empty()) {
    throw FormatError(importer.file().label(), importer.file().size(), "the file ends before its first object");
  }
  importer.scene().rule_set = kModelRules;
  importer.scene().to_source = to_z_up_matrix();
  if (document.loss) importer.report_loss(*document.loss);
  importer.warnings() = std::move(document.warnings);
  SceneBuilder(std::move(document), importer).build();
}

}  // namespace

const Format kFormat{.name = "3DS",
                     .detect = detect,
                     .shared_extensions = "3ds",
                     .import = import,
                     .locate = [](const File& file, std::string_view /*part*/, const ReadOptions& options) {
                       return locate_textures(file, options);
                     }};

}  // namespace paddock::tds
