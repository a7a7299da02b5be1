#pragma once

#include "paddock/games/kartrider/table.h"

namespace paddock::kartrider {

/// Every parameter of the simulation, as the game would drive the kart, and then the file's other attributes. A later
/// kart's are those of the standard speed class. A kart whose `file` says nothing gets those of the default kart.
Attributes whole_parameters(const Table& file, Warnings& warnings);

/// Whether Paddock does anything with an attribute of a kart's parameters.
bool is_used_parameter(std::string_view name);

/// Warns of each new parameter of a kart whose name is nearly that of a known one.
void check_parameter_names(const XmlElement& before, const XmlElement& after, Warnings& warnings);

}  // namespace paddock::kartrider
