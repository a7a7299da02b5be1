#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

/// Results go to standard output, and all else to standard error. Any thread may call these.
namespace paddock {

/// As it is: the caller has made text from a game printable.
void print(std::string_view text);
/// Throws Error if standard output has failed, so that a full disk does not pass for success.
void flush_output();

void set_verbosity(bool quiet, bool verbose);
void log_error(std::string_view message);
void log_warning(std::string_view message);
void log_note(std::string_view message);
void log_detail(std::string_view message);

std::string describe(const std::exception& error);

/// A line that keeps itself up to date while it lives, if standard error is a terminal.
class Progress {
 public:
  explicit Progress(std::string activity, std::size_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin(std::string item);
  void advance() { ++done_; }

 private:
  void animate();

  std::string activity_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::string item_;
  bool finished_ = false;
  std::thread painter_;
};

}  // namespace paddock
