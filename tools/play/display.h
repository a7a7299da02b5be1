#pragma once

#include <set>

#include "paddock/base/bytes.h"
#include "paddock/base/thread_pool.h"
#include "paddock/render/draw_list.h"
#include "play/input.h"

struct ImFont;
struct ImGuiContext;

namespace paddock::play {

constexpr raster::Color kWhite = 0xFFFFFFFF, kGrey = 0xFFC8BEB4, kYellow = 0xFF3FD2FF, kRed = 0xFF4646F0,
                        kShade = 0xC8201410, kLightShade = 0x90201410;

/// Draws a frame on all cores: a world, and Dear ImGui's panels and text over it. It needs no window. There is one at a
/// time. Places over the world are in units of which the frame's height has 540.
class Display {
 public:
  using Paint = std::function<void(raster::Painter&)>;

  Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  /// Between this and finish(), the calls below and ImGui's own may be used.
  void begin(glm::ivec2 pixels = {960, 540}, const Input& input = {});
  /// Calls `paint_world` on several threads at once.
  const raster::Canvas& finish(const Paint& paint_world);
  const raster::Canvas& frame() const { return frame_; }

  /// Lowers the world's resolution if frames that take so long would miss 60 a second, and raises it when there is
  /// time.
  void adapt(double frame_seconds);
  glm::ivec2 world_pixels() const;

  vec2 size() const { return vec2(frame_.width, frame_.height) / scale_; }
  vec2 mouse() const { return mouse_; }
  float aspect() const { return size().x / size().y; }
  /// `anchor` is 0 to start at `at`, and 1 to end there.
  void write(vec2 at, float height, const std::string& text, raster::Color color = kWhite, float anchor = 0);
  /// Cut off at `width`.
  void write_within(vec2 at, float width, float height, const std::string& text, raster::Color color);
  float width_of(const std::string& text, float height) const;
  /// For text that goes to ImGui itself: makes its letters known to the font, from the next frame on.
  std::string known(std::string_view text);
  static void fill(vec2 from, vec2 to, raster::Color color = kShade, float rounding = 8);
  static void line(vec2 from, vec2 to, float thickness, raster::Color color);
  /// It points `length` along `way`, which is of unit length, and ends at `tip`.
  static void arrow_head(vec2 tip, vec2 way, float length, raster::Color color);
  static void dot(vec2 centre, float radius, raster::Color color);
  /// The texture must last until finish().
  static void picture(vec2 from, vec2 to, const raster::Texture& texture);

 private:
  /// Each thread paints a share of the rows.
  void paint_on_all_cores(raster::Canvas& canvas, const Paint& paint);
  void build_fonts();
  void add_chinese_letters(const unsigned short* ranges);
  void paint_overlay(raster::Painter& painter) const;

  ImGuiContext* context_;
  ThreadPool threads_;
  raster::Canvas frame_{960, 540}, world_{1, 1};
  vec2 mouse_{-1};
  float scale_ = 1, world_share_ = 1;
  std::vector<double> recent_seconds_;

  Bytes font_file_, chinese_font_file_;
  std::optional<int> chinese_font_index_;  ///< Once it has been read.
  int font_index_ = 0;
  std::set<char32_t> letters_;
  float font_scale_ = 0;  ///< 0 if the fonts must be built again.
  ImFont *small_font_ = nullptr, *large_font_ = nullptr;
  std::optional<raster::Texture> glyphs_;
};

}  // namespace paddock::play
