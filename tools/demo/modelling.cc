#include "demo/modelling.h"

#include "paddock/scene/transform.h"

namespace paddock::demo {

float sunlight(vec3 normal) {
  const vec3 sun = glm::normalize(vec3(-0.45F, 0.8F, 0.4F));
  return std::min(1.0F, 0.56F + 0.5F * std::max(0.0F, glm::dot(normal, sun)) + 0.06F * normal.y);
}

Rgba lit(Rgba colour, vec3 normal) {
  for (int c = 0; c < 3; ++c) colour[c] = static_cast<std::uint8_t>(static_cast<float>(colour[c]) * sunlight(normal));
  return colour;
}

void add_shape(Primitive& whole, const Primitive& part, const Transform& transform, Rgba colour) {
  const dmat4 matrix = to_matrix(transform);
  const auto first = static_cast<Index>(whole.positions.size());
  for (std::size_t i = 0; i < part.positions.size(); ++i) {
    whole.positions.push_back(transform_point(matrix, part.positions[i]));
    whole.normals.push_back(glm::normalize(transform.rotation * (part.normals[i] / transform.scale)));
    whole.uvs.push_back(part.uvs[i]);
    whole.colors.push_back(lit(colour, whole.normals.back()));
  }
  for (const Face& face : part.faces) whole.faces.push_back({first + face[0], first + face[1], first + face[2]});
}

void add_quad(Primitive& whole, const std::array<vec3, 4>& corners, vec2 uv_low, vec2 uv_high) {
  const vec3 normal = normalize_or(area_normal({corners[0], corners[1], corners[2]}), kUp);
  const Primitive quad{.positions = {corners.begin(), corners.end()},
                       .normals = std::vector(4, normal),
                       .uvs = {{uv_low.x, uv_high.y}, uv_high, {uv_high.x, uv_low.y}, uv_low},
                       .faces = {{0, 1, 2}, {0, 2, 3}}};
  add_shape(whole, quad, {});
}

one_s::Node& Model::add_node(one_s::Node& parent, const std::string& name, one_s::Class type) {
  auto& node = document_.add_object<one_s::Node>(type);
  node.name = name;
  parent.children.push_back(&node);
  return node;
}

one_s::TexProperty& Model::add_texture(one_s::Node& node, const std::string& texture) {
  auto& property = document_.add_object<one_s::TexProperty>(one_s::Class::TexProperty);
  property.operation = one_s::kModulateOperation;
  property.name = &document_.add(texture);
  node.properties.texture = &property;
  return property;
}

one_s::Node& Model::add_mesh(one_s::Node& parent, const std::string& name, const Primitive& shape,
                             const std::string& texture) {
  auto& data = document_.add(one_s::VertexData{.colors = shape.colors});
  for (const vec3 position : shape.positions) data.positions.push_back(to_z_up(position));
  for (const Face& face : shape.faces) data.indices.insert(data.indices.end(), face.begin(), face.end());
  one_s::Node& node = add_node(parent, name, one_s::Class::ReTriList);
  node.vertices = &data;
  if (!texture.empty()) {
    data.uvs = shape.uvs;
    add_texture(node, texture);
  }
  return node;
}

one_s::Node& Model::add_solid(const std::string& name, const Primitive& shape, const std::string& texture,
                              const Attributes& road) {
  one_s::Node& node = add_mesh(root_, name, shape, texture);
  add_texture(node, texture).xml = &document_.add(XmlElement{"property", "", {}, {{"road", "", road}}});
  return node;
}

void Model::draw_both_sides(one_s::Node& node) {
  node.properties.back_face =
      &document_.add(one_s::BackFaceProperty{{one_s::Class::BackFaceProperty}, one_s::kDrawBoth});
}

void Model::cut_out(one_s::Node& node) {
  auto& alpha = document_.add_object<one_s::AlphaProperty>(one_s::Class::AlphaProperty);
  alpha.test = true;
  alpha.comparison = 5;
  alpha.reference = 127;
  node.properties.alpha = &alpha;
}

void Model::spin(one_s::Node& node, int axis, std::uint32_t milliseconds) {
  auto& angles = document_.add(one_s::KeyList{one_s::KeyKind::rotation, one_s::kEulerAngles, {}, {{}, {}, {}}});
  angles.axes.at(axis).keys = {{0, vec4(0)}, {milliseconds, vec4(glm::two_pi<float>())}};
  auto& motion = document_.add_object<one_s::Controller>(one_s::Class::PRSTontroller);
  motion.stop = milliseconds;
  motion.rotation = &angles;
  node.motion = &motion;
}

void Model::scroll(one_s::Node& node, std::uint32_t milliseconds) {
  one_s::TexProperty& texture = document_.add(*node.properties.texture);
  for (std::size_t i = 0; i < texture.uv_motions.size(); ++i) {
    auto& keys = document_.add(one_s::KeyList{.keys = {{0, vec4(i == 2 || i == 3 ? 1 : 0)}}});
    if (i == 0) keys.keys.push_back({milliseconds, vec4(1)});
    auto& motion = document_.add_object<one_s::Controller>(one_s::Class::FloatTontroller);
    motion.stop = milliseconds;
    motion.keys = &keys;
    texture.uv_motions[i] = &motion;
  }
  node.properties.texture = &texture;
}

void Model::blend(one_s::Node& node) {
  node.properties.alpha = &document_.add(one_s::AlphaProperty{{one_s::Class::AlphaProperty}, true, 5, 6});
}

}  // namespace paddock::demo
