#pragma once

#include <functional>
#include <string>
#include <vector>

#include "paddock/io/disk.h"

/// What the programs need from the system, and Windows does differently.
namespace paddock {

/// The arguments in UTF-8, without the program's name. Call it first: it also sets up the heap and the console.
std::vector<std::string> start_process(int argc, char** argv);

/// Empty if the system does not say.
fs::path program_path();

/// For a program that runs for hours on many threads: each would otherwise keep all the memory that it once needed.
void use_little_heap();

fs::path home_folder();
/// Paddock's own folder among the user's data, which may not be there yet.
fs::path user_data_folder();
/// The tops of the disks, where a system has several.
std::vector<std::string> disk_roots();

constexpr std::size_t kMostOutput = 16384;

struct ProgramEnd {
  int status = 0;
  std::string output;  ///< The start of what it has printed.
};
/// Without a shell, and waits for it. Throws Error if it cannot be started.
ProgramEnd run_other_program(const std::vector<std::string>& words);
/// Does not wait.
void open_in_browser(const std::string& address);

bool is_terminal(std::FILE* stream);

/// Writes UTF-8, so that a terminal shows it as that, and flushes. A failure is left in the stream's error flag.
void write_text(std::FILE* stream, std::string_view text);

/// For a library that prints its own complaints. No other thread should be printing.
void without_error_output(const std::function<void()>& work);

/// Whether files can be dropped on the program, which then gets their paths and nothing else.
bool takes_dropped_files();

/// Whether the console window was opened for this program, and so closes when it ends, as after a double click.
bool owns_its_console();

/// A path, quoted where the system's shell would need it.
std::string shell_word(const std::string& text);

}  // namespace paddock
