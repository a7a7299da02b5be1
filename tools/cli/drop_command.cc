#include "cli/commands.h"
#include "cli/console.h"
#include "cli/summaries.h"
#include "paddock/output/safe_names.h"
#include "paddock/pipeline/report.h"
#include "paddock/report/site/site.h"
#include "system/process.h"

namespace paddock {

ExitStatus run_dropped(const std::vector<std::string>& paths) {
  const fs::path first = fs::absolute(to_path(paths.front()) / "").lexically_normal().parent_path();
  const fs::path name = fs::is_directory(first) ? first.filename() : first.stem();
  const fs::path folder = program_path().parent_path() / "paddock-out" / to_path(safe_name(path_text(name)));

  const InputOptions input{.paths = paths};
  const OutputOptions output{.path = path_text(folder)};
  const ExitStatus exported =
      print_folder_summary(export_scenes(input, output, {.collision = CollisionForm::visible}, console()), "scene", {});
  if (exported == kFailed) return exported;
  print("Drawing the report\n");
  // The export has given the warnings already.
  set_verbosity(true, false);
  const ExitStatus reported = status_of(write_report(input, output, {report::built_scripts()}, console()));
  print(fmt::format("\nThe models are in {}\n", printable(shell_word(output.path))));
  if (reported != kFailed) print("Open index.html there to see them.\n");
  return reported == kDone ? exported : kPartlyDone;
}

}  // namespace paddock
