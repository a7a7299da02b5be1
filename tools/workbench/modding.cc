#include "workbench/modding.h"

#include <future>

#include "paddock/pipeline/diff.h"
#include "system/process.h"

namespace paddock::workbench {
namespace {

/// Two files that are dropped at once must not be judged together.
std::mutex& changing() {
  static std::mutex mutex;
  return mutex;
}

/// Throws Error with all that is wrong with one file of the mod. Returns what has been said of it.
std::vector<std::string> try_file(Workspace& workspace, const std::string& file, const std::string& name) {
  const std::string path = workspace.mod().path_of(file);
  const auto about_it = [&](std::vector<std::string> lines) {
    std::erase_if(lines, [&](const std::string& line) { return !line.starts_with(path); });
    for (std::string& line : lines) line.replace(0, path.size(), name);
    return lines;
  };
  if (const std::string error = workspace.mod_error(); !error.empty())
    throw Error(error.starts_with(path) ? about_it({error}).front() : error);
  const GamePtr game = workspace.game();
  const std::vector<std::string> failures = about_it(messages_of(game->failures()));
  if (!failures.empty()) throw Error(join(failures, "\n"));
  return about_it(game->remarks());
}

}  // namespace

Reply list_changes(Workspace& workspace, const Request& /*request*/) {
  constexpr std::size_t kMostDifferences = 100;
  const ModFolder::Contents contents = workspace.mod().contents();
  Json json{{"items", Json::array()},
            {"files", contents.files},
            {"shared", contents.shared},
            {"failures", Json::array()},
            {"remarks", workspace.game()->remarks()}};
  InputOptions input = workspace.input();
  if (input.mods.empty()) return reply_with(json);
  if (const std::string error = workspace.mod_error(); !error.empty()) {
    json["failures"].push_back(error);
    return reply_with(json);
  }
  Observer silent;
  const DiffResult result = diff({.paths = {input.paths[0], input.paths[0]}, .mods = input.mods}, silent);
  json["failures"] = messages_of(result.failures);
  for (const DiffItem& item : result.items) {
    std::vector<std::string> lines;
    for (const Difference& difference :
         std::span(item.differences).first(std::min(item.differences.size(), kMostDifferences)))
      lines.push_back(text_of(difference));
    json["items"].push_back({{"path", item.path},
                             {"change", kChangeNames.at(static_cast<std::size_t>(item.change))},
                             {"differences", lines},
                             {"more", item.differences.size() - lines.size()},
                             {"file", ModFolder::source_of(item.path, contents.files)}});
    const GamePtr game = workspace.game();
    for (const SceneRef& scene : game->scenes()) {
      if (game->entries().path_of(*scene.file) == item.path) json["items"].back().emplace("scene", scene.id);
    }
  }
  return reply_with(json);
}

Reply replace_entry(Workspace& workspace, const Request& request) {
  const std::lock_guard lock(changing());
  const GamePtr game = workspace.game();
  const std::string name = request.field("name");
  const ListedFile& entry = game->entries().at(request.field("path"));
  std::vector<std::string> remarks;
  workspace.mod().replace(entry, name, request.body, [&](const std::string& file) {
    remarks = try_file(workspace, file, name);
    const auto is_added = [&](const std::string& added) {
      return workspace.game()->entries().has(added) && !game->entries().has(added);
    };
    if (is_added(file))
      throw Error(name, fmt::format("it cannot take the place of {}; give a .{} file", entry.path.back(),
                                    extension_of(entry.path.back())));
  });
  return reply_with({{"remarks", remarks}});
}

Reply add_shared_mod(Workspace& workspace, const Request& request) {
  const std::lock_guard lock(changing());
  const std::string name = request.field("name");
  std::vector<std::string> remarks;
  workspace.mod().add_shared(name, request.body,
                             [&](const std::string& file) { remarks = try_file(workspace, file, name); });
  return reply_with({{"remarks", remarks}});
}

Reply undo_change(Workspace& workspace, const Request& request) {
  const std::lock_guard lock(changing());
  workspace.mod().undo(request.field("file"));
  return reply_with(Json::object());
}

Reply drive(Workspace& workspace, const Request& request) {
  constexpr std::chrono::seconds kTimeToFail(2);
  const InputOptions input = workspace.input();
  const fs::path own = program_path();
  const fs::path program = own.parent_path() / to_path("paddock-drive" + path_text(own.extension()));
  if (!fs::exists(program)) throw Error(path_text(program), "it is not there; it belongs beside paddock");
  std::vector<std::string> words{path_text(program), input.paths[0]};
  for (const std::string& mod : input.mods) words.push_back("--mod=" + mod);
  if (const std::string id = request.field("id"); !id.empty()) {
    const GamePtr game = workspace.game();
    const SceneRef& scene = game->scenes()[game->scene_called(id)];
    words.push_back((scene.kind == SceneKind::vehicle ? "--kart=" : "--scene=") + id);
  }
  std::packaged_task<ProgramEnd()> race([words] { return run_other_program(words); });
  std::future<ProgramEnd> end = race.get_future();
  std::thread(std::move(race)).detach();
  if (end.wait_for(kTimeToFail) == std::future_status::ready) {
    if (const ProgramEnd ended = end.get(); ended.status != 0) throw Error("paddock-drive", trim(ended.output));
  }
  return reply_with(Json::object());
}

}  // namespace paddock::workbench
