#include "cli/commands.h"
#include "cli/console.h"
#include "files/safe_names.h"
#include "system/process.h"

namespace paddock {

ExitStatus run_dropped(const std::vector<std::string>& paths) {
  const fs::path first = fs::absolute(to_path(paths.front()) / "").lexically_normal().parent_path();
  const fs::path name = fs::is_directory(first) ? first.filename() : first.stem();
  const fs::path folder = program_path().parent_path() / "paddock-out" / to_path(safe_name(path_text(name)));

  Options options{.inputs = paths, .output = path_text(folder), .collision = CollisionForm::visible};
  const ExitStatus exported = run_export(options);
  if (exported == kFailed) return exported;
  print("Drawing the report\n");
  // The export has given the warnings already.
  options.quiet = true;
  set_verbosity(true, false);
  const ExitStatus reported = run_report(options);
  print(fmt::format("\nThe models are in {}\n", printable(shell_word(options.output))));
  if (reported != kFailed) print("Open index.html there to see them.\n");
  return reported == kDone ? exported : kPartlyDone;
}

}  // namespace paddock
