#pragma once

#include <map>
#include <string>
#include <vector>

#include "paddock/images/image_store.h"
#include "paddock/import/format.h"
#include "paddock/import/game.h"
#include "paddock/import/input.h"
#include "paddock/scene/verdict.h"

namespace paddock {

/// A file that a scene asked for besides its own.
struct Companion : Found {
  std::string kind;
  std::string name;
};

struct ImportedScene {
  Scene scene;
  std::optional<Classification> classification;  ///< Where the file holds one.
  std::vector<Companion> companions;
  std::vector<Error>
      failures;              ///< Companions, or parts of its own file, that were damaged. The scene does without them.
  std::vector<Error> flaws;  ///< Damage to pictures that are shown all the same.
  bool is_final = false;     ///< The user's rules have made its classification already.
};

/// What a format's `import` works with: the file, the Scene to fill, and the way to everything else.
class Importer {
 public:
  Importer(const SceneRef& ref, const ReadOptions& options, ImageStore& images);

  const File& file() const { return *ref_.file; }
  const std::string& part() const { return ref_.part; }
  const ReadOptions& options() const { return options_; }
  Scene& scene() { return result_.scene; }
  Warnings& warnings() { return result_.scene.warnings; }

  void set_classification(Classification classification) { result_.classification = std::move(classification); }

  /// Asks the format's Locator, and records the answer.
  const File* find(const std::string& kind, const std::string& name = {});
  /// For damage that has cost the scene a part of itself.
  void report_loss(Error error) { result_.failures.push_back(std::move(error)); }
  /// Runs `action` on a companion. If that is damaged, the failure is recorded and the import goes on.
  void read_companion(const std::function<void()>& action);

  /// A job that reads `file` as it is.
  static ImageJob image_job(const File& file);
  /// Gives a material its image when the import ends; with no job, or a damaged image, the placeholder. If
  /// `alpha_from_image`, an opaque material takes the alpha mode that the pixels call for.
  void set_texture(Index material, std::optional<ImageJob> job, bool alpha_from_image = false);
  /// For an image that is called like the placeholder. It counts as one unless its pixels have been changed.
  void set_likely_placeholder(Index material, ImageJob job);
  /// As set_texture(), for one of the maps of a material that has PbrParameters. A map that cannot be read is left out.
  void set_map(Index material, MapKind kind, ImageJob job) {
    textures_.push_back({material, append(jobs_, std::move(job)), false, kind});
  }
  /// Adds a picture that an animation may show in place of the material's own, and returns its number, from 1.
  Index add_frame(Index material, std::optional<ImageJob> job);
  void set_minimap_image(ImageJob job) { minimap_job_ = std::move(job); }

  /// Loads the images and gives up the result. find() goes on working.
  ImportedScene finish();

 private:
  struct Texture {
    Index material = 0;
    Index job = kNoIndex;
    bool alpha_from_image = false;
    std::optional<MapKind> map;
    Index frame = 0;
    bool may_be_placeholder = false;
  };

  const SceneRef& ref_;
  const ReadOptions& options_;
  ImageStore& images_;
  Locator locator_;
  std::map<std::pair<std::string, std::string>, const File*> found_;
  std::vector<Texture> textures_;
  std::vector<ImageJob> jobs_;
  std::optional<ImageJob> minimap_job_;
  ImportedScene result_;
};

/// Reads a scene, scales it by `scale` or else by its format's default, and validates it. Throws Error.
ImportedScene import_scene(const SceneRef& ref, const FileTree& tree, ImageStore& images,
                           std::optional<float> scale = {});

/// By the classification that its file holds, or else by the built-in rules that suit it.
ClassifiedScene classified_by_default(ImportedScene imported);

}  // namespace paddock
