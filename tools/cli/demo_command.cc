#include "cli/commands.h"
#include "cli/console.h"
#include "demo/demo_game.h"
#include "files/output_folder.h"
#include "system/process.h"

namespace paddock {
namespace {

void write_game(const fs::path& root, bool force) {
  const Progress progress("Making the demo game");
  OutputFolder folder(root, "demo", force);
  ManifestItem item{.id = "game"};
  for (const NamedBytes& file : demo::make_game())
    item.outputs.push_back(folder.write("game/" + file.path, file.bytes));
  folder.finish({item}, {});
}

std::string typed(const std::string& word) { return printable(shell_word(word)); }

/// It lies beside this program, which may not be on the PATH.
fs::path drive_program() {
  std::error_code error;
  const fs::path own = program_path();
  const fs::path beside = own.parent_path() / to_path("paddock-drive" + path_text(own.extension()));
  if (own.empty() || !fs::exists(beside, error)) return "paddock-drive";
  return lies_within(beside, fs::current_path()) ? fs::path(".") / fs::proximate(beside) : beside;
}

/// Runs a command, showing the line that a user would type for it.
class Steps {
 public:
  Steps(const Options& options, const fs::path& game) : base_(options) {
    base_.inputs = {path_text(game)};
    base_.output.clear();
  }

  Options with_output(const fs::path& path) const {
    Options options = base_;
    options.output = path_text(path);
    return options;
  }

  void run(std::string_view command, ExitStatus (*function)(const Options&), const Options& options) const {
    std::string line = fmt::format("\n$ paddock {} {}", command, typed(options.inputs.front()));
    for (const std::string& glob : options.only) line += " --only " + glob;
    if (!options.output.empty()) line += " -o " + typed(options.output);
    if (!options.quiet) print(line + "\n");
    if (function(options) != kDone) throw Error(fmt::format("the demo stopped at `paddock {}`", command));
  }

 private:
  Options base_;
};

}  // namespace

ExitStatus run_demo(const Options& options) {
  const fs::path root = to_path(options.output.empty() ? "paddock-demo" : options.output);
  write_game(root, options.force);
  if (!options.quiet)
    print(
        fmt::format("Wrote a small original game, in the real formats, to {}\n", printable(path_text(root / "game"))));

  const Steps steps(options, root / "game");
  Options census = steps.with_output({});
  census.only = {std::string(demo::kTrackId)};
  if (!options.quiet) steps.run("census", run_census, census);
  steps.run("export", run_export, steps.with_output(root / "export"));
  steps.run("report", run_report, steps.with_output(root / "report"));
  steps.run("pack", run_pack, steps.with_output(root / "demo.pdk"));
  if (!options.quiet)
    print(fmt::format("\nNow drive it, with the arrow keys or --autopilot:\n\n  {} {} --scene {}\n",
                      typed(path_text(drive_program())), typed(path_text(root / "demo.pdk")), demo::kTrackId));
  return kDone;
}

}  // namespace paddock
