// Writes what a scene draws as scene.obj, scene.mtl and a TGA for each texture, into a new folder.
#include <paddock/api.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>

#include "printable.h"

namespace {

namespace api = paddock::api;
namespace fs = std::filesystem;

std::ofstream create(const fs::path& path) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file.precision(std::numeric_limits<float>::max_digits10);
  return file;
}

void write_tga(const api::Image& image, const fs::path& path) {
  constexpr int kTrueColor = 2, kBitsPerTexel = 32, kTopRowFirstWithAlpha = 0x28;
  const std::array<std::uint32_t, 18> header{0,
                                             0,
                                             kTrueColor,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             0,
                                             image.width,
                                             image.width >> 8,
                                             image.height,
                                             image.height >> 8,
                                             kBitsPerTexel,
                                             kTopRowFirstWithAlpha};
  std::ofstream file = create(path);
  for (const std::uint32_t byte : header) file.put(static_cast<char>(byte));
  for (const auto& [red, green, blue, alpha] : image.texels) file << blue << green << red << alpha;
  file.close();
}

/// Things are numbered, because a game's own names may hold anything, such as a line break or "../".
void write_materials(const api::Scene& scene, const fs::path& folder) {
  for (std::size_t i = 0; i < scene.images().size(); ++i)
    write_tga(scene.images()[i], folder / ("image" + std::to_string(i) + ".tga"));
  std::ofstream file = create(folder / "scene.mtl");
  for (std::size_t i = 0; i < scene.materials().size(); ++i) {
    const api::Material& material = scene.materials()[i];
    const auto& [red, green, blue, opacity] = material.color;
    file << "newmtl material" << i << "\nKs 0 0 0\nKd " << red << ' ' << green << ' ' << blue << '\n';
    const bool has_alpha = material.alpha_mode != api::AlphaMode::opaque;
    if (has_alpha) file << "d " << opacity << '\n';
    if (material.texture.image == api::kNone) continue;
    file << "map_Kd image" << material.texture.image << ".tga\n";
    if (has_alpha) file << "map_d image" << material.texture.image << ".tga\n";
  }
  file.close();
}

bool mirrors(const api::Matrix& m) {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) +
             m[8] * (m[1] * m[6] - m[2] * m[5]) <
         0;
}

void write_vertices(std::ostream& file, const api::Primitive& primitive, const api::Matrix& world) {
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    const auto& [x, y, z] = primitive.positions[i];
    file << 'v';
    for (std::size_t row = 0; row < 3; ++row)
      file << ' ' << world[row] * x + world[4 + row] * y + world[8 + row] * z + world[12 + row];
    // Most programs take three more numbers for the vertex's colour, with which old games paint their scenery.
    for (std::size_t channel = 0; channel < 3; ++channel)
      file << ' ' << (primitive.colors.empty() ? 1 : primitive.colors[i][channel] / 255.0);
    // OBJ counts v from the bottom.
    const api::Vec2 uv = primitive.uvs.empty() ? api::Vec2() : primitive.uvs[i];
    file << "\nvt " << uv[0] << ' ' << 1 - uv[1] << '\n';
  }
}

void write_faces(const api::Scene& scene, const fs::path& folder) {
  std::ofstream file = create(folder / "scene.obj");
  file << "mtllib scene.mtl\n";
  std::size_t first_vertex = 1;
  for (const api::Node& node : scene.nodes()) {
    const std::array corners = mirrors(node.world) ? std::array{0, 2, 1} : std::array{0, 1, 2};
    for (const api::FaceGroup& group : node.groups) {
      if (!group.drawn) continue;
      const api::Primitive& primitive = scene.meshes()[node.mesh].primitives[group.primitive];
      write_vertices(file, primitive, node.world);
      file << "usemtl material" << primitive.material << '\n';
      for (const api::Index face : group.faces) {
        file << 'f';
        for (const int corner : corners) {
          const std::size_t vertex = first_vertex + primitive.faces[face][corner];
          file << ' ' << vertex << '/' << vertex;
        }
        file << '\n';
      }
      first_vertex += primitive.positions.size();
    }
  }
  file.close();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: write-obj INPUT SCENE NEW-FOLDER\n";
    return 2;
  }
  try {
    const api::Input input(argv[1]);
    const api::Scene scene = input.load(argv[2], {.images = true});
    if (!fs::create_directory(argv[3])) throw paddock::Error(argv[3], "it exists already");
    write_materials(scene, argv[3]);
    write_faces(scene, argv[3]);
    for (const paddock::Error& error : input.failures()) std::cerr << "error: " << printable(error.what()) << '\n';
    return input.failures().empty() ? 0 : 3;
  } catch (const std::exception& error) {
    std::cerr << "error: " << printable(error.what()) << '\n';
    return 1;
  }
}
