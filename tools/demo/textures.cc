#include "demo/textures.h"

#include <map>

namespace paddock::demo {
namespace {

vec4 to_vector(Rgba c) { return {c[0], c[1], c[2], c[3]}; }

/// `shade` takes the texel's middle, from 0 to 1 each way, and gives components from 0 to 255.
template <class Shade>
Pixels paint(std::uint32_t width, std::uint32_t height, const Shade& shade) {
  Pixels pixels(width, height);
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      const vec4 colour = glm::clamp(vec4(shade((vec2(x, y) + 0.5F) / vec2(width, height))), 0.0F, 255.0F);
      for (int c = 0; c < 4; ++c) pixels.at(x, y)[c] = static_cast<std::uint8_t>(std::lround(colour[c]));
    }
  }
  return pixels;
}

/// Around 1.
float grain(vec2 uv, int seed) {
  return 0.82F + 0.14F * noise(uv * 4.0F, 4, seed) + 0.12F * noise(uv * 16.0F, 16, seed) +
         0.10F * noise(uv * 64.0F, 64, seed);
}

vec4 grained(Rgba base, vec2 uv, int seed) { return {vec3(to_vector(base)) * grain(uv, seed), base[3]}; }

}  // namespace

float scatter(int x, int y, int seed) {
  std::uint32_t hash = static_cast<std::uint32_t>(x) * 0x9E3779B1 + static_cast<std::uint32_t>(y) * 0x85EBCA77 +
                       static_cast<std::uint32_t>(seed) * 0xC2B2AE3D;
  for (const int shift : {15, 13, 16}) hash = (hash ^ hash >> shift) * 0x2C1B3C6D;
  return static_cast<float>(hash >> 8) / (1 << 24);
}

float noise(vec2 point, int period, int seed) {
  const glm::ivec2 cell(glm::floor(point));
  const vec2 blend = glm::smoothstep(0.0F, 1.0F, glm::fract(point));
  const auto corner = [&](int x, int y) { return scatter((cell.x + x) % period, (cell.y + y) % period, seed); };
  return glm::mix(glm::mix(corner(0, 0), corner(1, 0), blend.x), glm::mix(corner(0, 1), corner(1, 1), blend.x),
                  blend.y);
}

Pixels ground_texture(Rgba base, int seed, std::uint32_t side) {
  return paint(side, side, [&](vec2 uv) { return grained(base, uv, seed); });
}

Pixels asphalt_texture() {
  return paint(256, 256, [](vec2 uv) {
    const float from_middle = std::abs(uv.x - 0.5F);
    const bool line = std::abs(from_middle - 0.46F) < 0.008F || (from_middle < 0.008F && uv.y < 0.4F);
    return line ? vec4(236, 236, 228, 255) : grained({88, 92, 102, 255}, uv, 7);
  });
}

Pixels stripes_texture(Rgba first, Rgba second) {
  return paint(16, 64, [&](vec2 uv) { return to_vector(uv.y < 0.5F ? first : second); });
}

Pixels planks_texture() {
  return paint(128, 128, [](vec2 uv) {
    const float tone = glm::fract(uv.y * 8) < 0.1F ? 0.45F : 0.85F + 0.25F * scatter(static_cast<int>(uv.y * 8), 0, 8);
    return vec4(vec3(190, 138, 82) * tone * (0.9F + 0.2F * noise(uv * vec2(4, 64), 64, 9)), 255);
  });
}

Pixels chequer_texture() {
  return paint(256, 64, [](vec2 uv) {
    const bool light = (static_cast<int>(uv.x * 16) + static_cast<int>(uv.y * 4)) % 2 == 0;
    return light ? vec4(245, 245, 245, 255) : vec4(28, 28, 32, 255);
  });
}

Pixels fence_texture() {
  return paint(64, 64, [](vec2 uv) {
    const bool post = std::abs(uv.y - 0.5F) < 0.05F;
    const bool rail = std::abs(uv.x - 0.85F) < 0.12F || std::abs(uv.x - 0.42F) < 0.1F;
    return vec4(post ? vec3(60, 96, 160) : vec3(238, 240, 244), post || rail ? 255 : 0);
  });
}

