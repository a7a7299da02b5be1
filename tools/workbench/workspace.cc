#include "workbench/workspace.h"

#include "demo/demo_game.h"
#include "paddock/classify/rules.h"
#include "system/process.h"

namespace paddock::workbench {
namespace {

constexpr const char* kPageScript = "workbench.js";

/// As people paste it: Windows copies a path with quotes around it.
fs::path whole_path(std::string_view typed) {
  typed = trim(typed);
  if (typed.size() > 1 && typed.starts_with('"') && typed.ends_with('"')) typed = typed.substr(1, typed.size() - 2);
  if (typed.empty()) throw Error("no folder is given");
  const fs::path path = typed == "~" || typed.starts_with("~/")
                            ? home_folder() / to_path(fmt::format(".{}", typed.substr(1)))
                            : to_path(typed);
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

std::string text_of_rules(const Json& rules) { return json_text({{"version", 1}, {"rules", rules}}); }

/// A KartRider folder is called Data, which says little.
std::string name_of_game(const std::string& game) {
  const fs::path path = to_path(game);
  const bool says_little = same_ignoring_case(path_text(path.filename()), "data") || path.filename() == "game";
  return path_text(says_little ? path.parent_path().filename() : path.stem());
}

}  // namespace

std::string whole_path_of(std::string_view typed) { return path_text(whole_path(typed)); }

const Project& Workspace::project() const {
  if (project_.game.empty()) throw Error("no game is open");
  return project_;
}

void Workspace::open(const std::string& path) {
  const std::string game = whole_path_of(path);
  const GamePtr opened = std::make_shared<OpenGame>(input_for({game}, {}), kPageScript);
  const std::lock_guard lock(mutex_);
  project_ = settings_.project_of(game);
  original_ = opened;
  game_ = nullptr;
  // A game can be looked at even where nothing can be remembered.
  Problems().attempt([&] { settings_.remember(project_); });
}

void Workspace::open_demo() { open(path_text(demo::write_game(data_ / "demo"))); }

void Workspace::change(const Project& project) {
  settings_.remember(project);
  project_ = project;
}

void Workspace::choose_mod(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  Project changed = settings_.project_of(project().game);
  changed.mod = whole_path_of(folder);
  const ModFolder mod(to_path(changed.mod), to_path(changed.game));
  make_folders(to_path(changed.mod));
  mod.contents();
  change(changed);
}

void Workspace::add_rule(const Json& rule) {
  const std::lock_guard lock(mutex_);
  Project changed = settings_.project_of(project().game);
  changed.rules.insert(changed.rules.begin(), rule);
  parse_rules(text_of_rules(changed.rules), "the rule");
  change(changed);
}

void Workspace::remove_latest_rule() {
  const std::lock_guard lock(mutex_);
  Project changed = settings_.project_of(project().game);
  if (!changed.rules.empty()) changed.rules.erase(0);
  change(changed);
}

void Workspace::set_language(const std::string& code) {
  const std::lock_guard lock(mutex_);
  settings_.set_language(code);
}

std::string Workspace::rules_text() {
  const std::lock_guard lock(mutex_);
  return text_of_rules(project().rules);
}

ModFolder Workspace::mod() {
  const std::lock_guard lock(mutex_);
  if (project().mod.empty()) throw Error("choose a folder for the mod first");
  return {to_path(project_.mod), to_path(project_.game)};
}

ModFolder::Contents Workspace::mod_contents() const {
  if (project_.mod.empty()) return {};
  return ModFolder(to_path(project_.mod), to_path(project_.game)).contents();
}

std::string Workspace::revision(const ModFolder::Contents& contents) const {
  const std::string mod = contents.stamp == 0 ? "" : project_.mod;
  return hex_of(fast_hash(text_bytes(json_line({project_.game, mod, project_.rules})), contents.stamp));
}

InputOptions Workspace::input_for(const Project& project, const ModFolder::Contents& contents) const {
  InputOptions input{.paths = {project.game}, .read = {.scope = Scope::all}};
  for (const std::string& file : contents.shared) input.mods.push_back(path_text(to_path(project.mod) / to_path(file)));
  if (!contents.shared.empty() || !contents.files.empty()) input.mods.push_back(project.mod);
  if (project.rules.empty()) return input;
  // The pipeline takes rules as a file. One for each text never changes under a job that is starting.
  const std::string text = text_of_rules(project.rules);
  const fs::path file = data_ / "rules" / hex_of(fast_hash(text_bytes(text))) / "rules.json";
  make_folders(file.parent_path());
  if (!fs::exists(file)) write_whole_file(file, text_bytes(text));
  input.rules = path_text(file);
  return input;
}

InputOptions Workspace::input() {
  const std::lock_guard lock(mutex_);
  return input_for(project(), mod_contents());
}

GamePtr Workspace::original() {
  const std::lock_guard lock(mutex_);
  project();
  return original_;
}

GamePtr Workspace::game() {
  const std::lock_guard lock(mutex_);
  project();
  std::string wanted;
  try {
    const ModFolder::Contents contents = mod_contents();
    wanted = revision(contents);
    if (game_ && game_revision_ == wanted) return game_;
    game_ = original_;
    mod_error_.clear();
    const InputOptions options = input_for(project_, contents);
    if (!options.mods.empty() || !options.rules.empty()) game_ = std::make_shared<OpenGame>(options, kPageScript);
  } catch (const std::exception& error) {
    // The page must stay usable, since that is where the cause can be undone.
    game_ = original_;
    mod_error_ = describe(error);
  }
  game_revision_ = wanted;
  return game_;
}

std::string Workspace::mod_error() {
  const std::lock_guard lock(mutex_);
  game();
  return mod_error_;
}

void Workspace::check_may_write(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (lies_within(to_path(folder), to_path(project().game)))
    throw Error(folder, "the game is never written to; choose a folder outside it");
  if (lies_within(to_path(project_.game), to_path(folder)) && !fs::is_regular_file(to_path(project_.game)))
    throw Error(folder, "it holds the game, which is never written to; choose a new folder");
  if (!project_.mod.empty() && lies_within(to_path(folder), to_path(project_.mod)))
    throw Error(folder, "all in the mod's folder counts as a change; choose a folder outside it");
}

Json Workspace::state() {
  const std::lock_guard lock(mutex_);
  Json recent = Json::array();
  for (const Project& each : settings_.recent())
    recent.push_back({{"path", each.game}, {"name", name_of_game(each.game)}});
  ModFolder::Contents contents;
  if (!Problems().attempt([&] { contents = mod_contents(); })) contents.stamp = 1;
  const std::string name = name_of_game(project_.game);
  return {{"game", project_.game},
          {"name", name},
          {"mod", project_.mod},
          {"mod_files", contents.files.size() + contents.shared.size()},
          {"rules", project_.rules.size()},
          {"revision", revision(contents)},
          {"recent", recent},
          {"home", path_text(home_folder())},
          {"suggestion", path_text(home_folder() / "Paddock" / to_path(safe_name(name)))}};
}

}  // namespace paddock::workbench
