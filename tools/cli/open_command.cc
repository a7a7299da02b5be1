#include "cli/commands.h"
#include "cli/console.h"
#include "system/process.h"
#include "workbench/workbench.h"

namespace paddock {

ExitStatus run_open(const Options& options) {
  use_little_heap();
  workbench::Workbench bench(user_data_folder(), options.port);
  if (!options.input.paths.empty()) bench.workspace().open(options.input.paths.front());
  print(bench.server().address() + "\n");
  flush_output();
  log_note("the workbench is at that address. To stop it, press Quit there, or Ctrl-C here");
  if (!options.without_browser) open_in_browser(bench.server().one_time_address());
  bench.server().run();
  return kDone;
}

}  // namespace paddock
