#include "cli/session.h"

#include <algorithm>
#include <csignal>

#include "classify/classify.h"
#include "cli/console.h"
#include "io/encoding.h"
#include "io/route_file.h"
#include "model/route.h"

namespace paddock {
namespace {

std::atomic<bool> interrupted = false;

/// The first signal lets the items under way finish, so the manifest is written. A second ends the program at once.
extern "C" void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

std::vector<std::string> warnings_of(const ClassifiedScene& classified, bool hint_at_rules) {
  Warnings warnings = classified.scene.warnings;
  const std::vector<std::string> missing = missing_textures(classified);
  for (const std::string& name : missing) {
    warnings.add(fmt::format("{} not found, shown as a placeholder", count_of(missing.size(), "texture")), name);
  }
  const Scene& scene = classified.scene;
  const auto is_solid = [](const FaceGroup& group) { return group.verdict.tag != Tag::none; };
  const bool is_loose_model = !scene.meshes.empty() && scene.bodies.empty() && scene.rule_set == "model";
  if (hint_at_rules && is_loose_model && std::ranges::none_of(classified.classification.groups, is_solid)) {
    warnings.add("nothing is solid, as it is read as a model; if it is a level, add --rules level");
  }
  return warnings.lines();
}

}  // namespace

Session::Session(const Options& options, ImageNeed images)
    : options_(options), tree_(options.read, to_path(options.output)), images_(images) {
  read_rules();
  if (!options.route.empty()) route_ = read_route(read_file(to_path(options.route)), options.route);
  open_inputs();
}

void Session::read_rules() {
  const std::string& name = options_.rules;
  if (name.empty()) return;
  const auto built_in = builtin_rule_names();
  const bool is_built_in = std::ranges::find(built_in, fold_case(name)) != built_in.end();
  const bool looks_like_a_name = name.find_first_of("./\\") == std::string::npos && !fs::exists(to_path(name));
  if (is_built_in || looks_like_a_name) {
    user_rules_ = builtin_rules(name);
    return;
  }
  const Bytes bytes = read_file(to_path(name));
  const std::string_view usual = looks_korean(as_text(bytes)) ? kKoreanCodePage : kWesternCodePage;
  rules_text_ = decode_text(bytes, options_.read.code_page(usual));
  user_rules_ = parse_rules(rules_text_, name);
  user_rules_->name = repair_utf8(path_text(to_path(name).filename()));
}

void Session::open_inputs() {
  const Progress progress("Opening");
  for (const std::string& path : options_.textures) tree_.add_texture_folder(path);
  std::set<fs::path> seen;
  for (const std::string& path : options_.inputs) {
    std::error_code error;
    if (fs::is_directory(to_path(path), error) && fs::equivalent(to_path(path), to_path(options_.output), error)) {
      throw UsageError(fmt::format("{} is both an input and the output; choose another folder for -o", path));
    }
    if (!seen.insert(fs::absolute(to_path(path) / "", error).lexically_normal()).second) continue;
    tree_.problems().attempt([&] { inputs_.push_back(tree_.open(path)); });
  }
  log_tree_problems();
}

std::vector<fs::path> Session::input_paths() const {
  std::vector<fs::path> paths;
  for (const std::string& path : options_.inputs) paths.push_back(to_path(path));
  if (!rules_text_.empty()) paths.push_back(to_path(options_.rules));
  if (!route_.empty()) paths.push_back(to_path(options_.route));
  return paths;
}

std::uint64_t Session::settings_hash() const {
  const ReadOptions& read = options_.read;
  return fast_hash(
      text_bytes(fmt::format("{}|{}|{}|{}|{}|{}|{}|{}|{}", PADDOCK_VERSION, static_cast<int>(read.placement),
                             as_text(raw_bytes(route_)), user_rules_ ? user_rules_->name : "", rules_text_,
                             options_.scale.value_or(0), read.encoding, read.region, as_text(read.paint))));
}

std::vector<SceneRef> Session::find_scenes() {
  if (inputs_.empty()) return {};
  const Progress progress("Looking for scenes");
  try {
    std::vector<SceneRef> scenes = paddock::find_scenes(tree_, inputs_, options_.only);
    log_tree_problems();
    scenes_found_ = scenes.size();
    return scenes;
  } catch (const Error&) {
    // A damaged archive may be why nothing matched.
    log_tree_problems();
    throw;
  }
}

std::vector<SceneRef> Session::require_scenes() {
  std::vector<SceneRef> scenes = find_scenes();
  if (scenes.empty() && failures().empty()) {
    const auto hides_part_of = [&](const std::string& input) {
      return !options_.output.empty() && lies_within(to_path(options_.output), to_path(input));
    };
    fail(fmt::format(
        "{}: no scene found{}; `paddock ls` and `paddock extract` show what it holds", join(options_.inputs, ", "),
        std::ranges::any_of(options_.inputs, hides_part_of) ? " outside the output folder, which is not searched"
                                                            : ""));
  }
  return scenes;
}

ClassifiedScene Session::apply_rules(ImportedScene imported) const {
  // Rules that are chosen for a game's levels would make its skies solid.
  const bool is_sky = imported.scene.id.ends_with(".sky") && imported.scene.rule_set == "model";
  if (!user_rules_ || is_sky) return classified_by_default(std::move(imported));
  const RuleSet rules = rules_text_.empty() ? *user_rules_ : with_base(*user_rules_, imported.scene.rule_set);
  return classified(std::move(imported.scene), rules);
}

void Session::apply_route(Scene& scene) const {
  if (!scene.course) {
    if (!scene.id.ends_with(".sky")) scene.warnings.add("it has no gates, so --route is not used");
    return;
  }
  try {
    replace_route(*scene.course, route_);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}: {}", scene.id, options_.route, error.what()));
  }
}

