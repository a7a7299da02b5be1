#pragma once

#include <span>
#include <string_view>

#include "paddock/scene/scene.h"

namespace paddock {

/// Makes a primitive that comes straight from a file valid: drops faces with a bad index or point; zeroes UVs that are
/// not finite; gives normals unit length. Losses are warned of under `name`.
void repair(Primitive& primitive, std::string_view name, Warnings& warnings);

/// Names each bone once, with weights that add up to 1. Returns false if that changes it by more than rounding.
bool repair(Influence& influence, std::size_t bone_count);

/// The given faces with only the vertices that they use, in order of first use.
Primitive subset(const Primitive& primitive, std::span<const Index> faces);

/// No faces, and the vertices that `kept` lists. It may list one several times.
Primitive with_vertices(const Primitive& primitive, const std::vector<Index>& kept);

/// The faces that use the same three vertices as an earlier one, such as the back of a sign.
std::vector<Index> twin_faces(const Primitive& primitive);
/// Each of those gets vertices of its own.
Primitive with_separate_twins(const Primitive& primitive);

Primitive with_flat_normals(const Primitive& primitive);

void reverse_winding(Primitive& primitive);

}  // namespace paddock
