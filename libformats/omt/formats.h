#pragma once

#include "format.h"
#include "game.h"

/// The Open Media Toolkit's rows of the format table.
namespace paddock::omt {

extern const Format kOmtFormat;
extern const Format kCanvasFormat;
extern const Format kWaveFormat;

extern const Game kMechanixGame;

}  // namespace paddock::omt
