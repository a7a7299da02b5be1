#include "paddock/compare/faces.h"

#include <fmt/format.h>

#include <algorithm>

#include "paddock/compare/materials.h"
#include "paddock/compare/motion.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

/// Counts the faces that differ in each way, so that an object makes one line for each.
class FaceTally {
 public:
  void count(const char* property, std::string_view before = {}, std::string_view after = {}) {
    ++counts_[{property, before, after}];
  }

  void count_if_other(const char* property, std::string_view before, std::string_view after) {
    if (before != after) count(property, before.empty() ? "none" : before, after.empty() ? "none" : after);
  }

  void report(const Subject& object) const {
    for (const auto& [key, count] : counts_) {
      const auto& [property, before, after] = key;
      if (before.empty()) {
        object.note(std::string(property), "differ on " + count_of(count, "face"));
      } else {
        object.note(std::string(property), std::string(before),
                    fmt::format("{}, on {}", after, count_of(count, "face")));
      }
    }
  }

 private:
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::size_t> counts_;
};

dmat3 normal_matrix(const dmat4& matrix) {
  return is_invertible(matrix) ? glm::transpose(glm::inverse(dmat3(matrix))) : dmat3(0);
}

/// The morphs of a mesh that move anything. A format may need one more that does not.
std::vector<Index> active_morphs(const Scene& scene, Index mesh) {
  std::vector<Index> active;
  for (Index i = 0; mesh != kNoIndex && i < scene.meshes[mesh].weights.size(); ++i) {
    const auto moves = [&](const Primitive& primitive) {
      const Morph& morph = primitive.morphs[i];
      const auto is_offset = [](const auto& offset) { return glm::length(offset) > 0; };
      return std::ranges::any_of(morph.positions, is_offset) || std::ranges::any_of(morph.uvs, is_offset);
    };
    if (std::ranges::any_of(scene.meshes[mesh].primitives, moves)) active.push_back(i);
  }
  return active;
}

template <class Vector>
Vector offset_of(const Primitive& primitive, Index morph, std::vector<Vector> Morph::*array, Index vertex) {
  const bool has_it = morph < primitive.morphs.size() && !(primitive.morphs[morph].*array).empty();
  return has_it ? (primitive.morphs[morph].*array)[vertex] : Vector(0);
}

/// The matrices lead into the frame of the match.
bool morphs_alike(const FacePair& pair, Index first, Index second, const dmat3& to_a, const dmat3& to_b) {
  constexpr double kUvTolerance = 1e-4, kNormalTolerance = 0.05;
  const Primitive &a = *pair.before->primitive, &b = *pair.after->primitive;
  const bool has_normals = first < a.morphs.size() && second < b.morphs.size() && !a.morphs[first].normals.empty() &&
                           !b.morphs[second].normals.empty();
  for (int corner = 0; corner < 3; ++corner) {
    const Index x = pair.vertices_before[corner], y = pair.vertices_after[corner];
    const dvec3 offset = to_a * dvec3(offset_of(a, first, &Morph::positions, x));
    const dvec3 other = to_b * dvec3(offset_of(b, second, &Morph::positions, y));
    if (glm::distance(offset, other) > rounding_at(offset, glm::length(to_a * dvec3(a.positions[x])))) return false;
    if (glm::distance(offset_of(a, first, &Morph::uvs, x), offset_of(b, second, &Morph::uvs, y)) > kUvTolerance)
      return false;
    if (has_normals && glm::distance(a.morphs[first].normals[x], b.morphs[second].normals[y]) > kNormalTolerance)
      return false;
  }
  return true;
}

/// How much a vertex follows each bone, by the bone's name.
std::map<std::string, float> bone_weights(const Scene& scene, const Mesh& mesh, const Primitive& primitive,
                                          Index vertex) {
  std::map<std::string, float> weights;
  for (int k = 0; k < 4 && !primitive.influences.empty(); ++k) {
    const Influence& influence = primitive.influences[vertex];
    if (influence.bones[k] < mesh.bones.size())
      weights[plain_name(scene.nodes[mesh.bones[influence.bones[k]].node].name)] += influence.weights[k];
  }
  return weights;
}

bool bone_weights_alike(std::map<std::string, float> a, const std::map<std::string, float>& b) {
  for (const auto& [name, weight] : b) a[name] -= weight;
  return std::ranges::all_of(a, [](const auto& rest) { return std::abs(rest.second) <= kByteRounding; });
}

