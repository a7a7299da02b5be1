#include "workbench/settings.h"

#include <algorithm>

namespace paddock::workbench {
namespace {

constexpr int kSettingsVersion = 1;
constexpr std::size_t kMostRecent = 100;

}  // namespace

Settings::Settings(fs::path file) : file_(std::move(file), kSettingsVersion) {}

std::vector<Project> Settings::recent() const {
  std::vector<Project> projects;
  for (const Json& item : saved_list(file_.read(), "games")) {
    if (!saved_text(item, "game").empty())
      projects.push_back({saved_text(item, "game"), saved_text(item, "mod"), saved_list(item, "rules")});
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
  file_.write({{"games", games}});
}

std::string Settings::language() const { return saved_text(file_.read(), "language"); }
void Settings::set_language(const std::string& code) const { file_.write({{"language", code}}); }

}  // namespace paddock::workbench
