#pragma once

#include "paddock/scene/image.h"

/// Decodes blocks of 4 × 4 texels. The results are those of libsquish, in a third of its time.
namespace paddock::dxt {

using Block = std::array<Rgba, 16>;

void decode_1(ByteView stored, Block& texels);
void decode_2(ByteView stored, Block& texels);
void decode_3(ByteView stored, Block& texels);
void decode_4(ByteView stored, Block& texels);
void decode_5(ByteView stored, Block& texels);
/// ATI's formats hold grey, or red and green, each coded like the alpha of DXT5.
void decode_channels(ByteView stored, Block& texels);

}  // namespace paddock::dxt
