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
  if (result.done == 0) return status;
  log_note(fmt::format("{}. No repacked file has been tried in a game itself",
                       options.repacking.loose ? "to use it, put it in a spare copy of the game as DataRaw, and add "
                                                 "<datapackOff path='DataRaw'/> to KartRider.xml"
                                               : "to use them, copy them over those of a spare copy of the game"));
  return status;
}

ExitStatus run_mod(const Options& options) {
  return print_mod_summary(make_mod(options.input, options.output, options.modding, console()), options.output.path,
                           options.print);
}

ExitStatus run_embed(const Options& options) {
  return print_embed_summary(embed_packs(options.input.paths, options.output, options.embedding, console()),
                             options.print);
}

}  // namespace paddock
