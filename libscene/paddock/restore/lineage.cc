#include "paddock/restore/lineage.h"

#include <algorithm>
#include <set>

#include "paddock/compare/materials.h"
#include "paddock/scene/name_tags.h"

namespace paddock {
namespace {

/// An export cuts a material's name to make room for its tags. Its picture's name stays whole.
bool is_named_after(const Material& edited, const Material& original) {
  const std::string exported = tagged_name(original.name, {});
  const std::string_view name = without_copy_number(edited.name);
  if (edited.name == original.name || name == exported) return true;
  return exported.starts_with(name) && edited.image && original.image &&
         without_copy_number(edited.image->name) == without_copy_number(original.image->name);
}

/// The original's objects, by what a copy of one still has.
class CopyFinder {
 public:
  explicit CopyFinder(const SceneObjects& original) : original_(original) {
    for (Index i = 0; i < original.size(); ++i) {
      const SceneObject& object = original[i];
      if (object.is_part) continue;
      by_parent_.emplace(std::tuple(original.node(i).parent, object.name, box_of(object)), i);
      by_name_and_box_.emplace(std::pair(object.name, box_of(object)), i);
      if (object.faces.empty()) continue;
      by_box_.emplace(box_of(object), i);
      by_name_.emplace(object.name, i);
    }
  }

  Index source_of(const SceneObjects& edited, Index node, Index parents_source) const {
    const SceneObject& object = edited[node];
    const Box box = box_of(object);
    Index source = parents_source == kNoIndex ? kNoIndex : look_up(by_parent_, {parents_source, object.name, box});
    if (source == kNoIndex && !(object.name.empty() && object.faces.empty()))
      source = look_up(by_name_and_box_, {object.name, box});
    if (source != kNoIndex || object.faces.empty()) return source;
    // A new cube may have the size or the name of an old one by chance, but hardly its material too.
    for (const Index other : {look_up(by_box_, box), object.name.empty() ? kNoIndex : look_up(by_name_, object.name)}) {
      if (other != kNoIndex && is_named_after(edited.material_of(object.faces.front()),
                                              original_.material_of(original_[other].faces.front())))
        return other;
    }
    return kNoIndex;
  }

 private:
  using Box = std::array<float, 6>;

  static Box box_of(const SceneObject& object) {
    const auto& [min, max] = object.bounds;
    return {min.x, min.y, min.z, max.x, max.y, max.z};
  }

  template <class Key>
  static Index look_up(const std::map<Key, Index>& index, const Key& key) {
    const auto found = index.find(key);
    return found == index.end() ? kNoIndex : found->second;
  }

  const SceneObjects& original_;
  std::map<std::tuple<Index, std::string, Box>, Index> by_parent_;
  std::map<std::pair<std::string, Box>, Index> by_name_and_box_;
  std::map<Box, Index> by_box_;
  std::map<std::string, Index> by_name_;
};

std::vector<Index> materials_of(const SceneObject& object) {
  std::vector<Index> materials;
  for (const ObjectFace& face : object.faces) {
    if (materials.empty() || materials.back() != face.primitive->material)
      materials.push_back(face.primitive->material);
  }
  return materials;
}

bool has_moving_texture(const SceneObjects& objects, Index material) {
  return objects.scene().materials[material].uv != UvTransform() ||
         objects.scene().provenance.applied_uv_transforms.contains(material) ||
         objects.timeline().find(material, ChannelPath::uv_offset);
}

/// Of the original's materials of that name, the one that it is most like, and then one that is not `taken`.
Index likeliest_material(const SceneObjects& original, const SceneObjects& edited, Index material,
                         const std::multimap<std::string, Index>& by_name, const std::set<Index>& taken) {
  constexpr int kMostCandidates = 64;
  const Material& own = edited.scene().materials[material];
  const std::string name(without_copy_number(own.name));
  std::tuple<std::size_t, bool, bool, Index> best{SIZE_MAX, true, true, kNoIndex};
  auto next = by_name.lower_bound(name);
  for (int tries = 0; next != by_name.end() && next->first.starts_with(name) && tries < kMostCandidates;
       ++next, ++tries) {
    const Material& candidate = original.scene().materials[next->second];
    if (!is_named_after(own, candidate)) continue;
    Differences differences;
    compare_appearances(original.timeline(), next->second, edited.timeline(), material, differences);
    compare_surfaces(candidate, own, differences);
    // An editor drops a material's motion, and then saves any of its frames.
    const auto may_be_motion = [&](const Difference& difference) {
      return difference.after == kAnimatedDifferently ||
             ((difference.property == "colour" || difference.property == "opacity") &&
              original.timeline().find(next->second, ChannelPath::color));
    };
    if (edited.scene().provenance.from_editor) std::erase_if(differences, may_be_motion);
    const bool moves_otherwise = has_moving_texture(original, next->second) != has_moving_texture(edited, material);
    best = std::min(best, {differences.size(), taken.contains(next->second), moves_otherwise, next->second});
  }
  return std::get<Index>(best);
}

/// Several of the original's materials may have one name, so those that its objects had before come first.
std::vector<Index> trace_materials(const SceneObjects& original, const SceneObjects& edited,
                                   std::span<const Index> node_sources) {
  const std::vector<Material>&before = original.scene().materials, &after = edited.scene().materials;
  std::vector<std::set<Index>> namesakes(after.size());
  for (Index node = 0; node < edited.size(); ++node) {
    if (node_sources[node] == kNoIndex) continue;
    const std::vector<Index> candidates = materials_of(original[node_sources[node]]);
    for (const Index material : materials_of(edited[node])) {
      for (const Index candidate : candidates) {
        if (is_named_after(after[material], before[candidate])) namesakes[material].insert(candidate);
      }
    }
  }
  std::multimap<std::string, Index> by_name;
  for (Index i = 0; i < before.size(); ++i) by_name.emplace(tagged_name(before[i].name, {}), i);

  std::set<Index> taken;
  for (const std::set<Index>& known : namesakes) {
    if (known.size() == 1) taken.insert(*known.begin());
  }
  std::vector<Index> sources;
  for (Index material = 0; material < after.size(); ++material) {
    const std::set<Index>& known = namesakes[material];
    if (known.size() == 1) {
      sources.push_back(*known.begin());
      continue;
    }
    std::multimap<std::string, Index> rivals;
    for (const Index candidate : known) rivals.emplace(tagged_name(before[candidate].name, {}), candidate);
    // A material without a name is no more like one of the original's than any other new one.
    const bool may_be_old = !known.empty() || !after[material].name.empty();
    sources.push_back(may_be_old
                          ? likeliest_material(original, edited, material, known.empty() ? by_name : rivals, taken)
                          : kNoIndex);
    taken.insert(sources.back());
  }
  return sources;
}

}  // namespace

Lineage trace_lineage(const SceneObjects& original, const SceneObjects& edited) {
  Lineage lineage{pair_objects(original, edited)};
  std::vector<Index>& sources = lineage.node_sources = lineage.nodes.predecessors;
  const CopyFinder copies(original);
  for (Index i = 0; i < edited.size(); ++i) {
    const Index parent = edited.node(i).parent;
    if (sources[i] == kNoIndex && !edited[i].is_part)
      sources[i] = copies.source_of(edited, i, parent == kNoIndex ? kNoIndex : sources[parent]);
  }
  lineage.material_sources = trace_materials(original, edited, sources);
  return lineage;
}

}  // namespace paddock
