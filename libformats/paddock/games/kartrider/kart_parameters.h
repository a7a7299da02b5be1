#pragma once

#include "paddock/games/kartrider/table.h"

namespace paddock::kartrider {

/// Every parameter of the simulation, as the game would drive the kart, and then the file's other attributes. A later
/// kart's are those of the standard speed class. A kart whose `file` says nothing gets those of its client's plain
/// kart.
Attributes whole_parameters(const Table& file, bool is_of_a_later_client, Warnings& warnings);

/// The first exports and packs have a kart's parameters as its file does. This makes them whole.
void complete_early_parameters(Scene& scene);

/// Whether Paddock does anything with an attribute of a kart's parameters.
bool is_used_parameter(std::string_view name);

/// Warns of each new parameter of a kart whose name is nearly that of a known one.
void check_parameter_names(const XmlElement& before, const XmlElement& after, Warnings& warnings);

}  // namespace paddock::kartrider
