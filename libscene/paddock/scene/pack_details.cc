#include "paddock/scene/pack_details.h"

#include <cstring>
#include <tuple>

#include <map>
#include "paddock/base/error.h"

namespace paddock {
namespace {

struct StoredFilters {
  std::uint32_t nearest, min_filter;
};

/// Calls `visit` with the place of each member that may be a detail, and with that member. A scene and its pack have
/// them in the same places, so the writer and the reader share this.
template <class AnyScene, class Visit>
void for_each_detail(AnyScene& scene, const Visit& visit) {
  const auto for_each = [](auto& items, const auto& action) {
    for (Index i = 0; i < items.size(); ++i) action(i, items[i]);
  };
  visit(DetailKind::scene_extras, 0, 0, scene.extras);
  visit(DetailKind::credits, 0, 0, scene.credits);
  for_each(scene.nodes, [&](Index i, auto& node) { visit(DetailKind::node_extras, i, 0, node.extras); });
  for_each(scene.markers, [&](Index i, auto& marker) { visit(DetailKind::marker_extras, i, 0, marker.extras); });
  for_each(scene.lights, [&](Index i, auto& light) { visit(DetailKind::light_range, i, 0, light.range); });
  for_each(scene.cameras, [&](Index i, auto& camera) { visit(DetailKind::camera_aspect, i, 0, camera.aspect); });
  for_each(scene.meshes, [&](Index i, auto& mesh) {
    visit(DetailKind::mesh_extras, i, 0, mesh.extras);
    for_each(mesh.primitives,
             [&](Index part, auto& primitive) { visit(DetailKind::tangents, i, part, primitive.tangents); });
  });
  for_each(scene.materials, [&](Index i, auto& material) {
    visit(DetailKind::material_extras, i, 0, material.extras);
    visit(DetailKind::filters, i, 0, material);
    if (material.pbr)
      for_each(material.pbr->maps, [&](Index map, auto& own) { visit(DetailKind::filters, i, map + 1, own); });
  });
  for_each(scene.animations, [&](Index i, auto& animation) {
    visit(DetailKind::animation_extras, i, 0, animation.extras);
    Index part = 0;
    for (const bool of_transforms : {true, false}) {
      for (auto& channel : animation.channels) {
        if (channel.is_transform() == of_transforms) visit(DetailKind::spline, i, part++, channel.spline);
      }
    }
  });
}

template <class T>
concept HasFilters = requires(T value) {
  value.min_filter;
};

template <class T>
void write_detail(const T& value, Bytes& out) {
  const auto put = [&](const auto& values) { std::ranges::copy(raw_bytes(values), std::back_inserter(out)); };
  if constexpr (std::is_same_v<T, float>) {
    if (value != 0) put(std::span(&value, 1));
  } else if constexpr (HasFilters<T>) {
    // A material's own record says whether it is nearest, and the first packs' maps go by that too.
    if (std::is_same_v<T, Material> && value.min_filter == MinFilter::usual) return;
    put(std::array{StoredFilters{value.nearest, static_cast<std::uint32_t>(value.min_filter)}});
  } else {
    put(value);
  }
}

[[noreturn]] void refuse_detail() { throw Error(fmt::format("section {}: a record is out of range", kDetailSection)); }

template <class T>
T plain_value(ByteView bytes) {
  T value{};
  if (bytes.size() != sizeof value) refuse_detail();
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

template <class T>
void read_detail(ByteView bytes, T& value) {
  if constexpr (std::is_same_v<T, float>) {
    value = plain_value<float>(bytes);
  } else if constexpr (HasFilters<T>) {
    const auto stored = plain_value<StoredFilters>(bytes);
    if (stored.min_filter >= kMinFilterNames.size()) refuse_detail();
    value.nearest = stored.nearest != 0;
    value.min_filter = static_cast<MinFilter>(stored.min_filter);
  } else if constexpr (std::is_same_v<T, Extras>) {
    value = repair_utf8(as_text(bytes));
  } else {
    if (bytes.empty() || bytes.size() % sizeof(value[0]) != 0) refuse_detail();
    value.resize(bytes.size() / sizeof(value[0]));
    std::memcpy(static_cast<void*>(value.data()), bytes.data(), bytes.size());
  }
}

}  // namespace

PackDetails details_of(const Scene& scene) {
  PackDetails details;
  for_each_detail(scene, [&](DetailKind kind, Index owner, Index part, const auto& value) {
    const auto offset = static_cast<Index>(details.bytes.size());
    write_detail(value, details.bytes);
    if (const auto size = static_cast<Index>(details.bytes.size() - offset); size > 0)
      details.records.push_back({kind, owner, part, offset, size});
  });
  return details;
}

void apply_details(const PackDetails& details, Scene& scene) {
  if (details.records.empty()) return;
  std::map<std::tuple<DetailKind, Index, Index>, ByteView> by_place;
  // Records that shared their bytes could fill any memory.
  std::size_t end = 0;
  for (const DetailRecord& record : details.records) {
    if (record.offset < end || (end = std::size_t{record.offset} + record.size) > details.bytes.size()) refuse_detail();
    by_place[{record.kind, record.owner, record.part}] = ByteView(details.bytes).subspan(record.offset, record.size);
  }
  for_each_detail(scene, [&](DetailKind kind, Index owner, Index part, auto& value) {
    if (const auto found = by_place.find({kind, owner, part}); found != by_place.end())
      read_detail(found->second, value);
  });
}

}  // namespace paddock
