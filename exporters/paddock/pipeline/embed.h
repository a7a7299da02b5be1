#pragma once

#include "paddock/pack/embed.h"
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/written.h"

namespace paddock {

struct EmbedOptions {
  EmbedForm form = EmbedForm::incbin;
  std::string symbol;  ///< Empty to make one from each pack's name.
};

/// Writes the sources that link each pack into a program. An item's id is its symbol.
FolderResult embed_packs(std::span<const std::string> packs, const OutputOptions& output, const EmbedOptions& options,
                         Observer& observer);

}  // namespace paddock
