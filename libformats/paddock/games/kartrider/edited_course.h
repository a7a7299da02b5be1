#pragma once

#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// If the gates or the centre lines have been edited, returns a road with an element for each gate, and puts the XML
/// that walks it into `settings`. The gates must form one ring, whose branches each join again.
std::optional<one_s::TrackObject> write_course(const TrackEdit& edit, XmlElement& settings);

}  // namespace paddock::kartrider
