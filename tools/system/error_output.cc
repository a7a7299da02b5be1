#include <fcntl.h>
#include <unistd.h>

#include <memory>

#include "system/process.h"

namespace paddock {

void without_error_output(const std::function<void()>& work) {
#ifdef _WIN32
  constexpr const char* kNowhere = "NUL";
#else
  constexpr const char* kNowhere = "/dev/null";
#endif
  const auto restore = [](const int* saved) {
    std::fflush(stderr);
    dup2(*saved, STDERR_FILENO);
    close(*saved);
  };

  std::fflush(stderr);
  const int saved = dup(STDERR_FILENO);
  if (saved < 0) return work();
  const std::unique_ptr<const int, decltype(restore)> guard(&saved, restore);
  if (const int nowhere = open(kNowhere, O_WRONLY); nowhere >= 0) {
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  work();
}

}  // namespace paddock