void compare_bones(const Scene& before, const Mesh& a, const Scene& after, const Mesh& b, const Subject& object) {
  constexpr double kTolerance = 1e-4;
  std::multimap<std::string, const dmat4*> binds;
  for (const Bone& bone : a.bones) binds.emplace(plain_name(before.nodes[bone.node].name), &bone.inverse_bind);
  object.compare_number("bones", static_cast<double>(a.bones.size()), static_cast<double>(b.bones.size()));
  for (const Bone& bone : b.bones) {
    const std::string name = plain_name(after.nodes[bone.node].name);
    const auto [first, last] = binds.equal_range(name);
    const auto is_the_same = [&](const auto& known) {
      return places_alike(*known.second, bone.inverse_bind, {}, kTolerance / kRelativeRounding);
    };
    if (first != last && std::none_of(first, last, is_the_same)) object.note("bind pose", "differs for " + name);
  }
}

}  // namespace

bool weights_alike(const Timeline& before, Index mesh_before, const Timeline& after, Index mesh_after) {
  return std::ranges::equal(active_morphs(before.scene(), mesh_before), active_morphs(after.scene(), mesh_after),
                            [&](Index a, Index b) {
                              return signals_alike({before, mesh_before, ChannelPath::weight, a},
                                                   {after, mesh_after, ChannelPath::weight, b});
                            });
}

bool FaceComparer::is_better(const FacePair& pair) const {
  return before_.material_of(*pair.before).name == after_.material_of(*pair.after).name && uvs_alike(pair) &&
         colors_alike(pair, /*with_alpha=*/false) && is_solid(*pair.before->verdict) == is_solid(*pair.after->verdict);
}

ObjectMatch FaceComparer::match(Index a, Index b) const {
  return match_objects(before_[a], after_[b], [this](const FacePair& pair) { return is_better(pair); });
}

FaceMatch FaceComparer::match_in_own_frames(Index a, Index b) const {
  return match_faces(in_own_frame(before_[a]), in_own_frame(after_[b]),
                     [this](const FacePair& pair) { return is_better(pair); });
}

bool FaceComparer::looks_count(const FacePair& pair) const {
  return pair.before->verdict->drawn || pair.after->verdict->drawn ||
         (before_.material_of(*pair.before).image && after_.material_of(*pair.after).image);
}

void FaceComparer::compare_vertices(Index a, Index b, const ObjectMatch& match, const Subject& object) const {
  const dmat3 turn_a = match.is_in_own_frames ? dmat3(1) : normal_matrix(before_[a].world);
  const dmat3 turn_b = match.is_in_own_frames ? dmat3(1) : normal_matrix(after_[b].world);
  FaceTally tally;
  for (const FacePair& pair : match.pairs) {
    if (!looks_count(pair)) continue;
    const Primitive &x = *pair.before->primitive, &y = *pair.after->primitive;
    const Material& material = after_.material_of(*pair.after);
    const bool uvs_count = !material.texture.empty() || material.image || (!x.uvs.empty() && !y.uvs.empty());
    if (uvs_count && !uvs_alike(pair)) tally.count("UVs");
    if (!second_uvs_alike(pair)) tally.count("second UVs");
    if (!colors_alike(pair, material.alpha_mode != AlphaMode::opaque)) tally.count("vertex colours");
    const bool normals_count = !material.unlit || (!x.normals.empty() && !y.normals.empty());
    if (normals_count && !normals_alike(pair, turn_a, turn_b)) tally.count("normals");
    const bool has_normal_map = material.pbr && material.pbr->maps.at(static_cast<std::size_t>(MapKind::normal)).image;
    if (has_normal_map && !tangents_alike(pair, match.is_in_own_frames ? dmat3(1) : dmat3(before_[a].world),
                                          match.is_in_own_frames ? dmat3(1) : dmat3(after_[b].world)))
      tally.count("tangents");
  }
  tally.report(object);
}

