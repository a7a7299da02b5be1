#pragma once

#include <functional>
#include <memory>

#include "workbench/message.h"

namespace paddock::workbench {

/// Listens on the loopback, and lets through only the requests of its own pages. See docs/workbench.md.
class Server {
 public:
  /// Any thread may call it. What it throws is sent as an error.
  using Handler = std::function<Reply(const Request&)>;

  /// Port 0 is any free one. Throws Error if the port is taken.
  Server(int port, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  std::string address() const;
  /// Leads to address(), once. It is for a browser's command line, which the machine's other users can read.
  std::string one_time_address() const;

  /// Until stop().
  void run();
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace paddock::workbench
