#pragma once

#include "paddock.h"
#include "paddock/scene/scene.h"

/// The members of a Scene for which a pack's records have no field. They are stored among the attributes, under names
/// that begin with "paddock:", and are text nowhere else. See docs/formats/pack.md.
namespace paddock {

Attributes attributes_with_notes(const Scene& scene);
Attributes attributes_with_notes(const Node& node);
Attributes attributes_with_notes(const Material& material);

/// Each moves the notes out of the attributes that have been read from a pack.
void take_notes(Scene& scene, const pdk_scene* stored);
void take_notes(Node& node);
void take_notes(Material& material);

/// Whether an attribute of this name would be taken for a note.
bool is_note(std::string_view name);

MenuEntry menu_in_notes(const Attributes& attributes);
SceneKind kind_of(const pdk_scene* scene);
GameFacts game_facts_of(const pdk_scene* scene);

}  // namespace paddock
