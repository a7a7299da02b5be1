#pragma once

#include "paddock/base/bytes.h"
#include "paddock/base/math.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/io/byte_writer.h"

namespace paddock::test {

/// The content of a `.ksv`, field by field from its format's page. Each player has one sample every tenth of a second,
/// at those points in the Scene's axes. `is_tall` gives heights four bytes.
inline Bytes replay_content(int version, const std::string& track, const std::vector<std::vector<vec3>>& players,
                            bool is_tall = false) {
  constexpr std::array<std::array<std::uint32_t, 2>, 5> kStamps{{{0x39CD0672, 0x19420429},
                                                                 {0x39D40673, 0x1943042A},
                                                                 {0x3F0E069B, 0x1D8D0452},
                                                                 {0x3F15069C, 0x1D8E0453},
                                                                 {0x3F1C069D, 0x1D8F0454}}};
  ByteWriter out;
  const auto text = [&](std::string_view value) { bml::write_string(out, value); };
  out.u32(kStamps.at(version - 8)[0]);
  text("secret title");
  out.bytes(Bytes{0x2F, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0});
  text("secret account");
  text("secret name");
  out.zeros(9);
  text("secret description");
  text(track);
  out.u32(0);
  out.u32(61'250);
  text("");
  if (version >= 12) out.u32(6);
  out.zeros(version >= 12 ? 7 : 9);
  if (version >= 9) out.u8(7);
  if (version >= 12) out.u8(0);
  out.u32(players.size());
  for (std::size_t i = 0; i < players.size(); ++i) {
    text("secret player");
    text("secret club");
    for (int item = 0; item < (version >= 10 ? 14 : 13); ++item) out.u16(100 + item);
    text("secret plate");
    out.u8(i);
    out.zeros(version >= 11 ? 17 : 13);
  }
  out.u32(kStamps.at(version - 8)[1]);
  out.u32(players.size());
  for (const std::vector<vec3>& points : players) {
    out.u32(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      out.u16(i);
      out.u16(std::lround(10 * points[i].x));
      out.u16(std::lround(-10 * points[i].z));
      const long height = std::lround(50 * (points[i].y - 590));
      out.u16(height);
      if (is_tall) out.u16(height >> 16);
      for (const int word : {10'000, 0, 0, 0, 0}) out.u16(word);
    }
  }
  return out.take();
}

}  // namespace paddock::test
