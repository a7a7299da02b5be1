#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// The words for what a face is.
namespace paddock {

enum class Tag : std::uint8_t { none, ground, wall, ceiling };
enum class Role : std::uint8_t { none, gate, trigger, marker, template_ };

constexpr std::array<std::string_view, 4> kTagNames{"none", "ground", "wall", "ceiling"};
constexpr std::array<std::string_view, 5> kRoleNames{"none", "gate", "trigger", "marker", "template"};
inline std::string_view name_of(Tag tag) { return kTagNames.at(static_cast<std::size_t>(tag)); }
inline std::string_view name_of(Role role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

/// Why a property has its value.
struct Reason {
  std::string rule;    ///< Empty where no rule spoke, and the source or the default holds.
  bool guess = false;  ///< From a name, not from a fact in the file.
  bool operator==(const Reason&) const = default;
};

/// What an author has said that faces are, by the tags in a name. Rules can overrule it, but a guess cannot.
struct Statement {
  std::optional<bool> solid, drawn;
  Tag tag = Tag::none;  ///< Overrides the slope.
  std::string material_class;
  Role role = Role::none;
  std::string marker_kind;
  Reason reason;

  bool operator==(const Statement&) const = default;
};

}  // namespace paddock
