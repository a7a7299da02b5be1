#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "drive/options.h"
#include "paddock/base/text.h"
#include "paddock/driving/race.h"
#include "play/program.h"

namespace paddock::drive {
namespace {

/// A flag that takes the name of one of an enum's values, in any letter case.
template <class Enum>
void add_choice(CLI::App& app, const std::string& flag, std::span<const std::string_view> names,
                std::optional<Enum>& chosen, const std::string& help) {
  const std::vector<std::string> words(names.begin(), names.end());
  const auto choose = [names, &chosen](const std::string& name) {
    chosen = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  app.add_option_function<std::string>(flag, choose, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case))
      ->option_text(join(words, "|"));
}

void define_flags(CLI::App& app, Options& options) {
  app.add_option("INPUT", options.input, "A pack from `paddock pack`, or a game's folder (default: ask)")
      ->type_name("");
  play::add_mod_flag(app, options.mods);
  app.add_option("--rules", options.rules, "A built-in rule set, or a file of your own rules")->type_name("NAME|FILE");
  app.add_option("--scene", options.lineup.track,
                 "The track, by its id, the id's last part or its title (default: choose in the garage, or the first "
                 "with a course)")
      ->type_name("ID");
  app.add_option("--kart", options.lineup.vehicle,
                 "The vehicle's scene (default: the first of the track's game, or a box)")
      ->type_name("ID");
  app.add_option("--rider", options.lineup.rider, "The character in a kart, or `none` (default: the first)")
      ->type_name("ID");
  app.add_option("--region", options.region, "KartRider: whose karts and pictures (default: the client's own)")
      ->transform(CLI::IsMember({"kr", "cn", "tw"}, CLI::ignore_case))
      ->option_text("kr|cn|tw");
  add_choice(app, "--handling", kHandlingNames, options.lineup.handling,
             "Whose physics (default: that of the track's game)");
  add_choice(app, "--speed-class", kSpeedClassNames, options.lineup.speed_class,
             "KartRider: for the karts of later clients (default: standard)");
  add_choice(app, "--boosters", kBoostersNames, options.boosters,
             "KartRider: the time trial's three, or the drift gauge and item boxes (default)");
  app.add_option("--laps", options.lineup.laps, "Default: the course's own")
      ->check(CLI::Range(1, kMostLaps).description(""))
      ->type_name("N");
  CLI::Option* opponents =
      app.add_option("--opponents", options.lineup.opponents, "Race against up to 7, which the autopilot drives")
          ->check(CLI::Range(0, kMostOpponents).description(""))
          ->each([&options](const std::string& /*text*/) { options.has_opponents = true; })
          ->type_name("N");
  CLI::Option* autopilot = app.add_flag("--autopilot", options.autopilot, "Let the program drive");
  CLI::Option* headless = app.add_flag("--headless", options.headless,
                                       "No window: run at full speed until the race ends or the kart is stuck");
  app.add_option("--seconds", options.seconds, "Stop this long after the start signal")
      ->check(CLI::PositiveNumber.description(""))
      ->needs(headless)
      ->type_name("N");
  app.add_option("--record", options.record, "Save the keys and the vehicle, to be replayed")->type_name("RUN.json");
  app.add_option("--replay", options.replay, "Drive a run again, bit for bit")
      ->excludes(autopilot, opponents)
      ->type_name("RUN.json");
  app.add_option("--trace", options.trace, "Save the position and velocity after each frame")->type_name("FILE.csv");
  app.add_option("--ghost", options.ghost, "Race against the best lap of a run, or of a KartRider replay")
      ->type_name("RUN.json|FILE.ksv");
  app.add_option("--audio", options.audio, "Save what would have been heard")->needs(headless)->type_name("FILE.wav");
  app.add_flag("--force", options.force, "Replace files that Paddock did not write");
  app.add_flag("--json", options.json, "Print the result as JSON");
  app.add_option("--screenshot", options.screenshot, "Save the last frame")->type_name("FILE.png");
  play::add_sound_flags(app, options.sound);
  app.add_flag("--full-screen", options.full_screen, "Start on the full screen");
  app.add_flag("--top-down", options.toggles.from_above, "Start with the view from above");
  app.add_flag("--classes", options.toggles.classes, "Start with the collision faces, coloured by class");
}

}  // namespace
}  // namespace paddock::drive

int main(int argc, char** argv) {
  paddock::drive::Options options;
  CLI::App app("Races on a game's tracks, with that game's own physics.", "paddock-drive");
  paddock::drive::define_flags(app, options);
  return paddock::play::run_program(app, argc, argv, options.input, [&] { return paddock::drive::run_drive(options); });
}
