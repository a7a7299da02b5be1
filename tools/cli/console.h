#pragma once

#include <string_view>

#include "paddock/pipeline/observer.h"

/// Results go to standard output, and all else to standard error. Any thread may call these.
namespace paddock {

/// As it is: the caller has made text from a game printable.
void print(std::string_view text);
/// Throws Error if standard output has failed, so that a full disk does not pass for success.
void flush_output();

void set_verbosity(bool quiet, bool verbose);
void log_error(std::string_view message);
void log_note(std::string_view message);

/// Shows a run's messages, and its progress if standard error is a terminal. While items are being worked on, the first
/// Ctrl-C cancels the run, which lets those under way finish. A second ends the program at once.
Observer& console();

}  // namespace paddock