Pixels arrows_texture(Rgba colour) {
  return paint(64, 64, [&](vec2 uv) {
    return glm::fract(uv.y * 2 - std::abs(uv.x - 0.5F) * 1.6F) < 0.45F ? vec4(255, 250, 230, 255) : to_vector(colour);
  });
}

Pixels sky_texture() {
  return paint(512, 256, [](vec2 uv) {
    const vec3 clear = glm::mix(vec3(52, 120, 214), vec3(206, 228, 246), glm::smoothstep(0.15F, 0.5F, uv.y));
    const vec2 at = uv * vec2(16, 40);
    const float billow =
        0.6F * noise(at, 16, 10) + 0.28F * noise(at * 3.0F, 48, 11) + 0.12F * noise(at * 8.0F, 128, 12);
    const float band = glm::smoothstep(0.2F, 0.32F, uv.y) * (1 - glm::smoothstep(0.44F, 0.5F, uv.y));
    return vec4(glm::mix(clear, vec3(255), glm::smoothstep(0.56F, 0.74F, billow) * band), 255);
  });
}

Pixels face_texture(bool blinks) {
  return paint(64, 64, [&](vec2 uv) {
    const vec2 from_eye = vec2(std::abs(uv.x - 0.5F) - 0.2F, uv.y - 0.38F) / vec2(0.07F, blinks ? 0.03F : 0.16F);
    const bool is_mouth =
        uv.y > 0.7F && std::abs(glm::length((uv - vec2(0.5F, 0.55F)) * vec2(1.3F, 1)) - 0.27F) < 0.035F;
    return glm::length(from_eye) < 1 || is_mouth ? vec4(40, 40, 48, 255) : vec4(238, 226, 210, 255);
  });
}

Pixels halo_texture() {
  return paint(64, 64, [](vec2 uv) {
    return vec4(255, 244, 180, 200 * (1 - glm::smoothstep(0.15F, 0.5F, glm::length(uv - 0.5F))));
  });
}

Pixels sign_texture(std::string_view text, Rgba paper, Rgba ink) {
  // Seven rows of five bits.
  static const std::map<char, std::array<std::uint8_t, 7>> kLetters{
      {'A', {14, 17, 17, 31, 17, 17, 17}}, {'C', {14, 17, 16, 16, 16, 17, 14}}, {'D', {30, 17, 17, 17, 17, 17, 30}},
      {'H', {17, 17, 17, 31, 17, 17, 17}}, {'K', {17, 18, 20, 24, 20, 18, 17}}, {'O', {14, 17, 17, 17, 17, 17, 14}},
      {'P', {30, 17, 17, 30, 16, 16, 16}}, {'R', {30, 17, 17, 30, 20, 18, 17}}, {'S', {15, 16, 16, 14, 1, 1, 30}},
      {'T', {31, 4, 4, 4, 4, 4, 4}},       {'U', {17, 17, 17, 17, 17, 17, 14}}, {'<', {2, 6, 14, 30, 14, 6, 2}},
      {'?', {14, 17, 1, 2, 4, 0, 4}}};
  const vec2 cells(text.size() * 6 + 5, 11);
  return paint(512, 128, [&](vec2 uv) {
    const glm::ivec2 cell = glm::ivec2(uv * cells) - glm::ivec2(3, 2);
    const bool inside =
        cell.x >= 0 && cell.x < static_cast<int>(text.size() * 6) && cell.x % 6 < 5 && cell.y >= 0 && cell.y < 7;
    const bool inked = inside && (kLetters.at(text[cell.x / 6])[cell.y] >> (4 - cell.x % 6) & 1) != 0;
    return to_vector(inked || uv.y < 0.04F || uv.y > 0.96F ? ink : paper);
  });
}

}  // namespace paddock::demo
