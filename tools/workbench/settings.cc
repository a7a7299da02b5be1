#include "workbench/settings.h"

#include <algorithm>

#include "paddock/io/hash.h"
#include "paddock/output/whole_file.h"
#include "paddock/tree/problems.h"

namespace paddock::workbench {
namespace {

constexpr int kSettingsVersion = 1;
constexpr std::size_t kMostRecent = 100;

std::string text_at(const Json& json, const char* key) {
  return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
}

}  // namespace

Json Settings::read_strictly() const {
  if (!fs::exists(file_)) return Json::object();
  constexpr int kDeepest = 16;
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    return depth < kDeepest;
  };
  return Json::parse(read_file(file_), is_shallow, /*allow_exceptions=*/false);
}

Json Settings::read() const {
  Json json;
  Problems().attempt([&] { json = read_strictly(); });
  return json.is_object() ? json : Json::object();
}

void Settings::write(const std::string& key, const Json& value) const {
  Json json = read_strictly();
  if (!json.is_object()) {
    // It may hold rules that its owner can still save.
    fs::rename(file_, fs::path(file_).replace_extension(hex_of(fast_hash(read_file(file_))) + ".damaged"));
    json = Json::object();
  }
  json.emplace("version", kSettingsVersion);
  json[key] = value;
  make_folders(file_.parent_path());
  write_whole_file(file_, text_bytes(json_text(json)));
}

std::vector<Project> Settings::recent() const {
  std::vector<Project> projects;
  for (const Json& item : read().value("games", Json::array())) {
    const bool has_rules = item.contains("rules") && item["rules"].is_array();
    if (!text_at(item, "game").empty())
      projects.push_back({text_at(item, "game"), text_at(item, "mod"), has_rules ? item["rules"] : Json::array()});
  }
  return projects;
}

Project Settings::project_of(const std::string& game) const {
  const std::vector<Project> projects = recent();
  const auto found = std::ranges::find(projects, game, &Project::game);
  return found == projects.end() ? Project{game} : *found;
}

void Settings::remember(const Project& project) const {
  const auto json_for = [](const Project& each) {
    return Json{{"game", each.game}, {"mod", each.mod}, {"rules", each.rules}};
  };
  Json games = Json::array({json_for(project)});
  for (const Project& other : recent()) {
    // Rules are someone's work, and so are never forgotten.
    if (other.game != project.game && (games.size() < kMostRecent || !other.rules.empty()))
      games.push_back(json_for(other));
  }
  write("games", games);
}

std::string Settings::language() const { return text_at(read(), "language"); }
void Settings::set_language(const std::string& code) const { write("language", code); }

}  // namespace paddock::workbench
