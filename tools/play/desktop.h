#pragma once

#include "play/menu.h"
#include "play/mixer.h"
#include "play/window.h"
#include "system/saved_file.h"

namespace paddock::play {

/// As SavedFile::write(), but a failure is only a warning: a game goes on where nothing can be saved.
void save(const SavedFile& file, const Json& members);

/// The window and the speakers of a game that someone plays, and what it remembers. A headless run has none.
class Desktop {
 public:
  /// `name` is that of its file in the user's data folder. What `sound` has off stays off, whatever was saved. Throws
  /// Error if there can be no window.
  Desktop(const std::string& name, bool full_screen, SoundSwitches sound);

  /// As the window's, and sees to the keys for music and effects.
  const Input* begin_frame(const std::string& title, bool takes_text = false);
  /// Also saves them.
  void set_sound(SoundSwitches sound);
  /// For the rows of a menu.
  void choose_sound(Menu& menu);

  /// Plays one game after another. `open` throws if it cannot use a path, and `play` plays what it opened.
  /// Unless there is an `open_game` already, the player is offered the last one and the demo.
  void play_games(const std::string& title, const std::string& open_game,
                  const std::function<void(const std::string&)>& open, const std::function<void()>& play);

  /// The path that has been dropped on the window, if any. A screen that can be left then ends.
  std::string dropped;

  Display display;
  Window window;
  Mixer mixer;
  SavedFile saved;

 private:
  /// Empty to quit.
  std::string welcome(const std::string& title, const std::string& problem);
};

/// The same path whichever folder it was typed in.
std::string lasting_path(const std::string& path);

}  // namespace paddock::play
