#include "paddock/base/file_names.h"

#include <algorithm>

#include "paddock/base/text.h"

namespace paddock {

std::string_view stem_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

std::string extension_of(std::string_view name) {
  return fold_case(name.substr(std::min(stem_of(name).size() + 1, name.size())));
}

bool has_extension_among(std::string_view name, std::string_view list) {
  const std::string extension = extension_of(name);
  const auto extensions = split(list, ' ');
  return !extension.empty() && std::ranges::find(extensions, extension) != extensions.end();
}

}  // namespace paddock
