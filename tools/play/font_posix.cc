#include <fontconfig/fontconfig.h>

#include <algorithm>

#include "play/font.h"

namespace paddock::play {
namespace {

/// Dear ImGui draws only outlines, and aborts on a file that does not begin as TrueType or OpenType does.
bool can_be_drawn(FcPattern* font, const char* path) {
  FcBool has_outlines = FcFalse;
  FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
  const FileHandle file = try_open_file(path, "rb");
  std::array<char, 4> start{};
  constexpr std::array<std::string_view, 4> kStarts{std::string_view("\0\1\0\0", 4), "true", "OTTO", "ttcf"};
  return has_outlines == FcTrue && file && std::fread(start.data(), start.size(), 1, file.get()) == 1 &&
         std::ranges::count(kStarts, std::string_view(start.data(), start.size())) > 0;
}

}  // namespace

std::optional<FontFile> system_font(Script script) {
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(), FcConfigDestroy);
  // It must have the syllable at U+AC00, or the simplified character at U+8F66.
  const char* pattern = script == Script::korean ? "NanumGothic,sans-serif:bold:lang=ko:charset=ac00"
                                                 : "sans-serif:lang=zh-cn:charset=8f66";
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(FcNameParse(reinterpret_cast<const FcChar8*>(pattern)),
                                                                FcPatternDestroy);
  FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());

  FcResult result{};
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(
      FcFontSort(config.get(), wanted.get(), /*trim=*/FcFalse, nullptr, &result), FcFontSetDestroy);
  for (FcPattern* font : fonts ? std::span(fonts->fonts, fonts->nfont) : std::span<FcPattern*>()) {
    FcChar8* path = nullptr;
    if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch ||
        !can_be_drawn(font, reinterpret_cast<const char*>(path)))
      continue;
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    // The high half names an instance of a variable font.
    return FontFile{reinterpret_cast<const char*>(path), index & 0xFFFF};
  }
  return std::nullopt;
}

}  // namespace paddock::play
