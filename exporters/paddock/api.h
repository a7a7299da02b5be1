// Paddock as a C++20 library: reads a game's files, says what every face is, and writes glTF and packs.
// Link the CMake target paddock::library. See docs/library.md.
//
// Paths and names are in UTF-8. Space is right-handed with +Y up. Nothing is printed. Later versions may add
// enumerators, and members at the ends of structs.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "paddock/error.h"
#include "paddock/model.h"

namespace paddock::api {

/// As the flags of the same names. The defaults are those of the program.
struct InputOptions {
  std::string rules;                  ///< The name of a built-in rule set, or a rules file.
  std::vector<std::string> textures;  ///< Folders or archives in which to look for textures first.
  std::string encoding;               ///< The code page of names that are not Unicode, such as "CP949".
  std::optional<float> scale;
  bool nested = false;            ///< Lists the entries of archives inside archives, in place of those archives.
  bool all = false;               ///< In a whole game, also finds its characters, pets, items and effects.
  std::vector<std::string> mods;  ///< Folders of changes or `.pdkmod` files to lay over it.
  bool rails = false;             ///< Finds what can be ground along.
};

struct Entry {
  std::string path;  ///< With `/` between its parts, as the game has it. It may be unsafe as a path on a disk.
  std::uint64_t size = 0;
};

enum class Kind : std::uint8_t { model, track, sky, vehicle, character, ragdoll };

/// The faces that share a material, class, collision tag, role and whether they are drawn.
struct CensusRow {
  std::string material;
  std::string material_class;
  Collision collision = Collision::none;
  std::string role;  ///< "none", "gate", "trigger", "marker" or "template".
  bool drawn = false;
  std::size_t faces = 0;
  double area = 0;
  std::string rule;    ///< The rules that decided, if any did.
  bool guess = false;  ///< They went by a name, and not by a fact in the file.
};

struct Census {
  std::size_t faces = 0;
  std::size_t drawn_faces = 0;
  std::size_t collision_faces = 0;  ///< Solid faces that have an area.
  std::vector<CensusRow> rows;
};

/// The solid faces that share a collision tag, class and surface.
struct CollisionMesh {
  using Point = std::array<float, 3>;
  Collision collision = Collision::ground;
  std::string material_class;
  std::string surface;  ///< The game's own word, where it gave one.
  /// In world space, and counter-clockwise when seen from the front.
  std::vector<std::array<Point, 3>> triangles;
};

/// A scene in which every face has been classified. Copies share it, and it does not need its Input.
class PADDOCK_API Scene {
 public:
  const std::string& id() const;
  /// The game's own name for it; empty if the game has none.
  const std::string& title() const;
  Kind kind() const;
  /// What had to be repaired or left out, a line for each kind of trouble.
  const std::vector<std::string>& warnings() const;
  Census census() const;
  std::vector<CollisionMesh> collision() const;

  // These live as long as any copy of the Scene.
  const std::vector<Node>& nodes() const;
  const std::vector<Mesh>& meshes() const;
  const std::vector<Material>& materials() const;
  /// Empty unless it has been loaded with its images.
  const std::vector<Image>& images() const;
  const std::vector<Animation>& animations() const;
  const std::vector<Marker>& markers() const;
  const std::vector<Rail>& rails() const;
  const std::optional<Course>& course() const;
  const std::optional<Kart>& kart() const;

 private:
  friend class Input;
  struct Data;
  explicit Scene(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

struct LoadOptions {
  bool images = false;  ///< Decodes the textures, which takes most of the time.
};

enum class CollisionForm : std::uint8_t { omi, visible, godot, none, editable };

/// As the flags of `paddock export`.
struct GltfOptions {
  std::vector<std::string> only;  ///< Ids, or globs for them. Empty for every scene.
  CollisionForm collision = CollisionForm::omi;
  bool separate_files = false;  ///< A .gltf with its buffer and images beside it, in place of a .glb.
  bool force = false;
};

/// As the flags of `paddock pack`.
struct PackOptions {
  std::vector<std::string> only;
  bool compress = false;
  bool collision_only = false;
  std::uint32_t max_texture = 0;  ///< 0 for no limit.
  bool force = false;
};

/// As the flags of `paddock repack`.
struct RepackOptions {
  bool allow_losses = false;
  bool force = false;
};

struct Written {
  std::vector<std::string> files;  ///< The pack, each scene's glTF file, or each repacked archive.
  std::vector<Error> failures;     ///< What was left out. One bad scene does not stop the others.
  std::vector<std::string> warnings;
  std::vector<Error> losses;  ///< Of a repack: the edits that cannot be written. Unless allowed, they are failures too.
};

enum class Change : std::uint8_t { added, removed, changed };

/// One way in which a scene, a picture or an XML file differs.
struct Difference {
  Change change = Change::changed;
  std::string kind;  ///< Such as "object", "material", "picture" or "gate".
  std::string name, property;
  std::string before, after;  ///< `before` is empty where `after` says how it differs.
  std::string text;           ///< All of that, as `paddock diff` prints it.
};

struct DiffItem {
  Change change = Change::changed;
  std::string path;  ///< An entry's path, or a scene's id.
  std::vector<Difference> differences;
};

struct Diff {
  bool same = false;  ///< Nothing differs in meaning, and nothing has failed.
  std::vector<DiffItem> items;
  std::vector<Error> failures;
};

/// A game's folder, an archive, a loose file or a pack, which is only ever read. Copies share it, and any number of
/// threads may use it. The constructor and every method but failures() may throw paddock::Error.
class PADDOCK_API Input {
 public:
  explicit Input(const std::string& path, const InputOptions& options = {});

  /// As `paddock ls` lists them.
  const std::vector<Entry>& entries() const;
  /// The bytes of the entry with this path, verified.
  std::vector<std::uint8_t> read(const std::string& path) const;

  /// Sorted, as `paddock ls --scenes` lists them.
  const std::vector<std::string>& scene_ids() const;
  /// Reads the scene with this id, and classifies it.
  Scene load(const std::string& id) const { return load(id, {}); }
  Scene load(const std::string& id, const LoadOptions& options) const;

  /// Does what `paddock export` does, and so skips the scenes that are up to date in the folder.
  Written write_gltf(const std::string& folder, const GltfOptions& options = {}) const;
  /// Does what `paddock pack` does.
  Written write_pack(const std::string& file, const PackOptions& options = {}) const;
  /// Does what `paddock repack` does. The options `rules`, `textures` and `scale` have no effect on it.
  Written repack(const std::string& changes, const std::string& folder, const RepackOptions& options = {}) const;
  /// How `other` differs from this input, as `paddock diff` says. Nor do those options, or `mods`, have an effect here.
  Diff diff(const std::string& other, const std::vector<std::string>& only = {}) const;

  /// The damage that listing and loading have met and gone on without, such as one bad archive in a folder.
  std::vector<Error> failures() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace paddock::api
