// A census has a row for each material and verdict. Rows stay sorted by one key, which is also the order in which they
// are shown, so censuses are added by merging and a row is found by bisection.
#include "paddock/classify/census.h"

#include <algorithm>
#include <tuple>

#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

auto key_of(const CensusRow& row) {
  const bool unclassified = row.material_class == kUnclassified;
  const bool scenery = row.material_class == kScenery;
  return std::tuple<bool, bool, const std::string&, Role, const std::string&, std::optional<std::int32_t>, Tag, bool>(
      unclassified, scenery, row.material_class, row.role, row.material, row.material_id, row.tag, !row.drawn);
}

template <class T>
void add_new(std::vector<T>& known, const std::vector<T>& more) {
  for (const T& item : more) {
    if (std::ranges::find(known, item) == known.end()) known.push_back(item);
  }
}

}  // namespace

Census merge_rows(Census rows) {
  std::ranges::stable_sort(rows, {}, key_of);
  Census result;
  for (CensusRow& row : rows) {
    if (result.empty() || !same_key(result.back(), row)) {
      result.push_back(std::move(row));
      continue;
    }
    CensusRow& sum = result.back();
    sum.faces += row.faces;
    sum.zero_area += row.zero_area;
    sum.area += row.area;
    add_new(sum.surfaces, row.surfaces);
    add_new(sum.reasons, row.reasons);
  }
  return result;
}

bool same_key(const CensusRow& a, const CensusRow& b) { return key_of(a) == key_of(b); }

std::size_t row_of(const Census& census, const Scene& scene, const FaceGroup& group) {
  const Material& material = material_of(scene, group);
  const Verdict& verdict = group.verdict;
  const CensusRow row{material.name, material.id, verdict.material_class, verdict.tag, verdict.drawn, verdict.role};
  return std::ranges::lower_bound(census, key_of(row), {}, key_of) - census.begin();
}

Census take_census(const ClassifiedScene& classified) {
  const WorldFaces world(classified.scene);
  Census rows;
  for (const FaceGroup& group : classified.classification.groups) {
    const Material& material = material_of(classified.scene, group);
    const Verdict& verdict = group.verdict;
    CensusRow row{.material = material.name,
                  .material_id = material.id,
                  .material_class = verdict.material_class,
                  .tag = verdict.tag,
                  .drawn = verdict.drawn,
                  .role = verdict.role,
                  .texture = material.texture,
                  .texture_id = material.texture_id,
                  .opacity = material.color.a,
                  .faces = group.faces.size(),
                  .zero_area = verdict.zero_area ? group.faces.size() : 0};
    if (const std::string* surface = find_attribute(material.attributes, "surface")) row.surfaces = {*surface};
    if (!verdict.deciding().rule.empty()) row.reasons = {verdict.deciding()};
    for (const Triangle& triangle : world.triangles(group)) row.area += area(triangle);
    rows.push_back(std::move(row));
  }
  return merge_rows(std::move(rows));
}

CensusTotals totals_of(const Census& census) {
  CensusTotals totals;
  for (const CensusRow& row : census) {
    totals.faces += row.faces;
    totals.zero_area += row.zero_area;
    if (row.drawn) totals.drawn += row.faces;
    totals.by_tag.at(static_cast<std::size_t>(row.tag)) += row.faces;
    totals.by_role.at(static_cast<std::size_t>(row.role)) += row.faces;
    totals.by_class[row.material_class] += row.faces;
    if (row.tag == Tag::none) continue;
    if (row.material_class == kUnclassified) totals.unclassified += row.faces;
    if (!row.reasons.empty() && std::ranges::all_of(row.reasons, &Reason::guess)) totals.guessed += row.faces;
  }
  return totals;
}

}  // namespace paddock
