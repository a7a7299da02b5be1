// Blender 3.4 keeps a colour for each corner of each face. Its exporter looks them up by the vertex's number, so the
// nth vertex gets the colour of the nth corner. That cannot be undone, but it can be recognised.
#include "paddock/restore/scrambled_colors.h"

#include <algorithm>
#include <set>

#include "paddock/passes/repair.h"

namespace paddock {
namespace {

constexpr Rgba kUncolored{255, 255, 255, 255};

Rgba color_at(const Primitive& primitive, Index vertex) {
  return primitive.colors.empty() ? kUncolored : primitive.colors[vertex];
}

/// Without their alpha, which Blender may drop.
std::set<Rgba> colors_of(const SceneObject& object) {
  std::set<Rgba> colors;
  for (const ObjectFace& face : object.faces) {
    for (const Index vertex : face.corners()) {
      const Rgba color = color_at(*face.primitive, vertex);
      colors.insert({color[0], color[1], color[2], 0});
    }
  }
  return colors;
}

bool has_one_like(const std::set<Rgba>& colors, Rgba wanted) {
  const auto first = colors.lower_bound({static_cast<std::uint8_t>(std::max(wanted[0] - 1, 0))});
  const auto last = wanted[0] >= 254 ? colors.end() : colors.lower_bound({static_cast<std::uint8_t>(wanted[0] + 2)});
  return colors.contains(wanted) ||
         std::any_of(first, last, [&](Rgba color) { return colors_alike(color, wanted, /*with_alpha=*/false); });
}

/// Nothing if Blender's numbers for the vertices and corners are not known: that takes one untouched primitive.
std::optional<bool> is_scramble_of_original(const SceneObject& original, const SceneObject& edited,
                                            const FaceMatch& match) {
  const Primitive& was = *original.faces.front().primitive;
  const auto has_one_primitive = [](const SceneObject& object) {
    return object.faces.front().primitive == object.faces.back().primitive;
  };
  if (!has_one_primitive(original) || !has_one_primitive(edited) || match.pairs.size() != was.faces.size() ||
      edited.faces.size() != was.faces.size() || !twin_faces(was).empty())
    return std::nullopt;
  // Blender numbers only the vertices that are used.
  std::map<Index, Index> numbers;
  for (const Face& face : was.faces) {
    for (const Index vertex : face) numbers[vertex];
  }
  Index next = 0;
  for (auto& [vertex, number] : numbers) number = next++;
  return std::ranges::all_of(match.pairs, [&](const FacePair& pair) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int corner) {
      const Index number = numbers.at(pair.vertices_before[corner]);
      return colors_alike(color_at(was, was.faces[number / 3][number % 3]),
                          color_at(*pair.after->primitive, pair.vertices_after[corner]), /*with_alpha=*/false);
    });
  });
}

}  // namespace

ColorEdit judge_scrambled_colors(const SceneObject* original, const SceneObject& edited, const FaceMatch& match) {
  const std::set<Rgba> colors = colors_of(edited);
  if (original) {
    const std::set<Rgba> known = colors_of(*original);
    const bool are_all_known = std::ranges::all_of(colors, [&](Rgba color) { return has_one_like(known, color); });
    // A scramble hardly leaves one colour of several, but a fill does.
    const bool is_filled = colors.size() == 1 && known.size() > 1;
    if (are_all_known && is_scramble_of_original(*original, edited, match).value_or(!is_filled)) return ColorEdit::none;
    // A colour that is given to each vertex, and not to each corner, comes through.
    const auto is_kept = [](const FacePair& pair) { return colors_alike(pair, /*with_alpha=*/false); };
    if (match.is_whole() && std::ranges::all_of(match.pairs, is_kept)) return ColorEdit::usable;
  }
  return colors.size() == 1 ? ColorEdit::usable : ColorEdit::garbled;
}

}  // namespace paddock
