#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "classify/rules.h"
#include "cli/options.h"
#include "import/discover.h"
#include "import/importer.h"

namespace paddock {

struct LoadedScene : ClassifiedScene {
  std::vector<Companion> companions;
  std::vector<std::string> warnings;
  bool is_whole = true;  ///< False if a companion was damaged.
};

/// One run of a command: its inputs, its rules, and what has failed. Failures are logged once each, as they come.
class Session {
 public:
  /// Throws Error if the rules or `--textures` cannot be used. An input that cannot be opened is a failure.
  Session(const Options& options, ImageNeed images);

  const Options& options() const { return options_; }
  FileTree& tree() { return tree_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  /// The files given as inputs.
  std::vector<fs::path> input_paths() const;
  /// Changes whenever an option or rule that shapes a scene does.
  std::uint64_t settings_hash() const;

  /// Those chosen by `--only`.
  std::vector<SceneRef> find_scenes();
  /// As above, but having none is a failure.
  std::vector<SceneRef> require_scenes();
  /// Imports and classifies, and logs the warnings. Throws Error. Any thread may call it.
  LoadedScene load(const SceneRef& ref);

  /// Calls `work` for each index, on `--jobs` threads, with progress. An item that throws is a failure, and the others
  /// go on. After Ctrl-C no more are begun.
  void run(const std::string& activity, std::size_t count, const std::function<std::string(std::size_t)>& name_of,
           const std::function<void(std::size_t)>& work);
  void for_each(const std::string& activity, std::span<const SceneRef> scenes,
                const std::function<void(std::size_t)>& work);

  void fail(const std::string& message);
  /// Sorted. Includes what the file tree could not open.
  std::vector<std::string> failures();
  /// The exit status of a run that got `done` items done.
  ExitStatus status(std::size_t done);

 private:
  void read_rules();
  ClassifiedScene apply_rules(ImportedScene imported) const;
  void apply_route(Scene& scene) const;
  void open_inputs();
  void log_tree_problems();
  void log_closing_warnings();

  const Options& options_;
  FileTree tree_;
  ImageStore images_;
  std::vector<Input> inputs_;
  std::optional<RuleSet> user_rules_;
  std::string rules_text_;
  std::vector<vec3> route_;
  std::mutex mutex_;
  std::set<std::string> failures_;
  std::set<std::string> rules_that_decided_;
  std::size_t scenes_found_ = 0;
  std::size_t scenes_loaded_ = 0;
};

}  // namespace paddock
