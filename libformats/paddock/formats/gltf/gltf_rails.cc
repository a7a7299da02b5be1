// A rail's points come from the first of these that it has: the `extras` of an export, the empties that hang from it, a
// mesh of lines, or the top of its faces. One that has no mesh takes those below it.
#include "paddock/formats/gltf/gltf_rails.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "paddock/passes/rails.h"
#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

/// By these, "point 9" comes before "point 10", and the copy "point 9.001" lies between them.
std::vector<double> numbers_in(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(name, ' ')) {
    if (const std::optional<double> number = parse_number(word)) numbers.push_back(*number);
  }
  return numbers;
}

Rail rail_through(std::span<const Object* const> empties) {
  std::multimap<std::vector<double>, vec3> in_order;
  for (const Object* empty : empties) in_order.emplace(numbers_in(empty->name.base), pose_of(*empty).position);
  Rail rail;
  for (const auto& [numbers, point] : in_order) rail.points.push_back(point);
  return rail;
}

Rail rail_in_extras(Value line, const dmat4& world) {
  Rail rail{.closed = flag_of(member(line, "closed"))};
  for (const Value point : items(member(line, "points")))
    rail.points.push_back(transform_point(world, vector_of(point)));
  return rail;
}

void add_edges(GltfFile& file, Value part, const dmat4& world, std::vector<Edge>& edges) {
  file.count_elements(kElementsPerPrimitive);
  const int mode = integer_of(member(part, "mode")).value_or(TINYGLTF_MODE_TRIANGLES);
  const Value positions = member(member(part, "attributes"), "POSITION"), indices = member(part, "indices");
  if (mode < TINYGLTF_MODE_LINE || mode > TINYGLTF_MODE_LINE_STRIP || positions.is_null()) return;

  const std::vector<vec4> points = file.vectors(positions);
  std::vector<Index> order = indices.is_null() ? std::vector<Index>(points.size()) : file.indices(indices);
  if (indices.is_null()) std::iota(order.begin(), order.end(), 0);
  if (mode == TINYGLTF_MODE_LINE_LOOP && !order.empty()) order.push_back(order.front());
  const auto point = [&](Index index) {
    const vec3 place = transform_point(world, file.at(points, index, "vertex"));
    if (!is_finite(place)) file.fail("a rail has a point that is not finite");
    return place;
  };
  for (std::size_t i = 1; i < order.size(); i += mode == TINYGLTF_MODE_LINE ? 2 : 1)
    edges.push_back({point(order[i - 1]), point(order[i])});
}

std::vector<Rail> rails_of_meshes(std::span<const Object* const> shapes, GltfFile& file, Surfaces& surfaces) {
  std::vector<Triangle> faces;
  std::vector<Edge> edges;
  for (const Object* shape : shapes) {
    if (shape->has_triangles) {
      std::ranges::copy(surfaces.triangles_of(shape->mesh, shape->world), std::back_inserter(faces));
    } else {
      for (const Value part : items(member(file.at("meshes", shape->mesh, "mesh").take_whole(), "primitives")))
        add_edges(file, part, shape->world, edges);
    }
  }
  // The game, and so the length of a metre, is not known yet. glTF's own unit is the metre.
  return edges.empty() ? rails_on_top_of(faces) : rails_along(edges);
}

std::string name_of_rail(const Object& object) {
  const Value stored = member(object.extras, extra::kSourceName);
  const bool is_as_exported =
      !flag_of(member(object.extras, extra::kEditable)) || plain_name(text_of(stored)) == plain_name(object.name.base);
  return stored.is_string() && is_as_exported ? text_of(stored) : object.name.base;
}

}  // namespace

std::vector<Rail> read_rails(std::span<const Object> objects, GltfFile& file, Surfaces& surfaces, Warnings& warnings) {
  std::map<Index, std::vector<const Object*>> empties, shapes;
  std::set<Index> holds_rails;
  for (Index i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    if (object.purpose == Purpose::rail_point) empties[object.parent].push_back(&object);
    if (has_rail_tag(object)) holds_rails.insert(object.parent);
    const Index rail = has_rail_tag(object) ? i : object.rail;
    if (rail != kNoIndex && object.mesh >= 0) shapes[rail].push_back(&object);
  }

  std::vector<Rail> rails;
  for (Index i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    if (!has_rail_tag(object)) continue;
    const Value line = member(object.extras, extra::kRailLine);
    std::vector<Rail> own = line.is_object()        ? std::vector{rail_in_extras(line, object.world)}
                            : empties[i].size() > 1 ? std::vector{rail_through(empties[i])}
                                                    : rails_of_meshes(shapes[i], file, surfaces);
    std::erase_if(own, [](const Rail& rail) { return rail.points.size() < 2; });
    if (own.empty() && !holds_rails.contains(i)) {
      warnings.add(
          "these rails are left out, as they have no line, no two empties and no lip; Blender writes a line only with "
          "Loose Edges",
          object.name.base);
    }
    for (Rail& rail : own) {
      rail.name = name_of_rail(object);
      if (own.size() == 1 && same_ignoring_case(attribute_or_empty(object.name.tags, kRailTag), kClosedRail))
        rail.closed = true;
      file.count_text(rail.name);
      file.count_elements(rail.points.size());
      rails.push_back(std::move(rail));
    }
  }
  return rails;
}

}  // namespace paddock::gltf
