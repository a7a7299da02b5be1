#include "paddock/formats/kap/kap.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "paddock/formats/rho/mount_table.h"
#include "paddock/io/byte_writer.h"
#include "paddock/scene/transform.h"

namespace paddock::kap {
namespace {

constexpr std::uint32_t kHeaderStamp = 0x1C250480, kPathStamp = 0x07460237;

void expect_stamp(Cursor& in, std::uint32_t stamp) {
  const Cursor start = in;
  if (const std::uint32_t found = in.u32("a stamp"); found != stamp)
    start.fail(fmt::format("not a driver's line: expected the stamp {:#010x}, found {:#010x}", stamp, found));
}

std::optional<Converted> convert(const Source& source, const ReadOptions& /*options*/) {
  const Line line = read(source.read_all(), source.name());
  nlohmann::ordered_json json{{"points", nlohmann::json::array()}, {"marks", line.marks}};
  for (const vec3 point : line.points) {
    const vec3 position = from_z_up(point);
    json["points"].push_back({position.x, position.y, position.z});
  }
  return Converted{"json", to_bytes(json.dump() + "\n")};
}

}  // namespace

Line read(ByteView bytes, std::string_view file) {
  const Bytes content = rho::read_kr_data(bytes, file);
  const std::string label = fmt::format("{}, decoded", file);
  Cursor in(label, content);
  expect_stamp(in, kHeaderStamp);
  in.skip(5, "the header");
  expect_stamp(in, kPathStamp);
  const Cursor points = in;
  Line line{in.array<vec3>(in.count(sizeof(vec3), "the number of points"), "points")};
  if (!std::ranges::all_of(line.points, [](vec3 point) { return is_finite(point); }))
    points.fail("a point is not finite");
  line.marks = in.array<std::uint16_t>(in.count(2, "the number of marks"), "marks");
  in.expect_end("the last mark");
  return line;
}

Bytes write(const Line& line) {
  ByteWriter out;
  out.u32(kHeaderStamp);
  out.zeros(5);
  out.u32(kPathStamp);
  out.u32(line.points.size());
  out.bytes(raw_bytes(line.points));
  out.u32(line.marks.size());
  out.bytes(raw_bytes(line.marks));
  return rho::write_kr_data(out.take());
}

const Format kFormat{
    .name = "KartRider driver's line",
    .detect = [](const Probe& probe) { return extension_of(probe.name) == "kap" && rho::is_kr_data(probe); },
    .own_extensions = "kap",
    .describe =
        [](const Source& source, const ReadOptions&) {
          return Facts{{"points", as_fact(read(source.read_all(), source.name()).points.size())}};
        },
    .convert = convert,
};

}  // namespace paddock::kap
