#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/scene/verdict.h"

/// A static site that opens from a disk. In each list of files, the page comes first.
namespace paddock::report {

/// What the pages run.
struct Scripts {
  std::string_view page, viewer;
};

/// Returns whether the texture at this path has yet to be written. Scenes share textures.
using ClaimTexture = std::function<bool(const std::string& path)>;

struct PageOptions {
  std::string path;
  std::string sky_path;  ///< Of its sky's page, if there is one.
  std::span<const std::string> warnings, damage;
  ClaimTexture claim_texture;  ///< Empty for a page with no 3D view.
  std::string script;          ///< One more for the page to run, by its path from the site's top.
};

struct ScenePage {
  /// The last is its card: what the index shows of it, kept so that a later run can list it too.
  std::vector<NamedBytes> files;
  std::vector<NamedBytes> textures;
};

/// No picture of a report could show more.
constexpr std::uint32_t kLongestTextureSide = 1024;

constexpr std::string_view kDataSuffix = ".3d.js";
constexpr std::string_view kViewerScript = "viewer.js";
constexpr std::string_view kTextureFolder = "textures/";

inline bool is_3d_data(std::string_view path) { return path.ends_with(kDataSuffix); }
inline bool is_shared_by_3d_views(std::string_view path) {
  return path == kViewerScript || (path.starts_with(kTextureFolder) && path.ends_with(".js") && !is_3d_data(path));
}

constexpr std::string_view kCardSuffix = ".card.json";

/// The parts of the path that a scene's page would like.
std::vector<std::string> page_path(const std::string& id);
ScenePage make_scene_page(const ClassifiedScene& classified, const PageOptions& options);
/// The small JPEG by which a gallery shows it.
Bytes make_card(const ClassifiedScene& classified);

struct ListedPage {
  std::string id, path;
  Bytes card;  ///< Empty for a page of the first release, which has none.
};

/// With the style sheet and the scripts that the pages use. An empty script is left out.
std::vector<NamedBytes> make_index(std::string_view title, std::vector<ListedPage> pages,
                                   std::span<const std::string> failures, const Scripts& scripts);

/// A page's path without its extension.
inline std::string stem_of_page(const std::string& path) { return path.substr(0, path.rfind('.')); }

}  // namespace paddock::report
