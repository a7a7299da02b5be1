#include "cli/commands.h"
#include "cli/console.h"
#include "cli/summaries.h"
#include "demo/demo_game.h"
#include "paddock/pipeline/inspect.h"
#include "paddock/pipeline/report.h"
#include "paddock/report/site/site.h"
#include "system/process.h"

namespace paddock {
namespace {

void write_game(const fs::path& root, bool force) {
  const ObservedStage stage(console(), "Making the demo game");
  demo::write_game(root, force);
}

std::string shown_word(const std::string& word) { return printable(shell_word(word)); }

/// It lies beside this program, which may not be on the PATH.
fs::path drive_program() {
  std::error_code error;
  const fs::path own = program_path();
  const fs::path beside = own.parent_path() / to_path("paddock-drive" + path_text(own.extension()));
  if (own.empty() || !fs::exists(beside, error)) return "paddock-drive";
  return lies_within(beside, fs::current_path()) ? fs::path(".") / fs::proximate(beside) : beside;
}

void require_done(ExitStatus status) {
  if (status != kDone) throw Error("the demo stopped there");
}

}  // namespace

ExitStatus run_demo(const Options& options) {
  const fs::path root = to_path(options.output.path.empty() ? "paddock-demo" : options.output.path);
  const InputOptions game{
      .paths = {path_text(root / "game")}, .read = {.scope = Scope::all}, .jobs = options.input.jobs};
  const auto say = [&](const std::string& text) {
    if (!options.print.quiet) print(text);
  };
  // Shows the line that a user would type for a step.
  const auto output_of = [&](std::string_view command, const char* name, std::string_view flags = "") {
    say(fmt::format("\n$ paddock {} {} --all -o {}{}\n", command, shown_word(game.paths[0]),
                    shown_word(path_text(root / name)), flags));
    return OutputOptions{path_text(root / name), options.output.force};
  };

  write_game(root, options.output.force);
  say(fmt::format("Wrote a small original game, in the real formats, to {}\n", printable(game.paths[0])));
  say(fmt::format("\n$ paddock census {} --only {}\n", shown_word(game.paths[0]), demo::kTrackId));
  const CensusResult census = count_faces({.paths = game.paths, .only = {std::string(demo::kTrackId)}}, console());
  require_done(status_of(census));
  say(census_table(census.scenes, /*by_scene=*/false));
  require_done(
      print_folder_summary(export_scenes(game, output_of("export", "export"), {}, console()), "scene", options.print));
  require_done(print_report_summary(
      write_report(game, output_of("report", "report"), {report::built_scripts()}, console()), options.print));
  const OutputOptions pack = output_of("pack", "demo.pdk", " --sounds --add HUD");
  require_done(print_pack_summary(write_pack(game, pack, {.add = {"HUD"}, .sounds = true}, console()), pack.path,
                                  options.print));
  say(fmt::format("\nNow choose a track and race:\n\n  {} {}\n", shown_word(path_text(drive_program())),
                  shown_word(pack.path)));
  return kDone;
}

}  // namespace paddock
