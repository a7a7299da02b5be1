#pragma once

#include "play/input.h"

namespace paddock::drive {

/// What is shown of a race.
struct Toggles {
  bool from_above = false, classes = false, hud = true, wireframe = false, ghost = true;
  bool box = false, vectors = false, telemetry = false, editor = false;

  Toggles without_panels() const {
    Toggles rest = *this;
    rest.hud = rest.telemetry = rest.editor = false;
    return rest;
  }

  void take(const play::Input& input) {
    using play::Button;
    for (const auto& [button, is_on] : {std::pair(Button::view, &from_above),
                                        {Button::classes, &classes},
                                        {Button::hud, &hud},
                                        {Button::wireframe, &wireframe},
                                        {Button::ghost, &ghost},
                                        {Button::box, &box},
                                        {Button::vectors, &vectors},
                                        {Button::telemetry, &telemetry},
                                        {Button::editor, &editor}})
      *is_on = *is_on != input.was_pressed(button);
  }
};

}  // namespace paddock::drive
