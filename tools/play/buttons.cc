#include "play/buttons.h"

#include <algorithm>
#include <utility>

namespace paddock::play {
namespace {

using enum Button;

template <class... Each>
constexpr ButtonSet bits(Each... buttons) {
  return (Input::bit_of(buttons) | ...);
}

ButtonSet meaning_of(const std::map<int, ButtonSet>& table, int code) {
  return table.contains(code) ? table.at(code) : 0;
}

ButtonSet meaning_of_letter(SDL_Keycode letter) {
  static const std::map<int, ButtonSet> kLetters{
      {SDLK_r, bits(respawn)},   {SDLK_v, bits(view)},      {SDLK_c, bits(classes)}, {SDLK_p, bits(autopilot)},
      {SDLK_h, bits(hud)},       {SDLK_x, bits(wireframe)}, {SDLK_b, bits(box)},     {SDLK_m, bits(vectors)},
      {SDLK_t, bits(telemetry)}, {SDLK_e, bits(editor)},    {SDLK_g, bits(ghost)},   {SDLK_f, bits(trick)}};
  return meaning_of(kLetters, letter);
}

/// Whether the layout has that letter in the place of W, A, S or D.
bool is_among_driving_keys(SDL_Keycode letter) {
  return std::ranges::any_of(std::array{SDL_SCANCODE_W, SDL_SCANCODE_A, SDL_SCANCODE_S, SDL_SCANCODE_D},
                             [&](SDL_Scancode place) { return SDL_GetKeyFromScancode(place) == letter; });
}

/// W, A, S and D go by their places, and a letter that they hide, as Dvorak's E, by its own place on QWERTY. That will
/// not do for one that is needed in play, as Colemak's R, or whose place is taken.
bool drives_by_letters() {
  for (SDL_Keycode letter = SDLK_a; letter <= SDLK_z; ++letter) {
    if (meaning_of_letter(letter) == 0 || !is_among_driving_keys(letter)) continue;
    const SDL_Keycode in_its_place =
        SDL_GetKeyFromScancode(static_cast<SDL_Scancode>(SDL_SCANCODE_A + (letter - SDLK_a)));
    if (letter == SDLK_r || letter == SDLK_f || meaning_of_letter(in_its_place) != 0) return true;
  }
  return false;
}

ButtonSet meaning_of_key(const SDL_Keysym& key, bool takes_text) {
  static const std::map<int, ButtonSet> kPlaces{{SDL_SCANCODE_UP, bits(up, throttle)},
                                                {SDL_SCANCODE_DOWN, bits(down, brake)},
                                                {SDL_SCANCODE_LEFT, bits(left)},
                                                {SDL_SCANCODE_RIGHT, bits(right)},
                                                {SDL_SCANCODE_LSHIFT, bits(drift, flip)},
                                                {SDL_SCANCODE_RSHIFT, bits(drift, flip)},
                                                {SDL_SCANCODE_LCTRL, bits(item, trick)},
                                                {SDL_SCANCODE_RCTRL, bits(item, trick)},
                                                {SDL_SCANCODE_SPACE, bits(item, jump, confirm)},
                                                {SDL_SCANCODE_RETURN, bits(confirm, pause)},
                                                {SDL_SCANCODE_KP_ENTER, bits(confirm, pause)},
                                                {SDL_SCANCODE_PAUSE, bits(pause)},
                                                {SDL_SCANCODE_BACKSPACE, bits(back)},
                                                {SDL_SCANCODE_PAGEUP, bits(page_up)},
                                                {SDL_SCANCODE_PAGEDOWN, bits(page_down)},
                                                {SDL_SCANCODE_F7, bits(music)},
                                                {SDL_SCANCODE_F8, bits(effects)}};
  static const std::map<int, ButtonSet> kDriving{
      {SDLK_w, bits(up, throttle)}, {SDLK_s, bits(down, brake)}, {SDLK_a, bits(left)}, {SDLK_d, bits(right)}};
  if (key.sym == SDLK_ESCAPE) return bits(escape);
  if (kPlaces.contains(key.scancode)) return kPlaces.at(key.scancode);
  if (takes_text) return 0;

  const bool is_at_a_letter = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
  const SDL_Keycode by_place = is_at_a_letter ? SDLK_a + (key.scancode - SDL_SCANCODE_A) : SDLK_UNKNOWN;
  // On a keyboard with another alphabet, letters go by their places too.
  const SDL_Keycode letter = key.sym > SDLK_DELETE && is_at_a_letter ? by_place : key.sym;
  const bool by_letters = drives_by_letters();
  if (const ButtonSet driving = meaning_of(kDriving, by_letters ? letter : by_place)) return driving;
  if (const ButtonSet own = meaning_of_letter(letter)) return own;
  return !by_letters && is_among_driving_keys(by_place) ? meaning_of_letter(by_place) : 0;
}

ButtonSet meaning_of_pad_button(int button) {
  static const std::map<int, ButtonSet> kPad{{SDL_CONTROLLER_BUTTON_A, bits(throttle, confirm)},
                                             {SDL_CONTROLLER_BUTTON_B, bits(brake)},
                                             {SDL_CONTROLLER_BUTTON_X, bits(item, jump)},
                                             {SDL_CONTROLLER_BUTTON_Y, bits(respawn)},
                                             {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, bits(drift, flip, page_up)},
                                             {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, bits(drift, trick, page_down)},
                                             {SDL_CONTROLLER_BUTTON_START, bits(pause, confirm)},
                                             {SDL_CONTROLLER_BUTTON_BACK, bits(view)},
                                             {SDL_CONTROLLER_BUTTON_DPAD_UP, bits(up)},
                                             {SDL_CONTROLLER_BUTTON_DPAD_DOWN, bits(down)},
                                             {SDL_CONTROLLER_BUTTON_DPAD_LEFT, bits(left)},
                                             {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, bits(right)}};
  return meaning_of(kPad, button);
}

/// The games know only keys, so an axis is one too.
ButtonSet meaning_of_axis(int axis, int value) {
  if (std::abs(value) < SDL_JOYSTICK_AXIS_MAX * 2 / 5) return 0;
  if (axis == SDL_CONTROLLER_AXIS_LEFTX) return bits(value < 0 ? left : right);
  if (axis == SDL_CONTROLLER_AXIS_LEFTY) return bits(value < 0 ? up : down);
  return axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT  ? bits(throttle)
         : axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT ? bits(brake)
                                                   : 0;
}

}  // namespace

void Buttons::set(std::pair<int, int> control, ButtonSet buttons) {
  input_.pressed |= buttons & ~std::exchange(down_[control], buttons);
}

void Buttons::take(const SDL_Event& event) {
  // A gamepad has a number from 0 up.
  constexpr int kKeyboard = -1, kMouse = -2;
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return set({kKeyboard, event.key.keysym.scancode},
                 event.type == SDL_KEYDOWN ? meaning_of_key(event.key.keysym, takes_text) : 0);
    case SDL_TEXTINPUT:
      input_.typed += event.text.text;
      return;
    case SDL_DROPFILE:
      input_.dropped = event.drop.file;
      return SDL_free(event.drop.file);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      return set({kMouse, event.button.button},
                 event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT ? bits(click) : 0);
    case SDL_MOUSEMOTION:
      input_.mouse = vec2(event.motion.x, event.motion.y);
      return;
    case SDL_MOUSEWHEEL:
      input_.wheel += static_cast<float>(event.wheel.y);
      return;
    case SDL_CONTROLLERDEVICEADDED:
      SDL_GameControllerOpen(event.cdevice.which);
      return;
    case SDL_CONTROLLERDEVICEREMOVED:
      std::erase_if(down_, [&](const auto& entry) { return entry.first.first == event.cdevice.which; });
      return SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return set({event.cbutton.which, event.cbutton.button},
                 event.type == SDL_CONTROLLERBUTTONDOWN ? meaning_of_pad_button(event.cbutton.button) : 0);
    case SDL_CONTROLLERAXISMOTION:
      return set({event.caxis.which, -1 - event.caxis.axis}, meaning_of_axis(event.caxis.axis, event.caxis.value));
    default:
      return;
  }
}

Input Buttons::next_input(float seconds) {
  Input input = std::exchange(input_, {.mouse = input_.mouse});
  input.seconds = seconds;
  for (const auto& [control, buttons] : down_) input.held |= buttons;
  until_repeat_ = input.pressed != 0 ? 0.35F : until_repeat_ - seconds;
  if (until_repeat_ <= 0) std::tie(input.repeated, until_repeat_) = std::pair(input.held, 0.05F);
  return input;
}

}  // namespace paddock::play
