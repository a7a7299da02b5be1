#include <fontconfig/fontconfig.h>

#include "play/font.h"

namespace paddock::play {

std::optional<FontFile> system_font(Script script) {
  using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(), FcConfigDestroy);
  // It must have the syllable at U+AC00, or the simplified character at U+8F66.
  const char* pattern = script == Script::korean ? "NanumGothic,sans-serif:bold:lang=ko:charset=ac00"
                                                 : "sans-serif:lang=zh-cn:charset=8f66";
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(pattern)), FcPatternDestroy);
  FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern match(FcFontMatch(config.get(), wanted.get(), &result), FcPatternDestroy);
  FcChar8* path = nullptr;
  int index = 0;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &path) != FcResultMatch) return std::nullopt;
  FcPatternGetInteger(match.get(), FC_INDEX, 0, &index);
  // The high half names an instance of a variable font.
  return FontFile{reinterpret_cast<const char*>(path), index & 0xFFFF};
}

}  // namespace paddock::play
