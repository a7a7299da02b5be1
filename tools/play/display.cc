#include "play/display.h"

#include <imgui.h>

#include <algorithm>

#include "paddock/base/text.h"
#include "play/font.h"

namespace paddock::play {
namespace {

constexpr float kUnitsHigh = 540, kFewestUnitsWide = 800, kSmallText = 16, kLargeText = 48;

ImVec2 for_imgui(vec2 v) { return {v.x, v.y}; }

void resize(raster::Canvas& canvas, glm::ivec2 pixels) {
  if (canvas.width != pixels.x || canvas.height != pixels.y) canvas = raster::Canvas(pixels.x, pixels.y);
}

}  // namespace

Display::Display() : context_(ImGui::CreateContext()) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 6;
  style.WindowBorderSize = 0;
  style.FramePadding = {4, 1};
  style.ItemSpacing = {6, 2};
  style.AntiAliasedLinesUseTex = false;
  style.Colors[ImGuiCol_WindowBg] = ImGui::ColorConvertU32ToFloat4(kShade);
  if (const std::optional<FontFile> font = system_font(Script::korean)) {
    font_file_ = read_file(font->path);
    font_index_ = font->index;
  }
}

Display::~Display() { ImGui::DestroyContext(context_); }

/// To the font that was added last, as far as it lacks them. The file is large, so it is read only when it is needed.
void Display::add_chinese_letters(const unsigned short* ranges) {
  const auto is_han = [](char32_t letter) { return letter >= 0x3400 && letter <= 0x9FFF; };
  if (std::ranges::none_of(letters_, is_han)) return;
  if (const std::optional<FontFile> font = chinese_font_index_ ? std::nullopt : system_font(Script::chinese)) {
    chinese_font_file_ = read_file(font->path);
    chinese_font_index_ = font->index;
  }
  if (chinese_font_file_.empty()) return;
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = true;
  config.OversampleH = 1;
  config.FontNo = chinese_font_index_.value_or(0);
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(chinese_font_file_.data(), static_cast<int>(chinese_font_file_.size()),
                                             kSmallText * font_scale_, &config, ranges);
}

// Korean has too many syllables for one texture, so the small font has only those that have been asked for.
void Display::build_fonts() {
  static constexpr std::array<ImWchar, 3> kAscii{' ', '~', 0};
  std::vector<ImWchar> ranges{' ', 0xFF};
  for (const char32_t letter : letters_) ranges.insert(ranges.end(), 2, static_cast<ImWchar>(letter));
  ranges.push_back(0);
  font_scale_ = std::min(scale_, 2.0F);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const auto add_font = [&](float size, const ImWchar* letters) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 1;
    config.SizePixels = size * font_scale_;
    if (font_file_.empty()) return atlas.AddFontDefault(&config);
    config.FontNo = font_index_;
    return atlas.AddFontFromMemoryTTF(font_file_.data(), static_cast<int>(font_file_.size()), config.SizePixels,
                                      &config, letters);
  };
  atlas.Clear();
  atlas.TexDesiredWidth = 1024;
  small_font_ = add_font(kSmallText, ranges.data());
  add_chinese_letters(ranges.data());
  large_font_ = add_font(kLargeText, kAscii.data());
  // A font that cannot be read is done without.
  if (!atlas.Build() && !std::exchange(chinese_font_file_.empty() ? font_file_ : chinese_font_file_, {}).empty())
    return build_fonts();
  unsigned char* rgba = nullptr;
  int width = 0, height = 0;
  atlas.GetTexDataAsRGBA32(&rgba, &width, &height);
  atlas.SetTexID(&glyphs_.emplace(std::span(rgba, std::size_t{4} * width * height), width, height));
  ImGui::GetIO().FontGlobalScale = 0.85F / font_scale_;
}

void Display::begin(glm::ivec2 pixels, const Input& input) {
  resize(frame_, glm::max(pixels, 1));
  scale_ = std::max(
      std::min(static_cast<float>(pixels.y) / kUnitsHigh, static_cast<float>(pixels.x) / kFewestUnitsWide), 0.25F);
  if (font_scale_ != std::min(scale_, 2.0F)) build_fonts();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = for_imgui(size());
  io.DeltaTime = std::max(input.seconds, 1e-4F);
  mouse_ = input.mouse / scale_;
  io.MousePos = for_imgui(mouse_);
  io.MouseDown[0] = input.is_down(Button::click);
  io.MouseWheel = input.wheel;
  ImGui::NewFrame();
}

void Display::paint_overlay(raster::Painter& painter) const {
  const glm::mat4 to_clip(2 / size().x, 0, 0, 0, 0, -2 / size().y, 0, 0, 0, 0, 0, 0, -1, 1, 0.5F, 1);
  const ImDrawData& data = *ImGui::GetDrawData();
  std::vector<raster::Vertex> vertices;
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      vertices.clear();
      for (const ImDrawIdx index : std::span(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
        const ImDrawVert& vertex = list.VtxBuffer[index];
        vertices.push_back({{vertex.pos.x, vertex.pos.y, 0}, {vertex.uv.x, vertex.uv.y}, vertex.col});
      }
      painter.scissor_from = vec2(command.ClipRect.x, command.ClipRect.y) * scale_;
      painter.scissor_to = glm::ceil(vec2(command.ClipRect.z, command.ClipRect.w) * scale_);
      raster::Style style{.blend = raster::Blend::alpha,
                          .wrap_u = raster::Wrap::clamp,
                          .wrap_v = raster::Wrap::clamp,
                          .double_sided = true};
      // Plain shapes sample one white texel, and are much quicker without.
      for (std::size_t first = 0; first < vertices.size(); first += 3) {
        style.texture = vertices[first].uv == vertices[first + 2].uv
                            ? nullptr
                            : static_cast<const raster::Texture*>(command.TextureId);
        painter.draw(std::span(vertices).subspan(first, 3), to_clip, style);
      }
    }
  }
}

