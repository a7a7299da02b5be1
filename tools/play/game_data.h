#pragma once

#include "paddock.hpp"
#include "paddock/io/disk.h"
#include "paddock/output/sources.h"
#include "paddock/render/texture.h"
#include "paddock/scene/scene.h"

namespace paddock::play {

/// A scene, and a pack that has it, its sky and its pictures.
struct LoadedScene {
  std::shared_ptr<const void> storage;  ///< What the pack reads.
  pdk::Pack pack;
  pdk::Scene scene;
};

struct ListedScene {
  std::string id;
  SceneKind kind = SceneKind::model;
  bool has_course = false;
  bool is_kart = false;             ///< A vehicle that has a kart's parameters or size.
  std::size_t solid_faces = 0;      ///< Only counted for a track with no course.
  std::optional<VehiclePart> part;  ///< Nothing for a whole vehicle.
  MenuEntry menu;
};

/// What a program plays: a pack, or anything that `paddock pack` takes. A whole game has gigabytes, so only what is
/// asked for is read or packed, by one thread at a time.
class GameData {
 public:
  /// `region`, `mods` and `rules` are as the flags of those names. Throws Error.
  static std::unique_ptr<GameData> open(const std::string& path, const std::string& region = {},
                                        const std::vector<std::string>& mods = {}, const std::string& rules = {});
  virtual ~GameData() = default;

  /// Tracks that have a course come first, and then those with the most solid faces.
  std::vector<ListedScene> of_kind(SceneKind kind) const;
  /// By its id, the last parts of that, or its title. Throws Error, with the nearest ids.
  const ListedScene& find(const std::string& name) const;

  /// What it has read, and will.
  virtual Sources sources() const = 0;
  /// Throws.
  virtual LoadedScene load(const std::string& id) = 0;
  /// As a Scene, with its pictures as files.
  virtual Scene read(const std::string& id) = 0;
  /// As load(), in a pack whose blobs have the sounds and the screen art too, as far as there are any. `more`
  /// are those of another scene, such as a vehicle's engine.
  virtual LoadedScene load_with_sounds(const std::string& id, const std::vector<RoleFiles>& more) = 0;

 protected:
  std::vector<ListedScene> scenes_;
};

/// The blobs whose names match, in the order of those names.
std::vector<std::uint32_t> find_blobs(const pdk::Pack& pack, std::string_view glob);

struct BlobPicture {
  std::string name;
  vec2 size{0};
  raster::Texture texture;
};

/// Those of the blobs that are pictures. A damaged one gives a warning.
std::vector<BlobPicture> load_pictures(const pdk::Pack& pack, std::span<const std::uint32_t> blobs);

}  // namespace paddock::play
