#include "workbench/tasks.h"

#include "paddock/output/safe_names.h"
#include "paddock/output/whole_file.h"
#include "paddock/pipeline/check.h"
#include "paddock/pipeline/export.h"
#include "paddock/pipeline/extract.h"
#include "paddock/pipeline/make_mod.h"
#include "paddock/pipeline/pack.h"
#include "paddock/pipeline/repack.h"

namespace paddock::workbench {
namespace {

std::string glob_for(const std::string& name) {
  std::string glob;
  for (const char letter : name) {
    if (std::string_view("\\*?[]").find(letter) != std::string_view::npos) glob += '\\';
    glob += letter;
  }
  return glob;
}

Json written(const FolderResult& result) {
  return result.done == 0 ? Json() : Json{{"path", path_text(result.folder)}, {"count", result.done}};
}

/// A name that is taken gets a number, since the user has chosen only the folder.
std::string new_file(const Task& task, std::string_view extension) {
  make_folders(to_path(task.folder));
  const std::string stem = safe_name(task.title.empty() ? "paddock" : task.title);
  fs::path path = to_path(task.folder) / to_path(fmt::format("{}.{}", stem, extension));
  for (int number = 2; fs::exists(path); ++number)
    path.replace_filename(to_path(fmt::format("{} {}.{}", stem, number, extension)));
  return path_text(path);
}

Json findings_of(const CheckResult& result) {
  Json findings = Json::array();
  for (const AuditedScene& scene : result.scenes) {
    for (const Finding& finding : scene.findings) {
      if (finding.severity == Severity::warning) findings.push_back(fmt::format("{}: {}", scene.id, finding.message));
    }
  }
  return {{"count", result.scenes.size()}, {"findings", findings}};
}

}  // namespace

Json run_task(const Task& task, Observer& observer) {
  if (task.kind == "extract" || task.kind == "convert")
    return written(extract_entries(task.input, {task.folder},
                                   {task.kind == "convert", {task.chosen.begin(), task.chosen.end()}}, observer));
  InputOptions input = task.input;
  for (const std::string& id : task.chosen) input.only.push_back(glob_for(id));
  if (task.kind == "export") return written(export_scenes(input, {task.folder}, {}, observer));
  if (task.kind == "edit")
    return written(export_scenes(input, {task.folder}, {.collision = CollisionForm::editable}, observer));
  if (task.kind == "check") return findings_of(check_inputs(input, observer, {.drive = !input.only.empty()}));
  if (task.kind == "pack") {
    const std::string path = new_file(task, "pdk");
    return write_pack(input, {path}, {.sounds = true}, observer).bytes == 0 ? Json()
                                                                            : Json{{"path", path}, {"count", 1}};
  }
  if (task.kind != "repack" && task.kind != "share") throw Error(task.kind, "there is no such job");
  if (input.mods.empty()) throw Error("the mod has no changes yet");
  // Rules say how the game is read, and are no part of it.
  const InputOptions game{.paths = input.paths, .mods = {input.mods.begin(), input.mods.end() - 1}};
  if (task.kind == "repack") return written(repack(game, {task.folder}, {.changes = input.mods.back()}, observer));
  // The mods of others are theirs to share.
  const std::string path = new_file(task, "pdkmod");
  const ModResult result = make_mod({.paths = input.paths}, {path}, {input.mods.back(), task.title}, observer);
  return result.bytes == 0 ? Json() : Json{{"path", path}, {"count", 1}};
}

}  // namespace paddock::workbench
