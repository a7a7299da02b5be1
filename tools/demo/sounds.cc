// The demo's sounds, each a formula of time. A loop holds whole turns of its waves, so that it does not click.
#include "demo/sounds.h"

#include <functional>

#include "demo/flac.h"
#include "demo/textures.h"
#include "paddock/audio/wav.h"
#include "paddock/io/byte_writer.h"

namespace paddock::demo {
namespace {

constexpr int kSampleRate = 11'000;

std::vector<std::int16_t> samples_of(double seconds, const std::function<double(double)>& level_at) {
  std::vector<std::int16_t> samples(std::lround(seconds * kSampleRate));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double level = std::clamp(level_at(static_cast<double>(i) / kSampleRate), -1.0, 1.0);
    samples[i] = static_cast<std::int16_t>(std::lround(30'000 * level));
  }
  return samples;
}

/// As a WAV.
Bytes sampled(double seconds, const std::function<double(double)>& level_at) {
  const std::vector<std::int16_t> samples = samples_of(seconds, level_at);
  ByteWriter out;
  out.bytes(write_wav_header({1, kSampleRate}, 2 * samples.size()));
  out.bytes(raw_bytes(samples));
  return out.take();
}

double wave(double turns) { return std::sin(glm::two_pi<double>() * turns); }
double hiss(double seconds, double hertz) { return 2.0 * scatter(static_cast<int>(seconds * hertz), 0, 9) - 1; }

}  // namespace

Bytes engine_loop(int hertz) {
  return sampled(0.2, [hertz](double t) {
    return (0.22 * wave(hertz * t) + 0.12 * wave(2 * hertz * t) + 0.08 * wave(3 * hertz * t)) *
           (0.8 + 0.2 * wave(25 * t));
  });
}

Bytes tyre_loop() {
  return sampled(0.2, [](double t) { return 0.14 * wave(1100 * t + 0.8 * wave(35 * t)) + 0.06 * hiss(t, 5000); });
}

Bytes thud(double hertz, double noisiness) {
  return sampled(0.3, [=](double t) {
    return 0.7 * std::exp(-18 * t) * std::lerp(wave(hertz * t * (1 - t)), hiss(t, 2500), noisiness);
  });
}

Bytes whoosh() {
  return sampled(0.6,
                 [](double t) { return 0.25 * wave(t / 1.2) * (hiss(t, 3000) + 0.4 * wave((300 + 400 * t) * t)); });
}

Bytes beep(double hertz, double seconds) {
  const auto level_at = [=](double t) { return 0.45 * wave(hertz * t) * std::min({200 * t, 1.0, 20 * (seconds - t)}); };
  return write_flac(samples_of(seconds, level_at), kSampleRate);
}

Bytes tune(int transposed) {
  constexpr double kNoteSeconds = 0.15;
  static constexpr std::array<int, 4> kRoots{0, -3, -7, -5};
  static constexpr std::array<int, 8> kSteps{0, 7, 12, 7, 14, 12, 7, 12};
  return sampled(kNoteSeconds * kRoots.size() * kSteps.size(), [=](double t) {
    const auto note = static_cast<std::size_t>(t / kNoteSeconds);
    const double since = t - static_cast<double>(note) * kNoteSeconds;
    const double root = 262 * std::exp2((transposed + kRoots[note / kSteps.size() % kRoots.size()]) / 12.0);
    const double loudness = std::min(300 * since, 1.0) * (1 - since / kNoteSeconds);
    return 0.25 * loudness *
           (wave(root * std::exp2(kSteps[note % kSteps.size()] / 12.0) * since) + wave(root / 2 * since));
  });
}

}  // namespace paddock::demo
