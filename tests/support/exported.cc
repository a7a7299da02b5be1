#include "support/exported.h"

#include "paddock/io/cursor.h"

namespace paddock::test {

Exported::Exported(ByteView glb) {
  Cursor in("glb", glb);
  in.expect("glTF", "a GLB");
  in.skip(8, "version and length");
  const auto chunk = [&] {
    const std::uint32_t size = in.u32("chunk length");
    in.skip(4, "chunk type");
    return in.bytes(size, "chunk");
  };
  json_ = Json::parse(as_text(chunk()));
  if (!in.at_end()) buffer_ = to_bytes(chunk());
}

ByteView Exported::view(int index) const {
  const Json& view = json_.at("bufferViews").at(index);
  return ByteView(buffer_).subspan(view.value("byteOffset", 0U), view.at("byteLength"));
}

std::vector<float> Exported::values(int accessor) const {
  const Json& description = json_.at("accessors").at(accessor);
  Cursor in("accessor", view(description.at("bufferView")));
  const int type = description.at("componentType");
  if (type == 5126) return in.array<float>(in.remaining() / 4, "floats");
  std::vector<float> result;
  while (!in.at_end()) result.push_back(static_cast<float>(type == 5123 ? in.u16("index") : in.u32("index")));
  return result;
}

std::vector<Json> Exported::nodes_with_role(const std::string& role) const {
  std::vector<Json> nodes;
  for (const Json& node : json_.at("nodes")) {
    if (node.at("extras").value("role", "") == role) nodes.push_back(node);
  }
  return nodes;
}

int Exported::mesh_of(const Json& node) const {
  const int shape = node.value("/extensions/OMI_physics_body/collider/shape"_json_pointer, -1);
  if (shape < 0 || node.contains("mesh")) return node.value("mesh", -1);
  return json_.at("extensions").at("OMI_physics_shape").at("shapes").at(shape).value("/trimesh/mesh"_json_pointer, -1);
}

dmat4 Exported::local_matrix(std::size_t node, std::optional<float> seconds) const {
  std::map<std::string, std::vector<float>> parts{
      {"translation", {0, 0, 0}}, {"rotation", {0, 0, 0, 1}}, {"scale", {1, 1, 1}}};
  for (auto& [name, value] : parts) value = json_["nodes"][node].value(name, value);
  for (std::size_t a = 0; seconds && json_.contains("animations") && a < json_["animations"].size(); ++a) {
    const Json& animation = json_["animations"][a];
    for (const Json& channel : animation["channels"]) {
      if (channel["target"]["node"] != node) continue;
      const Json& sampler = animation["samplers"][channel["sampler"].get<int>()];
      const std::vector<float> times = values(sampler["input"]);
      const std::vector<float> keys = values(sampler["output"]);
      std::vector<float>& value = parts[channel["target"]["path"]];
      const std::size_t next =
          std::min<std::size_t>(std::ranges::lower_bound(times, *seconds) - times.begin(), times.size() - 1);
      const std::size_t last = next == 0 ? 0 : next - 1;
      const float blend = next == last ? 0 : saturate((*seconds - times[last]) / (times[next] - times[last]));
      for (std::size_t c = 0; c < value.size(); ++c)
        value[c] = glm::mix(keys[last * value.size() + c], keys[next * value.size() + c], blend);
    }
  }
  const std::vector<float>& r = parts["rotation"];
  dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(r[3], r[0], r[1], r[2])));
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= static_cast<double>(parts["scale"][axis]);
    matrix[3][axis] = parts["translation"][axis];
  }
  return matrix;
}

std::vector<Exported::PlacedFace> Exported::faces(const std::string& role, std::optional<float> seconds) const {
  std::vector<PlacedFace> result;
  const std::function<void(const Json&, const dmat4&)> visit = [&](const Json& indices, const dmat4& parent) {
    for (const std::size_t index : indices) {
      const Json& node = json_["nodes"][index];
      const dmat4 world = parent * local_matrix(index, seconds);
      visit(node.value("children", Json::array()), world);
      if (node["extras"].value("role", "") != role || mesh_of(node) < 0) continue;
      const bool mirrored = glm::determinant(world) < 0;
      for (const Json& primitive : json_["meshes"][mesh_of(node)]["primitives"]) {
        const std::vector<float> points = values(primitive["attributes"]["POSITION"]);
        const std::vector<float> corners = values(primitive["indices"]);
        const auto point = [&](std::size_t i) {
          const float* p = &points.at(3 * static_cast<std::size_t>(corners[i]));
          return vec3(world * glm::dvec4(p[0], p[1], p[2], 1));
        };
        const int material = primitive.value("material", -1);
        for (std::size_t i = 0; i < corners.size(); i += 3) {
          result.push_back({{point(i), point(i + (mirrored ? 2 : 1)), point(i + (mirrored ? 1 : 2))}, material});
        }
      }
    }
  };
  for (const Json& scene : json_["scenes"]) visit(scene["nodes"], dmat4(1));
  return result;
}

std::map<std::string, std::size_t> Exported::collision_counts() const {
  std::map<std::string, std::size_t> counts{{"ground", 0}, {"wall", 0}, {"ceiling", 0}};
  for (const Json& node : nodes_with_role("collision")) {
    const int indices = json_.at("meshes").at(mesh_of(node))["primitives"][0]["indices"];
    counts.at(node["extras"]["collision"]) += json_["accessors"][indices]["count"].get<std::size_t>() / 3;
  }
  return counts;
}

Bytes Exported::image_of(const Json& material) const {
  const int texture = material.at("pbrMetallicRoughness").at("baseColorTexture").at("index");
  return to_bytes(view(json_["images"][json_["textures"][texture]["source"].get<int>()]["bufferView"]));
}

void Exported::expect_sound_physics() const {
  const Json shapes = json_.value("/extensions/OMI_physics_shape/shapes"_json_pointer, Json::array());
  std::vector<int> uses(shapes.size());
  for (const Json& node : json_["nodes"]) {
    const Json body = node.value("/extensions/OMI_physics_body"_json_pointer, Json::object());
    for (const char* use : {"collider", "trigger"}) {
      if (body.contains(use)) ++uses.at(body[use].at("shape"));
    }
  }
  EXPECT_THAT(uses, ::testing::Each(1));
  for (const Json& shape : shapes) {
    const Json& detail = shape.at(shape.at("type").get<std::string>());
    if (detail.contains("size")) {
      EXPECT_TRUE(glm::all(glm::greaterThan(vec3_of(detail["size"]), vec3(0))));
    }
    if (!detail.contains("mesh")) continue;
    const Json& primitives = json_.at("meshes").at(detail["mesh"].get<int>())["primitives"];
    ASSERT_EQ(primitives.size(), 1U);
    EXPECT_EQ(primitives[0].value("mode", 4), 4);
  }
  EXPECT_FALSE(json_.contains("extensionsRequired"));
}

Bounds bounds_of(const std::vector<Exported::PlacedFace>& faces) {
  Bounds bounds;
  for (const Exported::PlacedFace& face : faces) {
    for (const vec3 corner : face.corners) bounds.add(corner);
  }
  return bounds;
}

void expect_valid_gltf(const fs::path& folder) {
  std::vector<std::string> files;
  for (const fs::path& file : files_under(folder, ".gltf")) files.push_back(file);
  for (const fs::path& file : files_under(folder, ".glb")) {
    files.push_back(file);
    Exported(file).expect_sound_physics();
  }
  const Outcome validator = node("validate-gltf.mjs", files);
  EXPECT_EQ(validator.status, 0) << validator.out << validator.err;
}

}  // namespace paddock::test
