#include "paddock/formats/pdkmod/difference.h"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "paddock/base/error.h"

namespace paddock::pdkmod {

Bytes difference_from(ByteView base, ByteView content, Effort effort) {
  // The tightest level takes about a second for each megabyte.
  constexpr int kQuick = 3, kMiddling = 9, kTight = 19, kSmallestWindow = 10;
  constexpr std::size_t kMostForTight = std::size_t{8} << 20;
  const std::size_t reach = base.size() + content.size();
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const int level = effort == Effort::estimate ? kQuick : reach > kMostForTight ? kMiddling : kTight;
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog,
                         std::max(static_cast<int>(std::bit_width(reach)), kSmallestWindow));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_refPrefix(context.get(), base.data(), base.size());
  Bytes frame(ZSTD_compressBound(content.size()));
  const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) throw Error(fmt::format("a difference cannot be made: {}", ZSTD_getErrorName(size)));
  frame.resize(size);
  return frame;
}

Bytes apply_difference(ByteView base, ByteView difference, std::uint64_t size, std::string_view file) {
  if (ZSTD_getFrameContentSize(difference.data(), difference.size()) != size)
    throw Error(file, fmt::format("it is not a Zstandard frame of {} bytes", size));
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size());
  Bytes content(size);
  const std::size_t made =
      ZSTD_decompressDCtx(context.get(), content.data(), content.size(), difference.data(), difference.size());
  if (made != size)
    throw Error(file,
                fmt::format("it is damaged: {}", ZSTD_isError(made) != 0 ? ZSTD_getErrorName(made) : "too short"));
  return content;
}

}  // namespace paddock::pdkmod
