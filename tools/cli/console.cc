#include "cli/console.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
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

/// A line that keeps itself up to date while it lives.
class ProgressLine {
 public:
  ProgressLine(std::string_view activity, std::size_t total)
      : activity_(activity), total_(total), painter_([this](const std::stop_token& stop) { animate(stop); }) {}

  void begin(std::string_view item) {
    const std::lock_guard lock(mutex_);
    item_ = item;
  }
  void advance() { ++done_; }

 private:
  void animate(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    constexpr std::size_t kBarWidth = 20;
    const auto start = std::chrono::steady_clock::now();
    const auto show = [](const std::string& line) {
      const std::lock_guard lock(terminal().mutex);
      terminal().show_progress(fitted(line));
    };
    std::condition_variable_any wake;
    std::unique_lock lock(mutex_);
    do {
      std::string line = activity_;
      if (total_ > 0) {
        const std::size_t done = done_;
        line += fmt::format(" [{:<{}}] {}/{}", std::string(done * kBarWidth / total_, '#'), kBarWidth, done, total_);
      }
      show(fmt::format("{} {}s {}", line, (std::chrono::steady_clock::now() - start) / 1s, item_));
    } while (!wake.wait_for(lock, stop, 100ms, [&] { return stop.stop_requested(); }));
    show("");
  }

  std::string activity_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
  std::mutex mutex_;
  std::string item_;
  std::jthread painter_;  ///< Last, so that it stops before the rest is destroyed.
};

std::atomic<bool> interrupted = false;

extern "C" void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

class ConsoleObserver final : public Observer {
 public:
  void on_failure(const Error& error) override { log_error(error.what()); }
  void on_message(MessageLevel level, std::string_view text) override {
    log(level == MessageLevel::warning ? spdlog::level::warn
        : level == MessageLevel::note  ? spdlog::level::info
                                       : spdlog::level::debug,
        text);
  }

  void on_stage_begin(std::string_view activity, std::size_t items) override {
    if (is_terminal(stderr) && terminal().logger.should_log(spdlog::level::info)) progress_.emplace(activity, items);
    if (items > 0) earlier_handlers_ = {std::signal(SIGINT, on_interrupt), std::signal(SIGTERM, on_interrupt)};
  }
  void on_item_begin(std::string_view name) override {
    if (progress_) progress_->begin(name);
  }
  void on_item_end() override {
    if (progress_) progress_->advance();
  }
  void on_stage_end() override {
    progress_.reset();
    if (const auto earlier = std::exchange(earlier_handlers_, std::nullopt)) {
      std::signal(SIGINT, earlier->first);
      std::signal(SIGTERM, earlier->second);
    }
  }

  bool is_cancelled() override { return interrupted; }

 private:
  std::optional<ProgressLine> progress_;
  std::optional<std::pair<void (*)(int), void (*)(int)>> earlier_handlers_;
};

}  // namespace

void print(std::string_view text) {
  const std::lock_guard lock(terminal().mutex);
  terminal().show_progress("");
  write_text(stdout, printable_lines(text));
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw Error("cannot write to standard output");
}

void set_verbosity(bool quiet, bool verbose) {
  terminal().logger.set_level(quiet ? spdlog::level::err : verbose ? spdlog::level::debug : spdlog::level::info);
}

void log_error(std::string_view message) { log(spdlog::level::err, message); }
void log_note(std::string_view message) { log(spdlog::level::info, message); }

Observer& console() {
  static ConsoleObserver observer;
  return observer;
}

}  // namespace paddock
