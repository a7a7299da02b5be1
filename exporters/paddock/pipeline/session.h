#pragma once

#include <atomic>

#include "paddock/import/discover.h"
#include "paddock/import/importer.h"
#include "paddock/output/sources.h"
#include "paddock/pipeline/batch.h"
#include "paddock/pipeline/user_rules.h"

namespace paddock {

class LaidMods;

struct LoadedScene : ClassifiedScene {
  std::vector<Companion> companions;
  std::vector<std::string> warnings;
  std::vector<Error> damage;  ///< What could not be read of it or of its companions.
  std::vector<Error> flaws;   ///< As in an ImportedScene.
};

/// The reading half of one run: its open inputs, from which it finds and loads scenes.
class Session {
 public:
  /// `output` is never read as part of an input. Throws Error if the rules, the route, a mod or a folder of textures
  /// cannot be used. An input that cannot be opened is only a failure.
  Session(InputOptions options, Observer& observer, std::string output = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const InputOptions& options() const { return options_; }
  const std::string& output() const { return output_; }
  Observer& observer() { return observer_; }
  FileTree& tree() { return tree_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  Sources sources() const;
  /// What is passed over in an input.
  std::vector<fs::path> hidden_paths() const;
  /// Changes whenever an option or rule that shapes a scene does.
  std::uint64_t settings_hash() const;

  /// Those that the options choose.
  std::vector<SceneRef> find_scenes();
  /// As above, but having none is a failure.
  std::vector<SceneRef> require_scenes();
  /// Imports and classifies, and tells the observer the warnings. Throws Error. Any thread may call it.
  LoadedScene load(const SceneRef& ref, ImageStore& images);
  /// As above, without images.
  LoadedScene load(const SceneRef& ref) { return load(ref, no_images_); }

  /// For a scene whose files were all found again, but that did not need loading.
  void count_unchanged_scene() { ++scenes_unchanged_; }

  /// As Batch::run.
  void run(std::string_view activity, std::size_t count, const std::function<std::string(std::size_t)>& name_of,
           const std::function<void(std::size_t)>& work);
  void for_each(std::string_view activity, std::span<const SceneRef> scenes,
                const std::function<void(std::size_t)>& work);

  void warn(std::string_view text) { observer_.on_message(MessageLevel::warning, text); }
  void fail(const Error& error) { batch_.fail(error); }
  /// Sorted. Includes what the file tree could not open.
  std::vector<Error> failures();
  /// Gives the warnings that only the whole run can show, and the result of one that got `done` items done.
  RunResult finish(std::size_t done);

 private:
  void open_inputs();
  void apply_route(ClassifiedScene& classified) const;
  ImportedScene import_one(const SceneRef& ref, ImageStore& images);
  ImportedScene import_merged(const SceneRef& ref, ImageStore& images);
  void restore_from_original(const SceneRef& ref, ImportedScene& edited, ImageStore& images);
  void take_tree_problems();

  InputOptions options_;
  Observer& observer_;
  std::string output_;
  Batch batch_;
  UserRules rules_;
  std::vector<vec3> route_;
  std::unique_ptr<LaidMods> mods_;
  FileTree tree_;
  std::vector<Input> inputs_;
  std::vector<SceneRef> originals_;
  ImageStore no_images_{ImageNeed::none};
  std::size_t scenes_found_ = 0;
  bool has_one_level_ = false;
  std::atomic<std::size_t> scenes_loaded_ = 0;
  std::atomic<std::size_t> scenes_unchanged_ = 0;
};

}  // namespace paddock
