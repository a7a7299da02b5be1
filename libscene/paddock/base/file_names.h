#pragma once

#include <string>
#include <string_view>

namespace paddock {

/// A folder that has this file holds Paddock's own output.
constexpr std::string_view kManifestName = "paddock-manifest.json";

/// A name without its last dot and extension.
std::string_view stem_of(std::string_view name);
/// In lower case and without the dot.
std::string extension_of(std::string_view name);
/// `list` holds extensions in lower case, with spaces between them.
bool has_extension_among(std::string_view name, std::string_view list);

}  // namespace paddock
