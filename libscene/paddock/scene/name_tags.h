#pragma once

#include <string>

#include "paddock/base/attributes.h"

namespace paddock {

/// A name that carries tags, as in "kerb [solid stone surface=dirt]". Names are all that a modelling program is sure to
/// keep. A tag that is a lone word has an empty value. See docs/editing.md.
struct TaggedName {
  std::string base;
  Attributes tags;
};

/// Tags are parted by spaces or commas.
Attributes parse_tags(std::string_view text);
std::string tags_text(const Attributes& tags);

/// A copy's number after the brackets is dropped.
TaggedName parse_tagged_name(std::string_view name);
/// Shortens the base, and then drops the last tags, until Blender would keep all of it.
std::string tagged_name(std::string_view base, Attributes tags);

/// Whether tagged_name() drops none of them.
bool all_tags_fit(const Attributes& tags);

/// Blender tells copies apart by ".001", ".002" and so on.
std::string_view without_copy_number(std::string_view name);

/// A game's name for a node, changed so that it says nothing by this convention.
std::string neutral_name(std::string name);

/// The name under which it went into an export for editing, whatever numbers have been added to it since.
std::string plain_name(const std::string& name);

/// A format whose meshes are small, or have one material each, holds the rest of an object's faces in children that
/// are named like "road@part2".
std::string part_name(std::string_view whole, std::size_t number);
bool is_part_name(std::string_view name);

/// The longest name that Blender 3 keeps whole, with room for a copy's number.
constexpr std::size_t kLongestEditableName = 59;

}  // namespace paddock
