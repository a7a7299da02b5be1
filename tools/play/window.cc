#include "play/window.h"

#include "paddock/base/error.h"

#ifdef PADDOCK_WITH_SDL
#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "paddock/images/codecs.h"
#include "paddock/output/output_file.h"
#include "play/buttons.h"
#include "play/outputs.h"

namespace paddock::play {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kFrameTime(16'667);

std::string save_screenshot(const raster::Canvas& frame) {
  std::string name;
  for (int number = 1; name.empty() || fs::exists(name); ++number) name = fmt::format("paddock-{:03}.png", number);
  try {
    OutputFile file(name, kScreenshotKind, /*force=*/false, {});
    file.write(encode_screenshot(pixels_of(frame)));
    file.commit();
    return "Saved " + name;
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace

struct Window::System {
  void take(const SDL_Event& event) {
    const SDL_Keycode key = event.type == SDL_KEYDOWN && event.key.repeat == 0 ? event.key.keysym.sym : SDLK_UNKNOWN;
    is_closed = is_closed || event.type == SDL_QUIT;
    if (key == SDLK_F11)
      SDL_SetWindowFullscreen(
          window, (SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN) != 0 ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    if (key == SDLK_F12) say(save_screenshot(display.frame()));
    buttons.take(event);
  }

  void say(std::string text) {
    notice = std::move(text);
    notice_until = Clock::now() + std::chrono::seconds(3);
  }

  Display& display;
  SDL_Window* window = nullptr;
  Buttons buttons;
  Input input;
  Clock::time_point begun = Clock::now(), due, notice_until;
  std::string notice;
  bool is_closed = false;
};

// With no screen, SDL falls back to a driver that shows nothing.
bool has_screen() {
  return SDL_Init(SDL_INIT_VIDEO) == 0 && std::string_view(SDL_GetCurrentVideoDriver()) != "offscreen";
}

Window::Window(Display& display, bool full_screen) : system_(new System{display}) {
  if (!has_screen()) throw Error("there is no display to open a window on; --headless runs without one");
  // The frame is in memory already, and a detour through OpenGL only costs time. But on Wayland and the like, SDL has
  // no other way to show it.
  if (const std::string_view driver = SDL_GetCurrentVideoDriver(); driver == "x11" || driver == "windows")
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
  system_->window = SDL_CreateWindow("Paddock", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                                     SDL_WINDOW_RESIZABLE | (full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
  if (!system_->window) throw Error(fmt::format("cannot open a window: {}", SDL_GetError()));
  SDL_SetWindowMinimumSize(system_->window, 400, 270);
  SDL_StopTextInput();
}

Window::~Window() {
  SDL_DestroyWindow(system_->window);
  SDL_Quit();
}

void Window::say(std::string text) { system_->say(std::move(text)); }

const Input* Window::begin_frame(const std::string& title, bool takes_text) {
  System& system = *system_;
  // An input method would otherwise swallow the keys of a race.
  if (std::exchange(system.buttons.takes_text, takes_text) != takes_text)
    (takes_text ? SDL_StartTextInput : SDL_StopTextInput)();
  const Clock::time_point now = Clock::now();
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) system.take(event);
  if (system.is_closed) return nullptr;
  // After a stall, the game does not race to catch up.
  system.input = system.buttons.next_input(std::min(std::chrono::duration<float>(now - system.begun).count(), 0.1F));
  system.begun = now;
  if (title != SDL_GetWindowTitle(system.window)) SDL_SetWindowTitle(system.window, title.c_str());
  glm::ivec2 pixels(0);
  SDL_GetWindowSize(system.window, &pixels.x, &pixels.y);
  system.display.begin(pixels, system.input);
  return &system.input;
}

void Window::end_frame(const Display::Paint& paint_world) {
  System& system = *system_;
  if (system.begun < system.notice_until)
    system.display.write(system.display.size() * vec2(0.5F, 0.87F), 16, system.notice, kYellow, 0.5F);
  const raster::Canvas& frame = system.display.finish(paint_world);
  const SDL_Surface* surface = SDL_GetWindowSurface(system.window);
  if (!surface) throw Error(fmt::format("cannot draw in the window: {}", SDL_GetError()));
  SDL_ConvertPixels(std::min(frame.width, surface->w), std::min(frame.height, surface->h), SDL_PIXELFORMAT_BGR888,
                    frame.colors.data(), frame.width * 4, surface->format->format, surface->pixels, surface->pitch);
  SDL_UpdateWindowSurface(system.window);
  const Clock::time_point now = Clock::now();
  system.display.adapt(std::chrono::duration<double>(now - system.begun).count());
  system.due = std::max(system.due, now - 2 * kFrameTime) + kFrameTime;
  std::this_thread::sleep_until(system.due);
}

}  // namespace paddock::play
#else
namespace paddock::play {

struct Window::System {};

bool has_screen() { return false; }
Window::Window(Display& /*display*/, bool /*full_screen*/) {
  throw Error("this build has no window, as SDL2 was not found; --headless runs without one");
}
Window::~Window() = default;
const Input* Window::begin_frame(const std::string& /*title*/, bool /*takes_text*/) { return nullptr; }
void Window::end_frame(const Display::Paint& /*paint_world*/) {}
void Window::say(std::string /*text*/) {}

}  // namespace paddock::play
#endif
