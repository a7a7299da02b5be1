#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <nlohmann/json.hpp>

#include "drive/autopilot.h"
#include "drive/window.h"
#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/images/codecs.h"
#include "paddock/output/output_file.h"
#include "system/process.h"

namespace paddock::drive {
namespace {

struct Options {
  std::string pack, scene, kart, screenshot;
  std::uint32_t laps = 0;
  double seconds = 0;
  bool autopilot = false, headless = false, json = false, from_above = false, classes = false;
};

void define_flags(CLI::App& app, Options& options) {
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", "paddock-drive " PADDOCK_VERSION);
  app.add_option("FILE.pdk", options.pack, "A pack, from `paddock pack`")->required()->type_name("");
  app.add_option("--scene", options.scene,
                 "The track, by its id or the id's last part (default: the first with a course)")
      ->type_name("ID");
  app.add_option("--kart", options.kart, "The kart's scene (default: the first kart in the pack, or a box)")
      ->type_name("ID");
  app.add_option("--laps", options.laps, "Default: the course's own")
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
  app.add_flag("--autopilot", options.autopilot, "Let the program drive");
  CLI::Option* headless = app.add_flag("--headless", options.headless,
                                       "No window: run at full speed until the race ends or the kart is stuck");
  app.add_option("--seconds", options.seconds, "Stop after this much of the race")
      ->check(CLI::PositiveNumber.description(""))
      ->needs(headless)
      ->type_name("N");
  app.add_flag("--json", options.json, "Print the result as JSON");
  app.add_option("--screenshot", options.screenshot, "Save the last frame")->type_name("FILE.png");
  app.add_flag("--top-down", options.from_above, "Start with the view from above");
  app.add_flag("--classes", options.classes, "Start with the collision faces, coloured by class");
}

int read_part(void* handle, std::uint64_t offset, void* out, std::size_t size) {
  auto* file = static_cast<std::FILE*>(handle);
  return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0 && std::fread(out, 1, size, file) == size;
}

pdk::Scene named_scene(const pdk::Pack& pack, const std::string& name) {
  if (const std::uint32_t exact = pdk_find_scene(pack, name.c_str()); exact != PDK_NONE) return pack.scene(exact);
  std::vector<std::string> ids, matches;
  for (std::uint32_t i = 0; i < pdk_scene_count(pack); ++i) {
    ids.emplace_back(pdk_scene_id(pack, i));
    if (fold_case("/" + ids.back()).ends_with(fold_case("/" + name))) matches.push_back(ids.back());
  }
  if (matches.size() == 1) return pack.scene(matches[0]);
  throw Error(fmt::format(R"({} "{}"; try: {})", matches.empty() ? "there is no scene" : "several scenes end in", name,
                          join(matches.empty() ? nearest_words(name, ids, 3) : matches, ", ")));
}

pdk::Scene default_track(const pdk::Pack& pack) {
  for (std::uint32_t i = 0; i < pdk_scene_count(pack); ++i) {
    if ((pdk_scene_contents(pack, i) & PDK_HAS_COURSE) != 0) return pack.scene(i);
  }
  std::optional<pdk::Scene> most_solid;
  for (std::uint32_t i = 0; i < pdk_scene_count(pack); ++i) {
    pdk::Scene scene = pack.scene(i);
    if (!most_solid || pdk_count(scene, PDK_TRIANGLES) > pdk_count(*most_solid, PDK_TRIANGLES)) most_solid = scene;
  }
  if (!most_solid || pdk_count(*most_solid, PDK_TRIANGLES) == 0) {
    throw Error(
        "it holds no track: none of the scenes that `paddock ls --scenes` lists has a solid face. A model becomes a "
        "track with `paddock pack --rules level`");
  }
  return *most_solid;
}

std::optional<pdk::Scene> default_kart(const pdk::Pack& pack) {
  for (std::uint32_t i = 0; i < pdk_scene_count(pack); ++i) {
    if ((pdk_scene_contents(pack, i) & PDK_HAS_KART) != 0) return pack.scene(i);
  }
  return std::nullopt;
}

void print_result(const Game& game, bool json) {
  const std::vector<double>& times = game.lap_times();
  const bool finished = game.race().finished != 0;
  if (json) {
    fmt::print(
        "{}\n",
        nlohmann::ordered_json{{"finished", finished}, {"lap_times", times}, {"respawns", game.respawns()}}.dump());
  } else {
    fmt::print("{}: {}{}, {}\n", finished ? "Finished" : "Not finished", count_of(times.size(), "lap"),
               times.empty() ? "" : fmt::format(" ({:.3f} s)", fmt::join(times, ", ")),
               count_of(game.respawns(), "respawn"));
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

/// Returns false if the kart got stuck.
bool run_headless(Game& game, const Options& options) {
  Autopilot pilot;
  while (game.race().finished == 0 && !game.is_stuck()) {
    if (options.seconds > 0 && game.seconds() >= options.seconds) return true;
    game.step(options.autopilot ? pilot.choose(game) : Controls{});
  }
  if (game.race().finished != 0) return true;
  const vec3 at = game.kart().pose().position;
  fmt::print(stderr, "stuck at ({:.0f}, {:.0f}, {:.0f}): {}\n", at.x, at.y, at.z,
             !options.autopilot  ? "nobody is driving; add --autopilot"
             : game.has_course() ? fmt::format("no way on from gate {}", game.race().gate)
                                 : "the scene has no course to follow");
  return false;
}

int run(const Options& options) {
  if (fs::is_directory(to_path(options.pack))) throw Error("it is a folder; make a pack of it with `paddock pack`");
  const FileHandle file = try_open_file(to_path(options.pack), "rb");
  if (!file) throw Error("cannot read the file: " + std::generic_category().message(errno));
  // A whole game's pack has gigabytes, of which a lap needs one scene.
  const pdk::Pack pack = pdk::Pack::open_reader(read_part, file.get(), fs::file_size(to_path(options.pack)));
  const Track track(options.scene.empty() ? default_track(pack) : named_scene(pack, options.scene));
  const std::optional<pdk::Scene> kart = options.kart.empty() ? default_kart(pack) : named_scene(pack, options.kart);
  const pdk_kart* size = kart ? pdk_get_kart(*kart) : nullptr;
  Game game(track, options.laps, size ? vec2(size->half_width, size->half_length) : kDefaultHalfSize);
  std::optional<OutputFile> screenshot;
  if (!options.screenshot.empty())
    screenshot.emplace(to_path(options.screenshot), FileKind{"a PNG", is_png}, Force::not_offered,
                       Sources{{to_path(options.pack)}});

  const bool is_stuck = options.headless && !run_headless(game, options);
  if (!options.headless || screenshot) {
    Display display(pack, track.scene(), kart ? static_cast<const pdk_scene*>(*kart) : nullptr);
    display.from_above = options.from_above;
    display.shows_classes = display.shows_classes || options.classes;
    if (!options.headless) play(game, display, options.autopilot);
    if (screenshot) {
      screenshot->write(encode_png(pixels_of(display.draw(game))));
      screenshot->commit();
    }
  }
  print_result(game, options.json);
  return is_stuck ? 1 : 0;
}

}  // namespace
}  // namespace paddock::drive

int main(int argc, char** argv) {
  std::vector<std::string> arguments = paddock::start_process(argc, argv);
  paddock::drive::Options options;
  try {
    CLI::App app("Drives a kart on a track from a pack.", "paddock-drive");
    paddock::drive::define_flags(app, options);
    try {
      std::ranges::reverse(arguments);
      app.parse(arguments);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app.exit(error);
      paddock::write_text(stderr, "error: " + paddock::printable(error.what()) + "; see `paddock-drive --help`\n");
      return 2;
    }
    return paddock::drive::run(options);
  } catch (const std::exception& error) {
    paddock::write_text(stderr, "error: " + paddock::printable(options.pack + ": " + error.what()) + "\n");
    return 1;
  }
}
