#include "dismount/fall_scene.h"
#include "dismount/options.h"
#include "paddock/gltf/gltf.h"
#include "paddock/output/output_file.h"
#include "paddock/pipeline/session.h"
#include "paddock/text/json.h"
#include "paddock/text/table.h"
#include "play/game_pack.h"
#include "play/program.h"

namespace paddock::dismount {
namespace {

std::uint32_t chosen_ragdoll(const play::GamePack& game, const std::string& name) {
  if (!name.empty()) return game.find(name);
  const std::vector<std::uint32_t> ragdolls = game.scenes_with(PDK_HAS_BODIES);
  if (ragdolls.empty())
    throw Error("it holds no ragdoll; `paddock pack porrasturvat.dat -o FILE.pdk` makes a pack that does");
  return ragdolls[0];
}

Scene read_scene(const std::string& pack, const std::string& id) {
  Observer silence;
  Session session({.paths = {pack}}, silence);
  ImageStore images(ImageNeed::files);
  for (const SceneRef& ref : session.find_scenes()) {
    if (ref.id == id) return session.load(ref, images).scene;
  }
  throw Error(fmt::format("cannot read the meshes of {}", id));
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

bool is_glb(ByteView head) { return as_text(head).starts_with("glTF"); }

}  // namespace

int run_dismount(const Options& options) {
  const play::GamePack game(to_path(options.pack));
  const std::uint32_t ragdoll = chosen_ragdoll(game, options.scene);
  const Figure figure(game.pack().scene(ragdoll));
  Push push = options.push;
  push.part = figure.find(options.body);
  std::optional<OutputFile> glb;
  if (!options.glb.empty())
    glb.emplace(to_path(options.glb), FileKind{"a GLB", is_glb}, Force::not_offered, Sources{{to_path(options.pack)}});

  const Fall fall = simulate(figure, push);
  if (glb) {
    glb->write(make_glb(fall_scene(read_scene(options.pack, game.id(ragdoll)), figure, fall), CollisionForm::none));
    glb->commit();
  }
  play::print_result(result_text(figure, fall, options.json));
  return 0;
}

}  // namespace paddock::dismount
