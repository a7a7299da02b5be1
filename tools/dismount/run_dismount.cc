#include "dismount/fall_screen.h"
#include "dismount/fall_sound.h"
#include "dismount/options.h"
#include "paddock/base/error.h"
#include "paddock/gltf/gltf.h"
#include "paddock/output/output_file.h"
#include "paddock/ragdoll/fall_scene.h"
#include "paddock/text/json.h"
#include "paddock/text/table.h"
#include "play/outputs.h"
#include "play/program.h"
#include "play/window.h"

namespace paddock::dismount {
namespace {

std::string chosen_ragdoll(const play::GameData& data, const std::string& name) {
  if (!name.empty()) return data.find(name).id;
  const std::vector<play::ListedScene> ragdolls = data.of_kind(SceneKind::ragdoll);
  if (ragdolls.empty()) throw Error("it holds no ragdoll; Stair Dismount's is in porrasturvat.dat");
  return ragdolls[0].id;
}

void record_sound(OutputFile& wav, const pdk::Pack& pack, const Figure& figure, const Fall& fall) {
  play::Mixer mixer(wav);
  FallSound sound(mixer, pack, figure);
  if (play::find_sound_blobs(pack, "*").empty())
    play::print_warning("there are no sounds to hear; `paddock pack --sounds` adds them");
  for (std::size_t tick = 0; tick < fall.size(); ++tick) {
    sound.hear(fall[tick], tick);
    mixer.record_until(static_cast<int>(tick + 1) * kTickMs);
  }
  mixer.finish();
}

std::string result_text(const Figure& figure, const Fall& fall, bool as_json) {
  const Moment& end = fall.back();
  Json damage = Json::object();
  Table table({{"Body"}, {"Damage", true}});
  for (std::size_t i = 0; i < figure.parts.size(); ++i) {
    const std::string& name = figure.parts[i].name;
    damage[name] = damage.value(name, 0.0) + end.parts[i].damage;
    table.add({name, with_commas(std::llround(end.parts[i].damage))});
  }
  if (as_json) return json_text({{"score", end.score}, {"ticks", fall.size() - 1}, {"damage", damage}});
  return fmt::format("{}\nScore: {} after {}\n", table.text(), with_commas(std::llround(end.score)),
                     count_of(fall.size() - 1, "tick"));
}

bool is_own_glb(const Source& file) {
  constexpr std::uint64_t kLongestJson = 1 << 20;
  const Bytes start = file.read_up_to(0, kLongestJson);
  return as_text(start).starts_with("glTF") && as_text(start).find(R"("generator":"Paddock)") != std::string_view::npos;
}

}  // namespace

int run_dismount(const Options& options) {
  const std::unique_ptr<play::GameData> data = play::GameData::open(options.input, {}, options.mods);
  const std::string id = chosen_ragdoll(*data, options.scene);
  const Scene ragdoll = data->read(id);
  const Figure figure(ragdoll);
  Push push = options.push;
  push.part = figure.find(options.body);
  play::check_are_distinct({options.glb, options.audio});
  const play::Outputs outputs(data->sources(), {}, options.force);
  const auto glb = outputs.open(options.glb, {"a GLB", is_own_glb});
  const auto audio = outputs.open(options.audio, play::kRecordingKind);
  // Someone who asks for a result gets it even where there can be no window.
  const bool headless = options.headless || ((glb || options.json || !options.body.empty()) && !play::has_screen());
  const std::optional<Fall> fall =
      headless ? simulate(figure, push) : play_falls(data->load_with_sounds(id, {}), figure, push, options.full_screen);
  if (!fall) return 0;
  if (glb) glb->write(make_glb(fall_scene(ragdoll, figure, *fall), CollisionForm::none));
  if (audio) record_sound(*audio, data->load_with_sounds(id, {}).pack, figure, *fall);
  for (OutputFile* file : {glb.get(), audio.get()}) {
    if (file) file->commit();
  }
  play::print_result(result_text(figure, *fall, options.json));
  return 0;
}

}  // namespace paddock::dismount
