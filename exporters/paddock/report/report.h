#pragma once

#include <span>
#include <string>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/scene/verdict.h"

/// A static site that opens from a disk. In each list of files, the page comes first.
namespace paddock::report {

/// What the index shows of a scene.
struct Card {
  std::string id, page, picture, summary;
  std::string keywords;  ///< What else a search finds it by.
  bool has_collision = false;
  std::size_t warnings = 0;
};

struct ScenePage {
  Card card;
  std::vector<NamedBytes> files;
};

/// The parts of the path that a scene's page would like.
std::vector<std::string> page_path(const std::string& id);
ScenePage make_scene_page(const ClassifiedScene& classified, std::span<const std::string> warnings,
                          const std::string& path);
/// With the style sheet and script that every page uses.
std::vector<NamedBytes> make_index(std::string_view title, std::vector<Card> cards,
                                   std::span<const std::string> failures);

}  // namespace paddock::report