LoadedScene Session::load(const SceneRef& ref) {
  ImportedScene imported = import_scene(ref, tree_.options(), images_, options_.scale);
  for (const std::string& failure : imported.failures) fail(failure);
  const bool comes_classified = imported.classification && !user_rules_;
  const bool is_whole = imported.failures.empty();
  std::vector<Companion> companions = std::move(imported.companions);
  LoadedScene loaded{apply_rules(std::move(imported)), std::move(companions), {}, is_whole};

  for (const Companion& companion : loaded.companions) {
    if (companion.file)
      log_detail(fmt::format("{}: {} {} is {}", ref.id, companion.kind, companion.name, companion.file->label()));
  }
  if (!route_.empty()) apply_route(loaded.scene);
  if (loaded.scene.course && loaded.scene.course->route_guessed) {
    log_note(ref.id +
             ": the order of the waypoints is derived from the geometry and the gates; --route FILE.csv replaces it");
  }
  // Only a model that was given by itself gets the hint. In a folder of props it would be noise.
  const bool given_alone = std::ranges::count(inputs_, ref.file, &Input::file) > 0;
  loaded.warnings = warnings_of(loaded, given_alone && !comes_classified && options_.rules != "model");
  for (const std::string& warning : loaded.warnings) log_warning(fmt::format("{}: {}", ref.id, warning));
  const std::lock_guard lock(mutex_);
  ++scenes_loaded_;
  for (std::size_t i = 0; !rules_text_.empty() && i < loaded.classification.groups.size(); ++i) {
    const Verdict& verdict = loaded.classification.groups[i].verdict;
    rules_that_decided_.insert(
        {verdict.why_drawn.rule, verdict.why_solid.rule, verdict.why_class.rule, verdict.why_role.rule});
  }
  return loaded;
}

void Session::run(const std::string& activity, std::size_t count,
                  const std::function<std::string(std::size_t)>& name_of,
                  const std::function<void(std::size_t)>& work) {
  Progress progress(activity, count);
  std::atomic<std::size_t> next = 0;
  const auto worker = [&] {
    for (std::size_t i = 0; !interrupted && (i = next++) < count; progress.advance()) {
      progress.begin(name_of(i));
      try {
        work(i);
      } catch (const Error& error) {
        fail(error.what());
      } catch (const std::exception& error) {
        fail(fmt::format("{}: {}", name_of(i), describe(error)));
      }
    }
  };
  const auto earlier_interrupt = std::signal(SIGINT, on_interrupt);
  const auto earlier_terminate = std::signal(SIGTERM, on_interrupt);
  {
    const std::size_t jobs = options_.jobs > 0 ? options_.jobs : std::thread::hardware_concurrency();
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < std::min(jobs, count)) helpers.emplace_back(worker);
    } catch (const std::system_error&) {
      log_detail("the system refused another thread; going on with fewer");
    }
    worker();
  }
  std::signal(SIGINT, earlier_interrupt);
  std::signal(SIGTERM, earlier_terminate);
  log_tree_problems();
  if (interrupted) fail("interrupted; run the command again to finish");
}

void Session::for_each(const std::string& activity, std::span<const SceneRef> scenes,
                       const std::function<void(std::size_t)>& work) {
  run(
      activity, scenes.size(), [&](std::size_t i) { return scenes[i].id; }, work);
}

void Session::fail(const std::string& message) {
  const std::lock_guard lock(mutex_);
  if (failures_.insert(message).second) log_error(message);
}

void Session::log_tree_problems() {
  for (const std::string& problem : tree_.problems().all()) fail(problem);
}

std::vector<std::string> Session::failures() {
  log_tree_problems();
  const std::lock_guard lock(mutex_);
  return {failures_.begin(), failures_.end()};
}

void Session::log_closing_warnings() {
  for (const std::string& file : tree_.passed_over().all()) {
    if (!failures_.contains(file)) log_warning(file + "; passed over");
  }
  for (const std::string& problem : tree_.problems_nearby().all())
    log_warning(problem + " (near the input; passed over)");
  if (rules_text_.empty() || scenes_loaded_ == 0 || scenes_loaded_ < scenes_found_) return;
  Warnings idle;
  for (const Rule& rule : user_rules_->rules) {
    if (!rules_that_decided_.contains(rule.reason.rule))
      idle.add("rules that decided nothing (the census shows the names to match)", rule.reason.rule);
  }
  for (const std::string& line : idle.lines()) log_warning(options_.rules + ": " + line);
}

ExitStatus Session::status(std::size_t done) {
  log_closing_warnings();
  if (failures().empty()) return kDone;
  return done > 0 && !interrupted ? kPartlyDone : kFailed;
}

}  // namespace paddock
