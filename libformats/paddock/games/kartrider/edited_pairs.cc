#include "paddock/games/kartrider/edited_pairs.h"

#include <algorithm>
#include <set>

#include "paddock/io/hash.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

struct ComparedFace {
  std::array<float, 9> corners;
  std::array<float, 6> uvs;
  const Look* look;
};

/// A shape in a form that does not depend on the order of its vertices and faces.
struct ComparedShape {
  Shape shape;
  std::string name;
  std::vector<ComparedFace> faces;
  std::uint64_t hash = 0;  ///< Of the corners alone.
  Bounds bounds;
  bool is_paired = false;
};

/// An editor saves a morph's weights as they stand, and that is no edit.
const std::vector<vec3>& unbent_positions(const Primitive& primitive) {
  return primitive.bind_positions.empty() ? primitive.positions : primitive.bind_positions;
}

ComparedFace compared_face(const Primitive& primitive, Face face, const Look& look) {
  const auto place_of = [&](Index corner) {
    const vec3 point = unbent_positions(primitive)[corner];
    return std::array{point.x, point.y, point.z};
  };
  std::rotate(face.begin(), std::ranges::min_element(face, {}, place_of), face.end());
  ComparedFace compared{.look = &look};
  for (int corner = 0; corner < 3; ++corner) {
    // Adding 0 takes the sign off a zero.
    for (int axis = 0; axis < 3; ++axis)
      compared.corners[3 * corner + axis] = unbent_positions(primitive)[face[corner]][axis] + 0;
    for (int axis = 0; axis < 2 && !primitive.uvs.empty() && !look.texture.empty(); ++axis)
      compared.uvs[2 * corner + axis] = primitive.uvs[face[corner]][axis];
  }
  return compared;
}

std::vector<ComparedShape> compared_shapes(const ClassifiedScene& classified,
                                           const std::function<const Look&(const FaceGroup&)>& look_of) {
  const Scene& scene = classified.scene;
  const std::vector<dmat4> world = world_matrices(scene);
  std::vector<ComparedShape> shapes;
  for (const FaceGroup& group : classified.classification.groups) {
    if (shapes.empty() || shapes.back().shape.node != group.node)
      shapes.push_back({{group.node, world[group.node]}, plain_name(scene.nodes[group.node].name)});
    ComparedShape& compared = shapes.back();
    compared.shape.groups.push_back(&group);
    const Primitive& primitive = primitive_of(scene, group);
    const Look& look = look_of(group);
    for (const Index index : group.faces) {
      const Face& face = primitive.faces[index];
      const Triangle corners{unbent_positions(primitive)[face[0]], unbent_positions(primitive)[face[1]],
                             unbent_positions(primitive)[face[2]]};
      for (const vec3 corner : corners) compared.bounds.add(corner);
      if (area(corners) > 0) compared.faces.push_back(compared_face(primitive, face, look));
    }
  }
  for (ComparedShape& compared : shapes) {
    std::vector<ComparedFace>& faces = compared.faces;
    std::ranges::sort(faces, {}, [](const ComparedFace& face) { return std::tie(face.corners, face.uvs); });
    // Blender keeps one of the faces that use the same three vertices, whichever way they turn.
    std::set<std::set<std::array<float, 3>>> places;
    std::erase_if(faces, [&](const ComparedFace& face) {
      const auto corners = std::bit_cast<std::array<std::array<float, 3>, 3>>(face.corners);
      return !places.emplace(corners.begin(), corners.end()).second;
    });
    for (const auto& place : places) {
      for (const auto& corner : place) compared.hash = fast_hash(raw_bytes(corner), compared.hash);
    }
  }
  return shapes;
}

bool faces_alike(const ComparedShape& a, const ComparedShape& b) {
  const auto is_near = [](float x, float y) { return std::abs(x - y) <= 1e-5F * (1 + std::abs(x)); };
  return std::ranges::equal(a.faces, b.faces, [&](const ComparedFace& x, const ComparedFace& y) {
    return x.corners == y.corners && *x.look == *y.look && std::ranges::equal(x.uvs, y.uvs, is_near);
  });
}

}  // namespace

bool place_alike(const dmat4& a, const dmat4& b, const Bounds& bounds) {
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = glm::mix(bounds.min, bounds.max, vec3(corner & 1, corner >> 1 & 1, corner >> 2));
    const vec3 there = transform_point(a, point);
    if (!(glm::distance(there, transform_point(b, point)) <=
          1e-3F + 1e-5F * (glm::length(there) + glm::length(vec3(a[3])))))
      return false;
  }
  return true;
}

std::string plain_name(const std::string& name) {
  constexpr std::size_t kComparedBytes = 32;
  const std::string plain = neutral_name(std::string(without_copy_number(name)));
  // An export numbers the nodes that have no name.
  return plain.starts_with("node") && parse_number(plain.substr(4)) ? "" : plain.substr(0, kComparedBytes);
}

Pairing pair_shapes(const ClassifiedScene& original, const ClassifiedScene& edited, const Looks& looks) {
  std::set<Look> all_looks;
  std::vector<ComparedShape> before = compared_shapes(original, [&](const FaceGroup& group) -> const Look& {
    return *all_looks.insert(looks.of_original(group)).first;
  });
  std::vector<ComparedShape> after = compared_shapes(
      edited, [&](const FaceGroup& group) -> const Look& { return *all_looks.insert(looks.of_edited(group)).first; });
  Pairing pairing;
  using Key = std::pair<std::uint64_t, std::string>;
  const auto pair_by = [&](bool by_faces, bool by_name, bool by_place) {
    const auto key_of = [&](const ComparedShape& shape) {
      return Key(by_faces ? shape.hash : 0, by_name ? shape.name : "");
    };
    std::multimap<Key, ComparedShape*> free;
    for (ComparedShape& shape : after) {
      if (!shape.is_paired) free.emplace(key_of(shape), &shape);
    }
    for (ComparedShape& shape : before) {
      auto [next, end] = free.equal_range(key_of(shape));
      while (next != end && by_place && !place_alike(shape.shape.world, next->second->shape.world, shape.bounds))
        ++next;
      if (shape.is_paired || next == end) continue;
      shape.is_paired = next->second->is_paired = true;
      pairing.successors[shape.shape.node] = {next->second->shape, faces_alike(shape, *next->second)};
      free.erase(next);
    }
  };
  pair_by(true, true, true);
  pair_by(true, false, true);
  pair_by(true, true, false);
  pair_by(false, true, true);
  pair_by(false, true, false);
  for (const ComparedShape& shape : before) {
    // Blender drops a mesh that has no area, which is no edit.
    if (!shape.is_paired && shape.faces.empty()) pairing.successors[shape.shape.node] = {shape.shape, true};
  }
  for (ComparedShape& shape : after) {
    if (!shape.is_paired) pairing.added.push_back(std::move(shape.shape));
  }
  return pairing;
}

}  // namespace paddock::kartrider
