#include <sndfile.h>

#include "paddock/audio/wav.h"
#include "play/sound_file.h"
#include "support/support.h"

namespace paddock::test {
namespace {

/// How strongly a tone sounds in a stretch, from 0 to 1.
double strength_of(const play::DecodedSound& sound, double hertz, double from, double to) {
  glm::dvec2 sum(0);
  const auto first = static_cast<std::size_t>(from * sound.sample_rate),
             end = static_cast<std::size_t>(to * sound.sample_rate);
  for (std::size_t i = first; i < end; ++i) {
    const double angle = glm::two_pi<double>() * hertz * static_cast<double>(i) / sound.sample_rate;
    sum += glm::dvec2(std::cos(angle), std::sin(angle)) * (sound.samples.at(i * sound.channels) / 32'768.0);
  }
  return 2 * glm::length(sum) / static_cast<double>(end - first);
}

TEST(Sound, WavOggFlacAndMp3AreDecoded) {
  const TempDir dir;
  std::vector<float> tone(22'050);
  for (std::size_t i = 0; i < tone.size(); ++i)
    tone[i] = 0.99F * std::sin(glm::two_pi<float>() * 441 * static_cast<float>(i) / 22'050);
  for (const int format : {SF_FORMAT_WAV | int{SF_FORMAT_PCM_U8}, SF_FORMAT_OGG | int{SF_FORMAT_VORBIS},
                           SF_FORMAT_FLAC | int{SF_FORMAT_PCM_16}, SF_FORMAT_MPEG | int{SF_FORMAT_MPEG_LAYER_III}}) {
    SF_INFO info{.samplerate = 22'050, .channels = 1, .format = format};
    SNDFILE* file = sf_open((dir / "tone").c_str(), SFM_WRITE, &info);
    sf_write_float(file, tone.data(), std::ssize(tone));
    sf_close(file);
    EXPECT_NEAR(strength_of(play::decode_sound(read_file(dir / "tone")), 441, 0.2, 0.8), 0.99, 0.06) << format;
  }
  EXPECT_NE(error_of([] { play::decode_sound(text_bytes("RIFF and no more")); }), "no error");
}

class Heard : public ::testing::Test {
 protected:
  Outcome drive(const fs::path& input, const std::string& scene, const std::string& seconds) const {
    return run({kBinaryDir / "paddock-drive", input, "--scene", scene, "--headless", "--autopilot", "--seconds",
                seconds, "--audio", dir / "a.wav"});
  }
  play::DecodedSound heard() const { return play::decode_sound(read_file(dir / "a.wav")); }

  TempDir dir;
  fs::path game = dir.put_demo_game();
};

TEST_F(Heard, TheCountdownAndAnEngineThatFollowsTheSpeed) {
  ASSERT_EQ(paddock({"pack", game, "--only", "meadow_R01", "--sounds", "-o", dir / "a.pdk"}).status, 0);
  EXPECT_THAT(paddock({"ls", dir / "a.pdk"}).out,
              ::testing::AllOf(HasSubstr("meadow_01.wav"), Not(HasSubstr("CarLoop"))));
  ASSERT_EQ(drive(dir / "a.pdk", "meadow_R01", "3").err, "");
  const play::DecodedSound sound = heard();
  ASSERT_EQ(sound.samples.size(), 10U * 44'100 * 2);
  for (const double count : {4, 5, 6}) EXPECT_GT(strength_of(sound, 440, count, count + 0.15), 0.1) << count;
  EXPECT_GT(strength_of(sound, 880, 7, 7.4), 0.1);
  // The demo's engine is at 220 Hz, and idles at a quarter of that.
  EXPECT_GT(strength_of(sound, 55, 1, 3), 0.01);
  EXPECT_LT(strength_of(sound, 55, 9, 10), 0.003);
}

TEST_F(Heard, MusicAndEffectsHaveASwitchEach) {
  const auto heard_with = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {kBinaryDir / "paddock-drive", game, "--scene", "meadow_R01", "--headless", "--seconds",
                                 "0.1", "--audio", dir / "a.wav"});
    expect_succeeds(flags);
    return heard();
  };
  const auto is_silent = [](const play::DecodedSound& sound) { return std::ranges::max(sound.samples) < 4; };
  EXPECT_GT(strength_of(heard_with({"--no-music"}), 55, 1, 3), 0.01);
  const play::DecodedSound music = heard_with({"--no-effects"});
  EXPECT_LT(strength_of(music, 55, 1, 3), 0.003);
  EXPECT_FALSE(is_silent(music));
  EXPECT_TRUE(is_silent(heard_with({"--no-music", "--no-effects"})));
}

TEST_F(Heard, AKartHasItsOwnEngine) {
  expect_succeeds({kBinaryDir / "paddock-drive", game, "--scene", "meadow_R01", "--kart", "cometBlue", "--headless",
                   "--seconds", "0.1", "--audio", dir / "a.wav"});
  EXPECT_GT(strength_of(heard(), 300 / 4.0, 1, 3), 0.01);
  EXPECT_LT(strength_of(heard(), 55, 1, 3), 0.003);
}

TEST_F(Heard, MechanixsLoopsGoByTheRevs) {
  ASSERT_EQ(drive(game, "level1", "3").status, 0);
  const play::DecodedSound sound = heard();
  EXPECT_GT(strength_of(sound, 100, 1, 3), 0.03);
  EXPECT_LT(strength_of(sound, 100, 5, 6), 0.01);
}

TEST_F(Heard, AMissingOrDamagedSoundStopsNothing) {
  dir.put("game/sound_fx_extra/motor.ogg", std::string_view("OggS and no more"));
  ASSERT_EQ(paddock({"pack", game, "--only", "level1", "--add", "motor.ogg", "-o", dir / "a.pdk"}).status, 0);
  const Outcome outcome = drive(dir / "a.pdk", "level1", "0.5");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("motor.ogg stays silent"), HasSubstr("--sounds")));
  EXPECT_THAT(heard().samples, ::testing::Each(::testing::AllOf(::testing::Ge(-2), ::testing::Le(2))));
}

}  // namespace
}  // namespace paddock::test
