#include "workbench/modding.h"

#include <future>

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/output/safe_names.h"
#include "paddock/pipeline/diff.h"
#include "system/process.h"

namespace paddock::workbench {
namespace {

/// Two files that are dropped at once must not be judged together.
std::mutex& changing() {
  static std::mutex mutex;
  return mutex;
}

/// Keeps what is said of one file.
class RemarksOnFile : public Observer {
 public:
  explicit RemarksOnFile(std::string path) : path_(std::move(path)) {}

  void on_message(MessageLevel level, std::string_view text) override {
    const std::lock_guard lock(mutex_);
    if (level != MessageLevel::detail && text.starts_with(path_)) lines.emplace_back(text);
  }

  std::vector<std::string> lines;

 private:
  std::string path_;
  std::mutex mutex_;
};

/// Throws Error with whatever goes wrong only with this file in the mod. The user knows it as `name`.
Reply put_into_mod(Workspace& workspace, const std::string& file, const std::string& name, ByteView bytes,
                   std::span<const std::string> rivals) {
  const std::vector<std::string> known = messages_of(workspace.game()->failures());
  std::vector<std::string> remarks;
  workspace.mod().put(file, bytes, rivals, [&](const std::string& mod, const std::string& path) {
    InputOptions input = workspace.input();
    if (!workspace.mod_error().empty()) input.mods.clear();
    input.mods.push_back(mod);
    RemarksOnFile observer(path);
    Problems problems;
    problems.attempt([&] {
      for (const Error& failure : Session(input, observer).failures()) problems.add(failure);
    });
    std::vector<std::string> failures = messages_of(problems.all());
    std::erase_if(failures, [&](const std::string& failure) { return std::ranges::count(known, failure) > 0; });
    for (std::vector<std::string>* lines : {&failures, &observer.lines}) {
      for (std::string& line : *lines) {
        if (line.starts_with(path)) line.replace(0, path.size(), name);
      }
    }
    if (!failures.empty()) throw Error(join(failures, "\n"));
    remarks = observer.lines;
  });
  // Two files of one mod may still want the same entry.
  std::vector<std::string> conflicts = messages_of(workspace.game()->failures());
  std::erase_if(conflicts, [&](const std::string& failure) { return std::ranges::count(known, failure) > 0; });
  if (!conflicts.empty())
    throw Error(fmt::format("{} is in the mod, but does not go with another file there; undo one of them:\n{}", name,
                            join(conflicts, "\n")));
  return reply_with({{"remarks", remarks}});
}

/// Of the user's file `name`, as a mod has it in place of the entry at `own`.
std::string name_in_mod(const std::string& own, const std::string& name) {
  const std::string extension = extension_of(name);
  if (extension == "gltf") throw Error(name, "its buffers and pictures lie in other files; export it as one .glb");
  if (extension == extension_of(own)) return own;
  if (extension == "glb") return own.substr(0, own.size() - extension_of(own).size()) + extension;
  if (is_named_as_image(own)) return extension_of(own) == "png" ? own : own + ".png";
  return own + "." + safe_name(extension);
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
  const GamePtr game = workspace.game();
  std::map<std::string, std::string> sources, scenes;
  for (const std::string& file : contents.files) {
    if (const File* entry = game->entry_changed_by(file)) sources.emplace(game->entries().path_of(*entry), file);
  }
  for (const SceneRef& scene : game->scenes()) scenes.emplace(game->entries().path_of(*scene.file), scene.id);
  for (const DiffItem& item : result.items) {
    std::vector<std::string> lines;
    for (const Difference& difference :
         std::span(item.differences).first(std::min(item.differences.size(), kMostDifferences)))
      lines.push_back(text_of(difference));
    json["items"].push_back({{"path", item.path},
                             {"change", kChangeNames.at(static_cast<std::size_t>(item.change))},
                             {"differences", lines},
                             {"more", item.differences.size() - lines.size()},
                             {"file", sources[item.path]}});
    if (scenes.contains(item.path)) json["items"].back()["scene"] = scenes.at(item.path);
  }
  return reply_with(json);
}

Reply replace_entry(Workspace& workspace, const Request& request) {
  const std::lock_guard lock(changing());
  const GamePtr game = workspace.game();
  const std::string name = request.field("name");
  const File& entry = *game->entries().at(request.field("path")).file;
  if (const GamePtr original = workspace.original(); original->entries().has(request.field("path"))) {
    const File& own = *original->entries().at(request.field("path")).file;
    if (!is_loose(own)) own.archive->check_is_writable();
  }
  const std::string file = name_in_mod(game->path_in_mod(entry), name);
  if (game->entry_changed_by(file) != &entry)
    throw Error(
        name, fmt::format("it cannot take the place of {}; give a .{} file", entry.name(), extension_of(entry.name())));
  std::vector<std::string> rivals = workspace.mod().contents().files;
  std::erase_if(rivals, [&](const std::string& other) { return game->entry_changed_by(other) != &entry; });
  const bool needs_png = extension_of(file) == "png" && !is_png(request.body);
  const Bytes png = needs_png ? encode_png(decode_image(request.body, name)) : Bytes();
  return put_into_mod(workspace, file, name, needs_png ? ByteView(png) : request.body, rivals);
}

Reply add_shared_mod(Workspace& workspace, const Request& request) {
  const std::lock_guard lock(changing());
  const std::string name = request.field("name");
  if (extension_of(name) != "pdkmod")
    throw Error(name, "it is no .pdkmod; to use it, drop it on the game's file that it is to replace");
  return put_into_mod(workspace, ModFolder::place_of_shared(name), name, request.body, {});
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
  if (!input.rules.empty()) words.push_back("--rules=" + input.rules);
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