void Display::paint_on_all_cores(raster::Canvas& canvas, const Paint& paint) {
  // Each share goes through all the triangles, so more would gain nothing.
  constexpr unsigned kMostShares = 16;
  const auto shares = static_cast<int>(std::min(threads_.size(), kMostShares));
  threads_.parallel_for(shares, [&](std::size_t share) {
    raster::Painter painter(canvas, static_cast<int>(share), shares);
    paint(painter);
  });
}

const raster::Canvas& Display::finish(const Paint& paint_world) {
  ImGui::Render();
  const bool is_stretched = world_share_ < 1;
  if (is_stretched) {
    resize(world_, world_pixels());
    paint_on_all_cores(world_, paint_world);
  }
  paint_on_all_cores(frame_, [&](raster::Painter& painter) {
    if (is_stretched) {
      painter.stretch(world_);
    } else {
      paint_world(painter);
    }
    painter.clear_depths();
    paint_overlay(painter);
  });
  return frame_;
}

glm::ivec2 Display::world_pixels() const {
  return glm::max(glm::ivec2(vec2(frame_.width, frame_.height) * world_share_), 1);
}

void Display::adapt(double frame_seconds) {
  constexpr double kTooLong = 0.0155, kAim = 0.014, kShort = 0.0125;
  constexpr float kFewestRows = 270;
  recent_seconds_.push_back(frame_seconds);
  if (recent_seconds_.size() < 10) return;
  // One slow frame is no reason.
  std::ranges::sort(recent_seconds_);
  const double usual = std::exchange(recent_seconds_, {})[7];
  if (usual > kTooLong || usual < kShort)
    world_share_ *= static_cast<float>(std::clamp(std::sqrt(kAim / usual), 0.7, 1.05));
  world_share_ = std::min(std::max(world_share_, kFewestRows / static_cast<float>(frame_.height)), 1.0F);
}

std::string Display::known(std::string_view text) {
  std::string shown = printable(repair_utf8(text));
  for (const char32_t letter : code_points(shown)) {
    if (letter > 0xFF && letter <= 0xFFFF && letters_.insert(letter).second) font_scale_ = 0;
  }
  return shown;
}

float Display::width_of(const std::string& text, float height) const {
  return (height > 1.3F * kSmallText ? large_font_ : small_font_)->CalcTextSizeA(height, FLT_MAX, 0, text.c_str()).x;
}

void Display::write(vec2 at, float height, const std::string& text, raster::Color color, float anchor) {
  const std::string shown = known(text);
  const ImFont* font = height > 1.3F * kSmallText ? large_font_ : small_font_;
  at.x -= anchor * width_of(shown, height);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddText(font, height, for_imgui(at + std::max(1.0F, height / 20)), color & 0xB0000000, shown.c_str());
  list.AddText(font, height, for_imgui(at), color, shown.c_str());
}

void Display::write_within(vec2 at, float width, float height, const std::string& text, raster::Color color) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(for_imgui(at - 1.0F), for_imgui(at + vec2(width, 2 * height)));
  write(at, height, text, color);
  list.PopClipRect();
}

void Display::line(vec2 from, vec2 to, float thickness, raster::Color color) {
  ImGui::GetBackgroundDrawList()->AddLine(for_imgui(from), for_imgui(to), color, thickness);
}

void Display::arrow_head(vec2 tip, vec2 way, float length, raster::Color color) {
  const vec2 base = tip - way * length, side = vec2(-way.y, way.x) * (0.55F * length);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddTriangleFilled(for_imgui(tip), for_imgui(base + side), for_imgui(base - side), color);
  list.AddTriangle(for_imgui(tip), for_imgui(base + side), for_imgui(base - side), 0xFF000000);
}

void Display::fill(vec2 from, vec2 to, raster::Color color, float rounding) {
  ImGui::GetBackgroundDrawList()->AddRectFilled(for_imgui(from), for_imgui(to), color, rounding);
}

void Display::dot(vec2 centre, float radius, raster::Color color) {
  ImGui::GetBackgroundDrawList()->AddCircleFilled(for_imgui(centre), radius + 1, 0xFF000000);
  ImGui::GetBackgroundDrawList()->AddCircleFilled(for_imgui(centre), radius, color);
}

void Display::picture(vec2 from, vec2 to, const raster::Texture& texture) {
  ImGui::GetBackgroundDrawList()->AddImage(const_cast<raster::Texture*>(&texture), for_imgui(from), for_imgui(to));
}

}  // namespace paddock::play
