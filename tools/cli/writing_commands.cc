#include "cli/commands.h"
#include "cli/console.h"
#include "cli/summaries.h"
#include "paddock/pipeline/repack.h"
#include "paddock/pipeline/report.h"
#include "paddock/report/site/site.h"

namespace paddock {

ExitStatus run_extract(const Options& options) {
  return print_folder_summary(extract_entries(options.input, options.output, options.extracting, console()), "file",
                              options.print);
}

ExitStatus run_export(const Options& options) {
  return print_folder_summary(export_scenes(options.input, options.output, options.exporting, console()), "scene",
                              options.print);
}

ExitStatus run_report(const Options& options) {
  return print_report_summary(
      write_report(options.input, options.output, {report::built_scripts(), !options.without_3d}, console()),
      options.print);
}

ExitStatus run_pack(const Options& options) {
  return print_pack_summary(write_pack(options.input, options.output, options.packing, console()), options.output.path,
                            options.print);
}

ExitStatus run_repack(const Options& options) {
  const RepackResult result = repack(options.input, options.output, options.repacking, console());
  const ExitStatus status = print_repack_summary(result, options.print);
  if (result.done > 0)
    log_note(
        "to use them, copy them over those of a spare copy of the game. No repacked file has been tried in a game "
        "itself");
  return status;
}

ExitStatus run_embed(const Options& options) {
  return print_embed_summary(embed_packs(options.input.paths, options.output, options.embedding, console()),
                             options.print);
}

}  // namespace paddock
