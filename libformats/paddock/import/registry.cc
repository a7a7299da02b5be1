#include "paddock/import/registry.h"

#include <algorithm>

namespace paddock {

const Format* Registry::detect(std::string_view name, const Source& source) const {
  const Bytes head = source.head();
  for (const Format* format : formats) {
    if (format->detect({name, head, source})) return format;
  }
  // A file that only its extension gives away is damaged, and its reader will say how.
  if (head.empty()) return nullptr;
  for (const Format* format : formats) {
    if (has_extension_among(name, format->own_extensions)) return format;
  }
  return nullptr;
}

bool Registry::is_named_as_source(std::string_view name) const {
  return std::ranges::any_of(formats, [&](const Format* format) {
    return (format->import || format->open) &&
           (has_extension_among(name, format->own_extensions) || has_extension_among(name, format->shared_extensions));
  });
}

}  // namespace paddock
