#include "drive/window.h"

#include "paddock/base/error.h"

#ifdef PADDOCK_WITH_SDL
#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <chrono>
#include <thread>

namespace paddock::drive {
namespace {

using Clock = std::chrono::steady_clock;

class Window {
 public:
  explicit Window(const raster::Canvas& canvas) {
    if (!has_display())
      throw Error("there is no display to open a window on; --headless --autopilot drives without one");
    window_ =
        SDL_CreateWindow("Paddock", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, canvas.width, canvas.height, 0);
    if (!window_) throw Error(fmt::format("cannot open a window: {}", SDL_GetError()));
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() {
    SDL_DestroyWindow(window_);
    SDL_Quit();
  }

  void show(const raster::Canvas& canvas) {
    const SDL_Surface* surface = SDL_GetWindowSurface(window_);
    if (!surface) throw Error(fmt::format("cannot draw in the window: {}", SDL_GetError()));
    SDL_ConvertPixels(std::min(canvas.width, surface->w), std::min(canvas.height, surface->h), SDL_PIXELFORMAT_BGR888,
                      canvas.colors.data(), canvas.width * 4, surface->format->format, surface->pixels, surface->pitch);
    SDL_UpdateWindowSurface(window_);
  }

 private:
  SDL_Window* window_ = nullptr;
};

Keys held_keys() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto held = [&](Key key, SDL_Scancode one, SDL_Scancode other) {
    return bit_of(key, keys[one] != 0 || keys[other] != 0);
  };
  return held(Key::throttle, SDL_SCANCODE_UP, SDL_SCANCODE_W) | held(Key::brake, SDL_SCANCODE_DOWN, SDL_SCANCODE_S) |
         held(Key::left, SDL_SCANCODE_LEFT, SDL_SCANCODE_A) | held(Key::right, SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) |
         held(Key::drift, SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT) |
         held(Key::item, SDL_SCANCODE_LCTRL, SDL_SCANCODE_SPACE) | held(Key::respawn, SDL_SCANCODE_R, SDL_SCANCODE_R);
}

}  // namespace

// With no display, SDL falls back to a driver that shows nothing.
bool has_display() {
  return SDL_Init(SDL_INIT_VIDEO) == 0 && std::string_view(SDL_GetCurrentVideoDriver()) != "offscreen";
}

void play_in_window(const Racer& racer, Display& display, bool& autopilot, const std::function<bool(Keys)>& step) {
  Window window(display.draw(racer));
  std::chrono::duration<double, std::milli> owed{0};
  for (Clock::time_point last = Clock::now();;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN && event.key.repeat == 0 ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return;
      if (key == SDLK_v) display.from_above = !display.from_above;
      if (key == SDLK_c) display.shows_classes = !display.shows_classes;
      if (key == SDLK_p) autopilot = !autopilot;
    }
    // After a pause the game does not race to catch up.
    const Clock::time_point now = Clock::now();
    owed += std::min<Clock::duration>(now - last, std::chrono::milliseconds(100));
    last = now;
    for (const std::chrono::milliseconds frame(racer.frame_ms()); owed >= frame; owed -= frame) {
      if (!step(held_keys())) return;
    }
    window.show(display.draw(racer));
    std::this_thread::sleep_until(now + std::chrono::milliseconds(15));
  }
}

}  // namespace paddock::drive
#else
bool paddock::drive::has_display() { return false; }

void paddock::drive::play_in_window(const Racer& /*racer*/, Display& /*display*/, bool& /*autopilot*/,
                                    const std::function<bool(Keys)>& /*step*/) {
  throw Error("this build has no window, as SDL2 was not found; --headless --autopilot drives without one");
}
#endif
