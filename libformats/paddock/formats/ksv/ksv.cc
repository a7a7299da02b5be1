#include "paddock/formats/ksv/ksv.h"

#include <nlohmann/json.hpp>

#include "paddock/formats/bml/bml.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/io/hash.h"

namespace paddock::ksv {
namespace {

constexpr int kFirstVersion = 8, kLastVersion = 12;
constexpr std::size_t kMostPlayers = 256, kMostSamples = 1'000'000;
/// A track that is too tall for a height of two bytes has four.
constexpr std::size_t kSampleBytes = 18, kTallSampleBytes = 20;

std::uint32_t stamp_of(int version, std::string_view ending) {
  return adler0(text_bytes(fmt::format("KartRecord{}{}", version, ending)));
}

int read_version(Cursor& in) {
  const Cursor start = in;
  const std::uint32_t stamp = in.u32("the first word");
  for (int version = kFirstVersion; version <= kLastVersion; ++version) {
    if (stamp == stamp_of(version, "Header")) return version;
  }
  const std::string name = fmt::format("{:#010x}", stamp);
  const std::string cause =
      fmt::format("not a replay of version {} to {}: it begins with {}", kFirstVersion, kLastVersion, name);
  throw UnknownToPaddock({start.file(), start.offset(), cause}, "replay versions", name);
}

void read_header(Cursor& in, Replay& replay) {
  bml::read_string(in, "the title");
  in.skip(3, "the country");
  replay.race = in.u8("the kind of race");
  in.skip(8, "the hash of the names");
  bml::read_string(in, "the recorder's account");
  bml::read_string(in, "the recorder's name");
  in.skip(9, "the date and the checksum");
  bml::read_string(in, "the description");
  replay.track = bml::read_string(in, "the track");
  in.skip(4, "an unknown word");
  replay.best_time_ms = in.u32("the best time");
  bml::read_string(in, "the picture");
  in.skip(replay.version >= 12 ? in.count(1, "the length of an unknown field") : 8, "an unknown field");
  in.skip(1, "an unknown byte");
  if (replay.version >= 9) replay.speed_class = in.u8("the speed class");
  if (replay.version >= 12) in.skip(1, "an unknown byte");
}

Player read_player(Cursor& in, int version) {
  bml::read_string(in, "a player's name");
  bml::read_string(in, "a player's club");
  const std::vector<std::uint16_t> items = in.array<std::uint16_t>(version >= 10 ? 14 : 13, "a player's items");
  bml::read_string(in, "a number plate");
  const ByteView rest = in.bytes(version >= 11 ? 18 : 14, "the end of a player");
  return {.character = items[0], .kart = items[version >= 10 ? 3 : 2], .grid_slot = rest[0]};
}

/// Whether `count` lists of samples of that size end exactly with the content.
bool lists_fit(Cursor in, std::size_t count, std::size_t sample_bytes) {
  for (; count > 0 && in.remaining() >= 4; --count) {
    const std::uint64_t size = std::uint64_t{in.u32("a count")} * sample_bytes;
    if (size > in.remaining()) return false;
    in.skip(size, "samples");
  }
  return count == 0 && in.at_end();
}

Sample read_sample(Cursor& in, std::size_t sample_bytes) {
  constexpr double kHeightSteps = 50, kMiddleHeight = 590;
  constexpr unsigned kBoostBits = 0x7, kDriftBit = 0x80;
  const auto next = [&] { return static_cast<std::int16_t>(in.u16("a sample")); };
  const double tenths = next(), x = next(), y = next();
  const double z = sample_bytes == kSampleBytes ? next() : static_cast<std::int32_t>(in.u32("a sample"));
  const float turn_w = next(), turn_x = next(), turn_y = next(), turn_z = next();
  const unsigned status = in.u16("a sample");
  return {.seconds = tenths / 10,
          .position = {x / 10, (z + kMiddleHeight * kHeightSteps) / kHeightSteps, (0 - y) / 10},
          .orientation = glm::normalize(quat(turn_w, turn_x, turn_z, 0 - turn_y)),
          .boost = static_cast<int>(status & kBoostBits),
          .is_drifting = (status & kDriftBit) != 0};
}

void read_samples(Cursor& in, Replay& replay) {
  const Cursor start = in;
  if (in.u32("the word before the samples") != stamp_of(replay.version, ""))
    start.fail("the samples do not begin here, so the header is damaged or has a field that is not known");
  if (const std::uint32_t lists = in.u32("the number of lists"); lists != replay.players.size())
    start.fail(fmt::format("{} lists of samples follow, for {} players", lists, replay.players.size()));
  const std::size_t lists = replay.players.size();
  const bool is_tall = !lists_fit(in, lists, kSampleBytes) && lists_fit(in, lists, kTallSampleBytes);
  const std::size_t sample_bytes = is_tall ? kTallSampleBytes : kSampleBytes;
  if (in.remaining() / sample_bytes > kMostSamples)
    in.fail(fmt::format("more than the limit of {} samples", kMostSamples));
  for (Player& player : replay.players) {
    for (std::size_t left = in.count(sample_bytes, "the number of samples"); left > 0; --left) {
      const Sample sample = read_sample(in, sample_bytes);
      // Until the kart is placed, it is at the origin.
      if (!player.samples.empty() || sample.position.x != 0 || sample.position.z != 0) player.samples.push_back(sample);
    }
  }
  in.expect_end("the last sample");
}

std::optional<Converted> convert(const Source& source, const ReadOptions& /*options*/) {
  using Json = nlohmann::ordered_json;
  const Replay replay = read(source.read_all(), source.name());
  // As finely as it is stored.
  const auto rounded = [](float part) { return std::round(part * 10'000.0) / 10'000; };
  Json players = Json::array();
  for (const Player& player : replay.players) {
    Json samples = Json::array();
    for (const auto& [seconds, at, turn, boost, is_drifting] : player.samples) {
      samples.push_back({{"time", seconds},
                         {"position", {at.x, at.y, at.z}},
                         {"orientation", {rounded(turn.x), rounded(turn.y), rounded(turn.z), rounded(turn.w)}},
                         {"boost", boost},
                         {"drifting", is_drifting}});
    }
    players.push_back({{"character", player.character},
                       {"kart", player.kart},
                       {"grid_slot", player.grid_slot},
                       {"samples", std::move(samples)}});
  }
  const Json json{{"version", replay.version},
                  {"track", replay.track},
                  {"race", replay.race},
                  {"speed_class", replay.speed_class ? Json(*replay.speed_class) : Json()},
                  {"best_time", replay.best_time_ms / 1000.0},
                  {"players", std::move(players)}};
  return Converted{"json", to_bytes(json.dump(-1, ' ', /*ensure_ascii=*/true) + "\n")};
}

RecordedRace recorded_race(const Source& source) {
  constexpr std::string_view kReversed = "_rvs";
  const Replay replay = read(source.read_all(), source.name());
  RecordedRace race{replay.track};
  if (race.track.ends_with(kReversed))
    race.track.replace(race.track.size() - kReversed.size(), kReversed.size(), ".reverse");
  for (const Player& player : replay.players) {
    std::vector<TimedPose>& poses = race.drivers.emplace_back();
    for (const Sample& sample : player.samples)
      poses.push_back(
          {sample.seconds, {sample.position, sample.orientation * vec3(0, 0, 1), sample.orientation * kUp}});
  }
  return race;
}

}  // namespace

Replay read(ByteView bytes, std::string_view file) {
  const Bytes content = rho::read_kr_data(bytes, file);
  const std::string label = fmt::format("{}, decoded", file);
  Cursor in(label, content);
  Replay replay{read_version(in)};
  read_header(in, replay);
  const Cursor players = in;
  const std::uint32_t count = in.u32("the number of players");
  if (count > kMostPlayers) players.fail(fmt::format("{} players are past the limit of {}", count, kMostPlayers));
  while (replay.players.size() < count) replay.players.push_back(read_player(in, replay.version));
  read_samples(in, replay);
  return replay;
}

const Format kFormat{
    .name = "KartRider replay",
    .detect = [](const Probe& probe) { return extension_of(probe.name) == "ksv" && rho::is_kr_data(probe); },
    .own_extensions = "ksv",
    .describe =
        [](const Source& source, const ReadOptions&) {
          const Replay replay = read(source.read_all(), source.name());
          return Facts{{"version", std::to_string(replay.version)},
                       {"track", replay.track},
                       {"players", as_fact(replay.players.size())}};
        },
    .convert = convert,
    .recorded_race = recorded_race,
};

}  // namespace paddock::ksv
