#include "paddock/classify/classify.h"

#include <algorithm>
#include <set>

#include "paddock/base/file_names.h"
#include "paddock/classify/roles.h"
#include "paddock/passes/height_map.h"
#include "paddock/passes/start_grid.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

bool any_matches(const Globs& globs, std::string_view folded) {
  return globs.empty() || std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches_folded(folded); });
}

bool any_holds(const std::vector<Range>& ranges, std::optional<std::int32_t> id) {
  return ranges.empty() || (id && std::ranges::any_of(ranges, [&](const Range& range) { return range.holds(*id); }));
}

/// The rules whose conditions on the material hold. Thousands of nodes share a few materials.
std::vector<const Rule*> rules_for(const Material& material, const RuleSet& set) {
  // An opacity is typed as the census shows it, to three places.
  constexpr double kRounding = 5e-4;
  const std::string name = fold_case(material.name);
  const std::string texture = fold_case(material.texture);
  std::vector<const Rule*> rules;
  for (const Rule& rule : set.rules) {
    const Conditions& match = rule.match;
    if (any_matches(match.material, name) && any_matches(match.texture, texture) &&
        any_holds(match.material_id, material.id) && any_holds(match.texture_id, material.texture_id) &&
        (!match.opacity ||
         Range{match.opacity->low - kRounding, match.opacity->high + kRounding}.holds(material.color.a)) &&
        match.has_material.value_or(!material.absent) == !material.absent) {
      rules.push_back(&rule);
    }
  }
  return rules;
}

/// With or without its extension.
bool matches_file(const Globs& globs, const Scene& scene, const Node& node) {
  const std::string name = fold_case(node.file.empty() ? scene.file : node.file);
  return any_matches(globs, name) || any_matches(globs, stem_of(name));
}

bool matches_node(const Conditions& match, const Scene& scene, const Node& node, const Material& material) {
  if (!match.file.empty() && !matches_file(match.file, scene, node)) return false;
  if (!match.node.empty() && !any_matches(match.node, fold_case(node.name))) return false;
  return std::ranges::all_of(match.attributes, [&](const auto& condition) {
    const std::string* value = find_attribute(material.attributes, condition.first);
    if (!value) value = find_attribute(node.attributes, condition.first);
    return value && any_matches(condition.second, fold_case(*value));
  });
}

/// All that rules can ask of one face rather than of its primitive.
struct FacePosition {
  Tag facing = Tag::ground;  ///< Tag::none for a face with no area.
  bool under_water = false;
};

Verdict judge(std::span<const Rule* const> rules, const Node& node, const Primitive& primitive, const Statement& stated,
              FacePosition position) {
  const Tag facing = position.facing;
  Verdict verdict;
  Effects decided;
  const auto decide = [](auto& property, const auto& value, Reason& why, const Rule& rule) {
    if (property || !value) return;
    property = value;
    why = rule.reason;
  };
  const auto is_solid = [&] { return decided.solidity ? decided.solidity->solid : stated.solid.value_or(node.solid); };

  for (const Rule* rule : rules) {
    const Conditions& match = rule->match;
    if (rule->reason.guess && !stated.material_class.empty()) continue;
    if (match.solid.value_or(is_solid()) != is_solid()) continue;
    if (match.under_water.value_or(position.under_water) != position.under_water) continue;
    if (!match.facing.empty() && std::ranges::find(match.facing, facing) == match.facing.end()) continue;
    decide(decided.drawn, rule->set.drawn, verdict.why_drawn, *rule);
    decide(decided.solidity, rule->set.solidity, verdict.why_solid, *rule);
    decide(decided.material_class, rule->set.material_class, verdict.why_class, *rule);
    if (decided.role || !rule->set.role) continue;
    decide(decided.role, rule->set.role, verdict.why_role, *rule);
    verdict.marker_kind = rule->set.marker_kind;
    if (decided.role == Role::none) continue;
    // A face with a role is taken out of the level, unless this rule or an earlier one has said otherwise.
    decide(decided.drawn, std::optional(false), verdict.why_drawn, *rule);
    decide(decided.solidity, std::optional(Solidity{}), verdict.why_solid, *rule);
    // Its name says what it marks, not what it is made of.
    if (!is_solid()) decide(decided.material_class, std::optional<std::string>(kScenery), verdict.why_class, *rule);
  }

  verdict.role = decided.role.value_or(stated.role != Role::none ? stated.role : node.role);
  if (!decided.role) verdict.marker_kind = stated.marker_kind;
  verdict.drawn =
      decided.drawn.value_or(stated.drawn.value_or(!node.hidden && !primitive.hidden && verdict.role == Role::none));
  if (is_solid()) {
    verdict.zero_area = facing == Tag::none;
    const Tag unruled = stated.tag != Tag::none ? stated.tag : facing;
    if (!verdict.zero_area) verdict.tag = decided.solidity ? decided.solidity->tag.value_or(unruled) : unruled;
  }
  const std::string_view otherwise = !stated.material_class.empty() ? stated.material_class
                                     : is_solid()                   ? kUnclassified
                                                                    : kScenery;
  verdict.material_class = decided.material_class.value_or(std::string(otherwise));
  if (verdict.deciding().rule.empty()) verdict.why_class = stated.reason;
  return verdict;
}

