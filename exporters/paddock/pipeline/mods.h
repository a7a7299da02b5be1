#pragma once

#include "paddock/pipeline/proof.h"

/// A mod is a folder of changes, or a `.pdkmod`. Trying one, shipping it and sharing it all start from the same list of
/// changed entries.
namespace paddock {

/// Sets each mod against the game, which is the session's one input, and joins the results. Of those that change one
/// entry the later wins, but rows that they add to one list are all kept. The scenes of a lone mod are left for the
/// caller to read back. Throws Error if a mod cannot be opened, or was made for another version of the game.
Changes gather_changes(Session& session, const EntryIndex& index, std::span<const std::string> mods);

/// Reads the scenes back under `overlay`, and leaves each loss in `changes` once. Returns false if that could not be
/// done.
bool prove(Session& session, Overlay overlay, Changes& changes, std::span<const ChangedEntry> written = {});

/// Makes failures or warnings of the losses. Returns whether the rest may be written.
bool report_losses(Session& session, const std::vector<Error>& losses, bool are_allowed);

/// For a session that works on the game as it is, in order to write mods for it. They are `input`'s and then `changes`.
InputOptions without_mods(InputOptions input, const std::string& changes, std::vector<std::string>& mods);

/// The mods of a session, as layers for its tree. It keeps the unchanged game open, since they are read from that.
class LaidMods {
 public:
  /// Throws as gather_changes() does.
  LaidMods(const InputOptions& options, Observer& observer, const std::string& output);

  Layers layers() { return layers_of(game_.tree(), changes_.entries); }
  /// The mods' files that cannot be used, and the edits that `repack` could not write.
  std::vector<Error> failures();

 private:
  /// The session that uses the layers tells of failures itself, and only of those in what it reads.
  class WithoutFailures : public Observer {
   public:
    explicit WithoutFailures(Observer& observer) : observer_(observer) {}
    void on_message(MessageLevel level, std::string_view text) override { observer_.on_message(level, text); }
    bool is_cancelled() override { return observer_.is_cancelled(); }

   private:
    Observer& observer_;
  };

  WithoutFailures observer_;
  Session game_;
  EntryIndex index_;
  Changes changes_;
};

}  // namespace paddock
