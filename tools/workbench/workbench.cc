#include "workbench/workbench.h"

#include "workbench/assets.h"
#include "workbench/browsing.h"
#include "workbench/modding.h"
#include "workbench/tasks.h"

namespace paddock::workbench {
namespace {

using Routes = std::map<std::string, Reply (*)(Workspace&, const Request&)>;

const Routes kQuestions{{"disk", list_disk},   {"scenes", list_scenes},   {"files", list_files}, {"card", show_card},
                        {"entry", show_entry}, {"picture", show_picture}, {"sound", play_sound}, {"users", list_users},
                        {"uses", list_uses},   {"changes", list_changes}};
const Routes kActions{
    {"replace", replace_entry}, {"add-shared", add_shared_mod}, {"undo", undo_change}, {"drive", drive}};

Json json_in(const Request& request) {
  const auto refuse_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    constexpr int kDeepest = 8;
    if (depth > kDeepest) throw Error("the request is nested too deeply");
    return true;
  };
  return Json::parse(as_text(request.body), refuse_depth);
}

}  // namespace

Workbench::Workbench(const fs::path& data, int port)
    : workspace_(data), server_(port, std::bind_front(&Workbench::answer, this)) {}

Reply Workbench::answer(const Request& request) {
  const Routes& routes = request.is_post ? kActions : kQuestions;
  if (const auto route = routes.find(request.path); route != routes.end()) return route->second(workspace_, request);
  if (!request.is_post) return get(request);
  post(request);
  return reply_with(Json::object());
}

Reply Workbench::get(const Request& request) {
  if (request.path == "state") {
    Json state = workspace_.state();
    state["job"] = job_.state();
    return reply_with(state);
  }
  if (request.path == "rules.json") return {"application/json", to_bytes(workspace_.rules_text())};
  if (request.path.starts_with("scenes/") || request.path.starts_with(report::kTextureFolder))
    return show_site_file(workspace_, request);
  if (std::optional<Reply> asset = find_asset(request.path, workspace_.language())) return std::move(*asset);
  throw Error(request.path, "there is no such page");
}

void Workbench::post(const Request& request) {
  const std::string& action = request.path;
  if (action == "open") return workspace_.open(request.field("path"));
  if (action == "open-demo") return workspace_.open_demo();
  if (action == "choose-mod") return workspace_.choose_mod(request.field("path"));
  if (action == "language") return workspace_.set_language(request.field("code"));
  if (action == "add-rule") return workspace_.add_rule(json_in(request));
  if (action == "remove-rule") return workspace_.remove_latest_rule();
  if (action == "start") return start_job(json_in(request));
  if (action == "cancel") return job_.cancel();
  if (action == "quit") return server_.stop();
  throw Error(action, "there is no such action");
}

void Workbench::start_job(const Json& asked) {
  Task task{asked.at("kind"), workspace_.input(), asked.value("chosen", std::vector<std::string>()), "",
            asked.value("title", "")};
  if (task.writes()) {
    task.folder = whole_path_of(asked.value("folder", ""));
    workspace_.check_may_write(task.folder);
  }
  job_.start(task.kind, [task](Observer& observer) { return run_task(task, observer); });
}

}  // namespace paddock::workbench
