#include <cstdlib>

#include "play/font.h"

namespace paddock::play {

std::optional<FontFile> system_font(Script script) {
  const wchar_t* windows = _wgetenv(L"WINDIR");
  const fs::path path =
      fs::path(windows ? windows : L"") / "Fonts" / (script == Script::korean ? "malgunbd.ttf" : "msyhbd.ttc");
  return fs::exists(path) ? std::optional(FontFile{path}) : std::nullopt;
}

}  // namespace paddock::play
