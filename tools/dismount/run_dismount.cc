#include "dismount/best_falls.h"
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

namespace paddock::dismount {
namespace {

std::string chosen_ragdoll(const play::GameData& data, const std::string& name) {
  if (!name.empty()) return data.find(name).id;
  const std::vector<play::ListedScene> ragdolls = data.of_kind(SceneKind::ragdoll);
  if (ragdolls.empty()) throw Error("it holds no ragdoll; Stair Dismount's is in porrasturvat.dat");
  return ragdolls[0].id;
}

void record_sound(OutputFile& wav, const pdk::Pack& pack, const Figure& figure, const Fall& fall,
                  play::SoundSwitches switches) {
  play::Mixer mixer(wav);
  mixer.switches = switches;
  FallSound sound(mixer, pack, figure);
  if (play::find_sound_blobs(pack, "*").empty())
    play::print_warning("there are no sounds to hear; `paddock pack --sounds` adds them");
  for (std::size_t tick = 0; tick < fall.size(); ++tick) {
    sound.hear(fall[tick], tick);
    mixer.record_until(static_cast<int>(tick + 1) * kTickMs);
  }
  mixer.finish();
}

std::string result_text(const Figure& figure, const Throw& thrown, bool as_json) {
  const auto& [push, fall] = thrown;
  const Moment& end = fall.back();
  Json damage = Json::object();
  Table table({{"Body"}, {"Damage", true}});
  for (std::size_t i = 0; i < figure.parts.size(); ++i) {
    const std::string& name = figure.parts[i].name;
    damage[name] = damage.value(name, 0.0) + end.parts[i].damage;
    table.add({figure.parts[i].title, with_commas(std::llround(end.parts[i].damage))});
  }
  if (as_json) {
    return json_text(
        {{"score", end.score}, {"ticks", fall.size() - 1}, {"push", json_of(figure, push)}, {"damage", damage}});
  }
  return fmt::format("{}\nScore: {} after {}\n", table.text(), with_commas(std::llround(end.score)),
                     count_of(fall.size() - 1, "tick"));
}

bool is_own_glb(const Source& file) {
  constexpr std::uint64_t kLongestJson = 1 << 20;
  const Bytes start = file.read_up_to(0, kLongestJson);
  return as_text(start).starts_with("glTF") && as_text(start).find(R"("generator":"Paddock)") != std::string_view::npos;
}

/// One game's ragdoll, and the files that are written of its last fall.
class Dismount {
 public:
  explicit Dismount(Options options)
      : options_(std::move(options)),
        data_(play::GameData::open(options_.input, {}, options_.mods)),
        id_(chosen_ragdoll(*data_, options_.scene)),
        ragdoll_(data_->read(id_)),
        figure_(ragdoll_),
        outputs_(data_->sources(), {}, options_.force) {
    options_.push.part = figure_.find(options_.body);
    open_outputs();
  }

  /// So that another game can open them. finish() takes them back.
  void close_outputs() {
    glb_.reset();
    audio_.reset();
  }

  void run_headless() { finish({options_.push, simulate(figure_, options_.push)}); }

  std::optional<Throw> play(play::Desktop& desktop) {
    return play_falls(desktop, data_->load_with_sounds(id_, {}), figure_, options_.push, options_.holds_meter);
  }

  /// There must be no other mixer.
  void finish(const Throw& thrown) {
    open_outputs();
    if (glb_) glb_->write(make_glb(fall_scene(ragdoll_, figure_, thrown.fall), CollisionForm::none));
    if (audio_) record_sound(*audio_, data_->load_with_sounds(id_, {}).pack, figure_, thrown.fall, options_.sound);
    for (OutputFile* file : {glb_.get(), audio_.get()}) {
      if (file) file->commit();
    }
    play::print_result(result_text(figure_, thrown, options_.json));
  }

 private:
  void open_outputs() {
    if (!glb_) glb_ = outputs_.open(options_.glb, {"a GLB", is_own_glb});
    if (!audio_) audio_ = outputs_.open(options_.audio, play::kRecordingKind);
  }

  Options options_;
  std::unique_ptr<play::GameData> data_;
  std::string id_;
  Scene ragdoll_;
  Figure figure_;
  play::Outputs outputs_;
  std::unique_ptr<OutputFile> glb_, audio_;
};

}  // namespace

int run_dismount(const Options& options) {
  play::check_are_distinct({options.glb, options.audio});
  if (options.input.empty() && (options.headless || !play::has_screen())) play::require_input(options.input);
  std::shared_ptr<Dismount> game;
  if (!options.input.empty()) game = std::make_shared<Dismount>(options);

  // Someone who asks for a result gets it even where there can be no window.
  const bool asks_for_a_result = !options.glb.empty() || options.json || !options.body.empty();
  if (options.headless || (asks_for_a_result && !play::has_screen())) {
    game->run_headless();
    return 0;
  }

  // The last fall may be that of an earlier game.
  std::optional<Throw> last;
  std::shared_ptr<Dismount> game_of_last;
  const auto open = [&](const std::string& path) {
    Options other = options;
    other.input = path;
    if (game) {
      // What names a part of the first game means nothing in another.
      other.scene.clear();
      other.body.clear();
      other.mods.clear();
      game->close_outputs();
    }
    game = std::make_shared<Dismount>(other);
  };
  {
    play::Desktop desktop("dismount", options.full_screen, options.sound);
    desktop.play_games("Dismount", options.input, open, [&] {
      if (std::optional<Throw> thrown = game->play(desktop))
        std::tie(last, game_of_last) = std::pair(std::move(thrown), game);
    });
  }
  game.reset();
  if (last) game_of_last->finish(*last);
  return 0;
}

}  // namespace paddock::dismount
