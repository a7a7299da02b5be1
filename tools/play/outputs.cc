#include "play/outputs.h"

#include "paddock/audio/wav.h"
#include "paddock/base/error.h"
#include "paddock/images/codecs.h"

namespace paddock::play {
namespace {

constexpr std::string_view kMaker = "Paddock";

/// Its screenshots and recordings end with its name, by which Paddock knows that it may replace them.
bool names_its_maker(const Source& file) {
  constexpr std::uint64_t kTailBytes = 32;
  return as_text(file.read_up_to(file.size() - std::min(file.size(), kTailBytes), kTailBytes)).find(kMaker) !=
         std::string_view::npos;
}

}  // namespace

const FileKind kScreenshotKind{"a screenshot",
                               [](const Source& file) { return is_png(file.head()) && names_its_maker(file); }};
const FileKind kRecordingKind{"a recording",
                              [](const Source& file) { return is_wav(file.head()) && names_its_maker(file); }};

Bytes encode_screenshot(const Pixels& pixels) { return with_png_software(encode_png(pixels), kMaker); }

Bytes recording_trailer() { return write_wav_software(kMaker); }

Outputs::Outputs(Sources sources, const std::vector<std::string>& more_inputs, bool force)
    : sources_(std::move(sources)), force_(force) {
  sources_.skips_own_output = false;
  for (const std::string& input : more_inputs) {
    if (!input.empty()) sources_.given.push_back(to_path(input));
  }
}

std::unique_ptr<OutputFile> Outputs::open(const std::string& path, FileKind kind) const {
  return path.empty() ? nullptr : std::make_unique<OutputFile>(to_path(path), kind, force_, sources_);
}

void check_are_distinct(const std::vector<std::string>& outputs) {
  std::set<fs::path> seen;
  for (const std::string& path : outputs) {
    if (!path.empty() && !seen.insert(fs::weakly_canonical(fs::absolute(to_path(path)))).second)
      throw Error(path, "it is named for two outputs");
  }
}

}  // namespace paddock::play
