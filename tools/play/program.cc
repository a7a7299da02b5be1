#include "play/program.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <fmt/core.h>
#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "play/mixer.h"
#include "system/process.h"

namespace paddock::play {

Error error_in(const std::string& input, const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return own && !own->file().empty() ? *own : Error(input, error.what());
}

int run_program(CLI::App& app, int argc, char** argv, const std::string& input, const std::function<int()>& run) {
  std::vector<std::string> arguments = start_process(argc, argv);
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", app.get_name() + " " PADDOCK_VERSION);
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
    return run();
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    write_text(stderr, fmt::format("error: {}; see `{} --help`\n", printable(error.what()), app.get_name()));
    return 2;
  } catch (const std::exception& error) {
    write_text(stderr, "error: " + printable(error_in(input, error).what()) + "\n");
    return 1;
  }
}

void add_mod_flag(CLI::App& app, std::vector<std::string>& mods) {
  app.add_option("--mod", mods, "Lay a folder of changes or a .pdkmod over the game; may repeat")
      ->allow_extra_args(false)
      ->option_text("PATH");
}

void add_sound_flags(CLI::App& app, SoundSwitches& switches) {
  app.add_flag_callback(
      "--no-music", [&switches] { switches.music = false; }, "Start with the music off");
  app.add_flag_callback(
      "--no-effects", [&switches] { switches.effects = false; }, "Start with the other sounds off");
}

void require_input(const std::string& input) {
  if (input.empty()) throw CLI::RequiredError("INPUT");
}

void print_result(std::string_view text) {
  write_text(stdout, text);
  if (std::ferror(stdout) != 0) throw Error("cannot write to standard output");
}

void print_warning(std::string_view text) { write_text(stderr, "warning: " + printable(text) + "\n"); }

}  // namespace paddock::play
