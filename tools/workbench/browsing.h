#pragma once

#include "workbench/message.h"
#include "workbench/workspace.h"

/// The requests that only look. Each throws Error.
namespace paddock::workbench {

Reply list_disk(Workspace& workspace, const Request& request);
Reply list_scenes(Workspace& workspace, const Request& request);
Reply list_files(Workspace& workspace, const Request& request);
Reply show_card(Workspace& workspace, const Request& request);
Reply show_entry(Workspace& workspace, const Request& request);
Reply show_picture(Workspace& workspace, const Request& request);
Reply play_sound(Workspace& workspace, const Request& request);
/// The scenes that use an entry.
Reply list_users(Workspace& workspace, const Request& request);
/// The entries that the scene of a page uses.
Reply list_uses(Workspace& workspace, const Request& request);
/// A scene's page, or what that loads.
Reply show_site_file(Workspace& workspace, const Request& request);

}  // namespace paddock::workbench