FacePosition position_of(const Triangle& triangle, double flattest_wall, const HeightMap& water) {
  return {tag_by_slope(triangle, flattest_wall),
          !water.empty() && water.highest(centroid(triangle), limits::kCoordinate, 0)};
}

/// Whether a rule can give different verdicts to faces that are not solid to begin with.
bool depends_on_the_face(const Rule* rule) {
  const bool asks = !rule->match.facing.empty() || rule->match.under_water;
  return (rule->set.solidity && rule->set.solidity->solid) || (asks && !rule->match.solid.value_or(false));
}

/// `water` is what lies over faces that count as under water.
Classification classify_faces(const Scene& scene, const RuleSet& rules, const HeightMap& water) {
  const double slope_limit = slope_limit_of(scene, rules.slope_limit);
  const double flattest_wall = std::cos(glm::radians(slope_limit));
  const WorldFaces world(scene);
  std::vector<std::vector<const Rule*>> by_material;
  by_material.reserve(scene.materials.size());
  for (const Material& material : scene.materials) by_material.push_back(rules_for(material, rules));

  // The set for glTF adds nothing to what an edited scene was classified as.
  const bool adds_nothing = rules.name == scene.rule_set && !scene.classified_by.empty();
  Classification result{.rule_set = adds_nothing ? scene.classified_by : rules.name, .slope_limit = slope_limit};
  for (Index n = 0; n < scene.nodes.size(); ++n) {
    const Node& node = scene.nodes[n];
    if (node.mesh == kNoIndex) continue;
    const auto& primitives = scene.meshes[node.mesh].primitives;
    for (Index p = 0; p < primitives.size(); ++p) {
      const Primitive& primitive = primitives[p];
      std::vector<const Rule*> matching = by_material[primitive.material];
      std::erase_if(matching, [&](const Rule* rule) {
        return !matches_node(rule->match, scene, node, scene.materials[primitive.material]);
      });
      // Most faces are scenery wherever they lie, and need not be measured.
      const Statement& stated = scene.materials[primitive.material].statement;
      const bool measured =
          node.solid || stated.solid.value_or(false) || std::ranges::any_of(matching, depends_on_the_face);

      const std::size_t first_group = result.groups.size();
      std::array<Index, 2 * kTagNames.size()> group_of;
      group_of.fill(kNoIndex);
      for (Index f = 0; f < primitive.faces.size(); ++f) {
        const FacePosition position =
            measured ? position_of(world.triangle(n, primitive, f), flattest_wall, water) : FacePosition{};
        Index& group = group_of[2 * static_cast<std::size_t>(position.facing) + (position.under_water ? 1 : 0)];
        if (group == kNoIndex) {
          Verdict verdict = judge(matching, node, primitive, stated, position);
          group = first_group;
          while (group < result.groups.size() && result.groups[group].verdict != verdict) ++group;
          if (group == result.groups.size()) result.groups.push_back({n, p, std::move(verdict)});
        }
        result.groups[group].faces.push_back(f);
      }
    }
  }
  return result;
}

}  // namespace

double slope_limit_of(const Scene& scene, std::optional<double> given) {
  constexpr double kUsual = 50;
  return given.value_or(std::clamp(scene.slope_limit.value_or(kUsual), 0.0, 90.0));
}

Classification classify(const Scene& scene, const RuleSet& rules) {
  Classification dry = classify_faces(scene, rules, HeightMap({}));
  if (std::ranges::none_of(rules.rules, [](const Rule& rule) { return rule.match.under_water.has_value(); }))
    return dry;
  // What lies under water can be told only once the water is known.
  const WorldFaces world(scene);
  std::vector<Triangle> sheets;
  for (const FaceGroup& group : dry.groups) {
    if (!group.verdict.is_water_sheet()) continue;
    for (const Triangle& triangle : world.triangles(group)) sheets.push_back(triangle);
  }
  if (sheets.empty()) return dry;
  return classify_faces(scene, rules, HeightMap(std::move(sheets)));
}

ClassifiedScene classified(Scene scene, const RuleSet& rules) {
  ClassifiedScene result{std::move(scene)};
  result.classification = classify(result.scene, rules);
  add_markers_from_roles(result);
  add_course_from_roles(result);
  settle_start_grid(result);
  return result;
}

std::vector<std::string> missing_textures(const ClassifiedScene& classified) {
  std::set<std::string> names;
  for (const FaceGroup& group : classified.classification.groups) {
    const Material& material = material_of(classified.scene, group);
    if (group.verdict.drawn && material.texture_missing) names.insert(material.texture);
  }
  return {names.begin(), names.end()};
}

}  // namespace paddock
