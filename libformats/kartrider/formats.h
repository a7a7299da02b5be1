#pragma once

#include "format.h"
#include "game.h"

/// KartRider's rows of the format table.
namespace paddock::kartrider {

extern const Format kRhoFormat;
extern const Format kRho5Format;
extern const Format kMountTableFormat;
extern const Format kBmlFormat;
extern const Format kTextXmlFormat;
extern const Format kOneSFormat;
/// A `.1s` that holds an animation clip and no scene.
extern const Format kOneSClipFormat;
extern const Format kKtrkFormat;
extern const Format kKtexFormat;

extern const Game kGame;

}  // namespace paddock::kartrider
