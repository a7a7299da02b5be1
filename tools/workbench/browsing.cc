#include "workbench/browsing.h"

#include "paddock/browse/preview.h"
#include "paddock/text/uri.h"
#include "system/process.h"

namespace paddock::workbench {
namespace {

constexpr std::size_t kRowsAtATime = 300;

GamePtr game_for(Workspace& workspace, const Request& request) {
  return request.field("side") == "before" ? workspace.original() : workspace.game();
}

Json scene_json(OpenGame& game, std::size_t index) {
  const SceneRef& scene = game.scenes()[index];
  Json json{{"id", scene.id}, {"page", uri_of(game.site().page_of(index))}, {"is_sky", scene.kind == SceneKind::sky}};
  json.update(json_of(scene.menu));
  return json;
}

Json scenes_json(OpenGame& game, std::span<const std::size_t> indices) {
  Json scenes = Json::array();
  for (const std::size_t index : indices) scenes.push_back(scene_json(game, index));
  return scenes;
}

}  // namespace

Reply list_disk(Workspace& /*workspace*/, const Request& request) {
  fs::path folder = to_path(whole_path_of(request.field("path")));
  std::error_code error, ignored;
  while (!fs::is_directory(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  std::set<std::string> folders;
  std::size_t files = 0;
  for (fs::directory_iterator next(folder, error), end; !error && next != end; next.increment(error)) {
    const std::string name = path_text(next->path().filename());
    if (!next->is_directory(ignored)) {
      ++files;
    } else if (!name.starts_with('.')) {
      folders.insert(name);
    }
  }
  if (error) throw Error(path_text(folder), error.message());
  return reply_with({{"path", path_text(folder)},
                     {"parent", folder.has_relative_path() ? path_text(folder.parent_path()) : ""},
                     {"folders", folders},
                     {"files", files},
                     {"roots", disk_roots()}});
}

Reply list_scenes(Workspace& workspace, const Request& request) {
  const GamePtr game = workspace.game();
  std::vector<std::string> failures = messages_of(game->failures());
  if (const std::string error = workspace.mod_error(); !error.empty()) failures.push_back(error);
  return reply_with(
      {{"scenes", scenes_json(*game, game->search_scenes(Query(request.field("q"))))}, {"failures", failures}});
}

Reply list_files(Workspace& workspace, const Request& request) {
  const GamePtr game = workspace.game();
  const std::string query = request.field("q");
  const std::vector<TreeRow> rows =
      query.empty() ? game->entries().rows_in(request.field("path")) : game->entries().search(Query(query));
  const auto from = static_cast<std::size_t>(
      std::clamp(parse_number(request.field("from")).value_or(0), 0.0, static_cast<double>(rows.size())));
  Json part = Json::array();
  for (const TreeRow& row : std::span(rows).subspan(from, std::min(kRowsAtATime, rows.size() - from)))
    part.push_back({{"path", row.path}, {"size", row.size}, {"files", row.files}});
  return reply_with({{"rows", part}, {"total", rows.size()}, {"failures", messages_of(game->failures())}});
}

Reply show_card(Workspace& workspace, const Request& request) {
  const GamePtr game = game_for(workspace, request);
  return {"image/jpeg", game->site().card(game->scene_called(request.field("id")))};
}

Reply show_entry(Workspace& workspace, const Request& request) {
  const GamePtr game = game_for(workspace, request);
  return reply_with(describe_entry(game->tree(), *game->entries().at(request.field("path")).file));
}

Reply show_picture(Workspace& workspace, const Request& request) {
  const GamePtr game = game_for(workspace, request);
  return {"image/png", entry_as_png(game->tree(), *game->entries().at(request.field("path")).file)};
}

Reply play_sound(Workspace& workspace, const Request& request) {
  const GamePtr game = game_for(workspace, request);
  Sound sound = entry_as_sound(game->tree(), *game->entries().at(request.field("path")).file);
  return {std::string(sound.media_type), std::move(sound.bytes)};
}

Reply list_users(Workspace& workspace, const Request& request) {
  constexpr std::chrono::milliseconds kPatience(400);
  const GamePtr game = workspace.game();
  const OpenGame::Users users = game->users_of(*game->entries().at(request.field("path")).file, kPatience);
  return reply_with(
      {{"scenes", scenes_json(*game, users.scenes)}, {"done", users.scenes_read}, {"total", game->scenes().size()}});
}

Reply list_uses(Workspace& workspace, const Request& request) {
  const GamePtr game = workspace.game();
  const std::optional<std::size_t> scene = game->site().scene_of(request.field("page"));
  if (!scene) throw Error(request.field("page"), "the game has no such page");
  Json files = Json::array();
  for (const Companion& companion : game->companions_of(*scene)) {
    const std::string path = companion.file ? game->entries().path_of(*companion.file) : "";
    if (!path.empty()) files.push_back({{"name", companion.name}, {"path", path}});
  }
  const SceneRef& ref = game->scenes()[*scene];
  return reply_with({{"id", ref.id}, {"entry", game->entries().path_of(*ref.file)}, {"files", files}});
}

Reply show_site_file(Workspace& workspace, const Request& request) {
  static const std::map<std::string, std::string> kTypes{
      {"html", "text/html; charset=utf-8"}, {"js", "text/javascript"}, {"jpg", "image/jpeg"}, {"png", "image/png"}};
  const std::string extension = extension_of(request.path);
  if (!kTypes.contains(extension)) throw Error(request.path, "the game has no such page");
  try {
    return {kTypes.at(extension), workspace.game()->site().file(request.path)};
  } catch (const Error& error) {
    if (extension != "html") throw;
    return {.redirect = "../#view=scenes&failed=" + uri_of(error.what())};
  }
}

}  // namespace paddock::workbench
