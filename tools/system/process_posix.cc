#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <thread>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "system/process.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace paddock {
namespace {

/// Left alone, glibc hands every large array back to the kernel, and faulting them in again takes a third of a run.
void keep_the_heap_warm() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr int kMebibyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, 64 * kMebibyte);
  constexpr std::size_t kFirstStretch = 24 * kMebibyte;
  void* stretch = std::aligned_alloc(sysconf(_SC_PAGESIZE), kFirstStretch);
  if (stretch) madvise(stretch, kFirstStretch, MADV_HUGEPAGE);
  std::free(stretch);
#endif
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
  keep_the_heap_warm();
  return {argv + std::min(argc, 1), argv + argc};
}

fs::path program_path() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error);
}

void use_little_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home && *home ? fs::path(home) : fs::current_path();
}

fs::path user_data_folder() {
  const char* data = std::getenv("XDG_DATA_HOME");
  return (data && *data == '/' ? fs::path(data) : home_folder() / ".local/share") / "paddock";
}

std::vector<std::string> disk_roots() { return {}; }

ProgramEnd run_other_program(const std::vector<std::string>& words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  // A file, as a pipe would end the other program when this one ends.
  const FileHandle output(std::tmpfile());
  if (!output) throw Error(words.at(0), std::strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), stream);
#ifdef __GLIBC__
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error(words.at(0), std::strerror(error));
  ProgramEnd end{.output = std::string(kMostOutput, 0)};
  waitpid(child, &end.status, 0);
  std::rewind(output.get());
  end.output.resize(std::fread(end.output.data(), 1, end.output.size(), output.get()));
  return end;
}

void open_in_browser(const std::string& address) {
  std::thread([address] {
    try {
      run_other_program({"xdg-open", address});
    } catch (const Error& error) {
      write_text(stderr, std::string("warning: no browser can be started: ") + error.what() + "\n");
    }
  }).detach();
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void write_text(std::FILE* stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

bool takes_dropped_files() { return false; }

bool owns_its_console() { return false; }

std::string shell_word(const std::string& text) {
  const bool is_plain = text.find_first_of(" \t'\"\\$`&|;<>()*?[]{}!#~") == std::string::npos;
  return is_plain ? text : "'" + join(split(text, '\''), R"('\'')") + "'";
}

}  // namespace paddock
