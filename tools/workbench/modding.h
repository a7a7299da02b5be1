#pragma once

#include "workbench/message.h"
#include "workbench/workspace.h"

/// The requests about the open mod. Each throws Error.
namespace paddock::workbench {

/// As `diff` gives them, each with the mod's file that it comes from.
Reply list_changes(Workspace& workspace, const Request& request);
/// A file that the game cannot take is refused, and leaves the mod as it was.
Reply replace_entry(Workspace& workspace, const Request& request);
Reply add_shared_mod(Workspace& workspace, const Request& request);
Reply undo_change(Workspace& workspace, const Request& request);
/// Starts paddock-drive, and waits only long enough to hear whether it has failed.
Reply drive(Workspace& workspace, const Request& request);

}  // namespace paddock::workbench
