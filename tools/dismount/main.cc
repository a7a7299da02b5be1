#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <fmt/core.h>
#include "dismount/options.h"
#include "paddock/base/text.h"
#include "play/program.h"

namespace paddock::dismount {
namespace {

CLI::Option* add_number(CLI::App& app, const std::string& name, double& value, double low, double high,
                        const std::string& help) {
  const auto set = [=, &value](const std::string& text) {
    const std::optional<double> number = parse_number(text);
    if (!number || *number < low || *number > high)
      throw CLI::ValidationError(
          name, fmt::format("expected a number from {} to {}, with a decimal point, not {}", low, high, text));
    value = *number;
  };
  return app.add_option_function<std::string>(name, set, help)->type_name("N");
}

void define_flags(CLI::App& app, Options& options) {
  app.add_option("INPUT", options.input, "A pack with a ragdoll, or the game's own archive or folder (default: ask)")
      ->type_name("");
  play::add_mod_flag(app, options.mods);
  app.add_option("--scene", options.scene, "The ragdoll (default: the first in the pack)")->type_name("ID");
  app.add_option("--push", options.body,
                 "The body to push, by its English name or the game's own (default: the heaviest)")
      ->type_name("BODY");
  add_number(app, "--heading", options.push.heading, -1000, 1000,
             "Radians to the left of straight down the stairs (default: 0)");
  add_number(app, "--pitch", options.push.pitch, -1000, 1000,
             "Radians upwards, kept within a quarter turn (default: 0)");
  add_number(app, "--meter", options.push.meter, 0, 1,
             "From 0, the hardest push, to 1, half of that (default: it pulses; without a window, 0)")
      ->each([&options](const std::string& /*text*/) { options.holds_meter = true; });
  app.add_flag("--headless", options.headless, "No window: print the score of the one push");
  app.add_option("--audio", options.audio, "Save the sound of the fall")->type_name("FILE.wav");
  play::add_sound_flags(app, options.sound);
  app.add_flag("--full-screen", options.full_screen, "Start on the full screen");
  app.add_flag("--force", options.force, "Replace files that Paddock did not write");
  app.add_flag("--json", options.json, "Print the result as JSON");
  app.add_option("--glb", options.glb, "Save the fall, with the stairs, as a glTF animation")->type_name("FILE.glb");
}

}  // namespace
}  // namespace paddock::dismount

int main(int argc, char** argv) {
  paddock::dismount::Options options;
  CLI::App app("Throws a ragdoll from a pack down the stairs of Stair Dismount, and scores the fall.",
               "paddock-dismount");
  paddock::dismount::define_flags(app, options);
  return paddock::play::run_program(app, argc, argv, options.input,
                                    [&] { return paddock::dismount::run_dismount(options); });
}
