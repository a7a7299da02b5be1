#pragma once

#include "workbench/job.h"
#include "workbench/server.h"
#include "workbench/workspace.h"

namespace paddock::workbench {

/// What `paddock open` runs.
class Workbench {
 public:
  /// `data` is the folder for what is remembered. Throws as a Server does.
  Workbench(const fs::path& data, int port);

  Workspace& workspace() { return workspace_; }
  Server& server() { return server_; }

 private:
  Reply answer(const Request& request);
  Reply get(const Request& request);
  void post(const Request& request);
  void start_job(const Json& asked);

  Workspace workspace_;
  Job job_;
  Server server_;
};

}  // namespace paddock::workbench
