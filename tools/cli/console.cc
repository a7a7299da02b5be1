#include "cli/console.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <chrono>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "system/process.h"

namespace paddock {
namespace {

constexpr std::size_t kLineWidth = 79;

struct Terminal {
  Terminal() { logger.set_pattern("%^%l:%$ %v"); }

  /// With spaces, not an escape sequence, which old Windows consoles would print.
  void show_progress(const std::string& line) {
    if (line.empty() && shown_width == 0) return;
    write_text(stderr, "\r" + std::string(shown_width, ' ') + "\r" + line);
    shown_width = display_width(line);
  }

  std::mutex mutex;
  spdlog::logger logger{"paddock", std::make_shared<spdlog::sinks::stderr_color_sink_st>()};
  std::size_t shown_width = 0;
};

Terminal& terminal() {
  static Terminal instance;
  return instance;
}

void log(spdlog::level::level_enum level, std::string_view message) {
  Terminal& out = terminal();
  const std::lock_guard lock(out.mutex);
  if (!out.logger.should_log(level)) return;
  out.show_progress("");
  out.logger.log(level, "{}", printable(message));
}

std::string fitted(const std::string& text) {
  std::string line;
  for (const char32_t code : code_points(printable(text))) {
    if (display_width(line) + 2 > kLineWidth) break;
    append_utf8(line, code);
  }
  return line;
}

}  // namespace

void print(std::string_view text) {
  const std::lock_guard lock(terminal().mutex);
  terminal().show_progress("");
  write_text(stdout, text);
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw Error("cannot write to standard output");
}

void set_verbosity(bool quiet, bool verbose) {
  terminal().logger.set_level(quiet ? spdlog::level::err : verbose ? spdlog::level::debug : spdlog::level::info);
}

void log_error(std::string_view message) { log(spdlog::level::err, message); }
void log_warning(std::string_view message) { log(spdlog::level::warn, message); }
void log_note(std::string_view message) { log(spdlog::level::info, message); }
void log_detail(std::string_view message) { log(spdlog::level::debug, message); }

std::string describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "not enough memory" : error.what();
}

Progress::Progress(std::string activity, std::size_t total) : activity_(std::move(activity)), total_(total) {
  if (is_terminal(stderr) && terminal().logger.should_log(spdlog::level::info))
    painter_ = std::thread([this] { animate(); });
}

Progress::~Progress() {
  if (!painter_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  wake_.notify_one();
  painter_.join();
  const std::lock_guard lock(terminal().mutex);
  terminal().show_progress("");
}

void Progress::begin(std::string item) {
  const std::lock_guard lock(mutex_);
  item_ = std::move(item);
}

void Progress::animate() {
  using namespace std::chrono_literals;
  constexpr std::size_t kBarWidth = 20;
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  do {
    std::string line = activity_;
    if (total_ > 0) {
      const std::size_t done = done_;
      line += fmt::format(" [{:<{}}] {}/{}", std::string(done * kBarWidth / total_, '#'), kBarWidth, done, total_);
    }
    line += fmt::format(" {}s {}", (std::chrono::steady_clock::now() - start) / 1s, item_);
    const std::lock_guard terminal_lock(terminal().mutex);
    terminal().show_progress(fitted(line));
  } while (!wake_.wait_for(lock, 100ms, [this] { return finished_; }));
}

}  // namespace paddock
