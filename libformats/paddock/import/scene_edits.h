#pragma once

#include "paddock/compare/compare.h"
#include "paddock/import/importer.h"

/// What passes between `repack` and a format that can write an edited scene back.
namespace paddock {

struct EditContext {
  /// Whether the user has given a file to take the place of this one.
  std::function<bool(const File&)> is_asked_for;
  /// Whether another of the user's changes has a say in this file of the game.
  std::function<bool(const File&)> is_changed_elsewhere;
  /// With the changes that have been found so far.
  std::function<SourcePtr(const File&)> open;
  /// Whether the user has given a file with this name, whatever its extension, beside the edited scene.
  std::function<bool(std::string_view stem)> is_given_beside;
  /// The course of such a file, if it is a scene that has one; or null.
  std::function<const Course*(std::string_view stem)> course_beside;
  /// A picture of a whole scene, of this width and height.
  std::function<Pixels(const ClassifiedScene&, std::uint32_t, std::uint32_t)> draw;
};

struct EditedFile {
  const File* replaces = nullptr;  ///< Null for a new file, which goes beside the scene's own.
  std::string name;
  Bytes bytes;
  const File* made_from = nullptr;  ///< For a new file, one of the game's of which it holds much.
  ImagePtr picture;                 ///< What `bytes` have been encoded from, if that loses anything.
};

struct AppliedEdits {
  std::vector<EditedFile> files;  ///< None if nothing differs that can be written.
  /// What was asked, in the game's own terms. The scene that is read back must mean the same, or edits have been lost.
  ClassifiedScene expected;
  /// Gives `expected` what the edit leaves to the game, such as an untouched picture, from the scene that is read back.
  std::function<void(Scene& expected, const Scene& found)> adopt;
  CompareOptions comparison{.with_marker_models = false};
  /// The id under which the game's menus must then show the scene as `expected` says; empty if they stay as they are.
  std::string menu_id;
  Differences losses;  ///< Those that are known already, and are no part of `expected`.
  Warnings warnings;
};

}  // namespace paddock
