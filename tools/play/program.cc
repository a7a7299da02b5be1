#include "play/program.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <fmt/core.h>
#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "system/process.h"

namespace paddock::play {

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
    const auto* own = dynamic_cast<const Error*>(&error);
    write_text(stderr, "error: " + printable((own && !own->file().empty() ? "" : input + ": ") + error.what()) + "\n");
    return 1;
  }
}

std::unique_ptr<OutputFile> output_at(const std::string& path, FileKind kind, const std::vector<std::string>& inputs) {
  if (path.empty()) return nullptr;
  Sources sources;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(to_path(input))) sources.given.push_back(to_path(input));
  }
  return std::make_unique<OutputFile>(to_path(path), kind, Force::not_offered, sources);
}

void print_result(std::string_view text) {
  write_text(stdout, text);
  if (std::ferror(stdout) != 0) throw Error("cannot write to standard output");
}

void print_warning(std::string_view text) { write_text(stderr, "warning: " + printable(text) + "\n"); }

}  // namespace paddock::play