void FaceComparer::compare_bending(Index a, Index b, const ObjectMatch& match, const Subject& object) const {
  const Index first = before_.mesh_of(a), second = after_.mesh_of(b);
  if (first == kNoIndex || second == kNoIndex) return;
  const Mesh &x = before_.scene().meshes[first], &y = after_.scene().meshes[second];
  if (!x.deforms() && !y.deforms()) return;

  const std::vector<Index> morphs_a = active_morphs(before_.scene(), first);
  const std::vector<Index> morphs_b = active_morphs(after_.scene(), second);
  object.compare_number("morphs", static_cast<double>(morphs_a.size()), static_cast<double>(morphs_b.size()));
  const std::size_t morphs = morphs_a.size() == morphs_b.size() ? morphs_a.size() : 0;
  for (std::size_t i = 0; i < morphs; ++i) {
    // One that is animated all the time never shows its still.
    if (!after_.timeline().find(second, ChannelPath::weight, morphs_b[i]))
      object.compare_number("weight of a morph", x.weights[morphs_a[i]], y.weights[morphs_b[i]]);
  }
  compare_bones(before_.scene(), x, after_.scene(), y, object);

  const dmat3 to_a(match.is_in_own_frames ? dmat4(1) : before_[a].world);
  const dmat3 to_b(match.is_in_own_frames ? dmat4(1) : after_[b].world);
  FaceTally tally;
  for (const FacePair& pair : match.pairs) {
    bool morphs_fit = true, weights_fit = true;
    for (std::size_t i = 0; i < morphs; ++i)
      morphs_fit = morphs_fit && morphs_alike(pair, morphs_a[i], morphs_b[i], to_a, to_b);
    for (int corner = 0; corner < 3; ++corner) {
      weights_fit =
          weights_fit &&
          bone_weights_alike(bone_weights(before_.scene(), x, *pair.before->primitive, pair.vertices_before[corner]),
                             bone_weights(after_.scene(), y, *pair.after->primitive, pair.vertices_after[corner]));
    }
    if (!morphs_fit) tally.count("morph targets");
    if (!weights_fit) tally.count("bone weights");
  }
  tally.report(object);
}

/// A face that has been tilted, or that lies at the very limit, changes its tag by itself.
bool FaceComparer::differs_only_by_slope(Index a, Index b, const FacePair& pair) const {
  const auto follows_slope = [](const SceneObjects& objects, Index node, const ObjectFace& face) {
    Triangle triangle = face.triangle();
    for (vec3& corner : triangle) corner = transform_point(objects[node].world, corner);
    if (mirrors(objects[node].world)) std::swap(triangle[1], triangle[2]);
    const std::optional<double> limit = objects.classified().classification.slope_limit;
    return face.verdict->zero_area ||
           (limit && tag_by_slope(triangle, std::cos(glm::radians(*limit))) == face.verdict->tag);
  };
  return follows_slope(before_, a, *pair.before) && follows_slope(after_, b, *pair.after);
}

void FaceComparer::compare_kinds(Index a, Index b, const FaceMatch& match, const Subject& object,
                                 Differences& of_materials) {
  const auto yes_or_no = [](bool flag) { return flag ? "yes" : "no"; };
  FaceTally tally;
  for (const FacePair& pair : match.pairs) {
    const Verdict &x = *pair.before->verdict, &y = *pair.after->verdict;
    const bool is_tilted = is_solid(x) && is_solid(y) && x.tag != y.tag && differs_only_by_slope(a, b, pair);
    tally.count_if_other("drawn", yes_or_no(x.drawn), yes_or_no(y.drawn));
    tally.count_if_other("solid", yes_or_no(is_solid(x)), yes_or_no(is_solid(y)));
    if (is_solid(x) && is_solid(y) && !is_tilted) tally.count_if_other("collision", name_of(x.tag), name_of(y.tag));
    if (!is_tilted) tally.count_if_other("class", x.material_class, y.material_class);
    tally.count_if_other("role", name_of(x.role), name_of(y.role));
    tally.count_if_other("marker", x.marker_kind, y.marker_kind);

    const Material &was = before_.material_of(*pair.before), &is = after_.material_of(*pair.after);
    tally.count_if_other("material", was.name, is.name);
    if (was.name != is.name) continue;
    const Index first = pair.before->primitive->material, second = pair.after->primitive->material;
    if (!compared_materials_.emplace(first, second, looks_count(pair)).second) continue;
    compare_surfaces(was, is, of_materials);
    if (looks_count(pair)) compare_appearances(before_.timeline(), first, after_.timeline(), second, of_materials);
  }
  tally.report(object);
}

void FaceComparer::compare_appearances_again(const Timeline& before, const Timeline& after,
                                             Differences& of_materials) const {
  for (const auto& [first, second, has_looks] : compared_materials_) {
    const auto is_animated = [](const Timeline& timeline, Index material) {
      return !timeline.find_all(material, ChannelPath::uv_offset, ChannelPath::frame).empty();
    };
    if (has_looks && (is_animated(before, first) || is_animated(after, second)))
      compare_appearances(before, first, after, second, of_materials);
  }
}

}  // namespace paddock
