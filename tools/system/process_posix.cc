#include <unistd.h>

#include <cstdlib>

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
