#pragma once

#include <string>
#include <vector>

#include "paddock/io/disk.h"

/// What the programs need from the system, and Windows does differently.
namespace paddock {

/// The arguments in UTF-8, without the program's name. Call it first: it also sets up the heap and the console.
std::vector<std::string> start_process(int argc, char** argv);

/// Empty if the system does not say.
fs::path program_path();

bool is_terminal(std::FILE* stream);

/// Writes UTF-8, so that a terminal shows it as that, and flushes. A failure is left in the stream's error flag.
void write_text(std::FILE* stream, std::string_view text);

/// Whether files can be dropped on the program, which then gets their paths and nothing else.
bool takes_dropped_files();

/// Whether the console window was opened for this program, and so closes when it ends, as after a double click.
bool owns_its_console();

/// A path, quoted where the system's shell would need it.
std::string shell_word(const std::string& text);

}  // namespace paddock
