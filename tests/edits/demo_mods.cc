#include "edits/demo_mods.h"

#include "paddock/classify/classify.h"
#include "paddock/passes/shapes.h"
#include "support/glb_editing.h"

namespace paddock::test {

Bytes DemoMods::glb_of(const std::string& id) const {
  return make_glb(load(data, id, ImageNeed::files, {.scope = Scope::all}), CollisionForm::editable);
}

Scene DemoMods::exported(const std::string& id) const {
  Scene scene = load(dir.put("exported.glb", glb_of(id)), {}, ImageNeed::files).scene;
  scene.id = id;
  return scene;
}

void DemoMods::save(const std::string& path, const Scene& scene) const {
  dir.put(path, edited_glb(make_glb({scene, classify(scene, builtin_rules(scene.rule_set))}, CollisionForm::editable)));
}

fs::path DemoMods::repacked(const fs::path& changes, const fs::path& from) {
  const fs::path out = dir / fmt::format("out{}", ++copies_);
  fs::path game = dir / fmt::format("game{}", copies_);
  const Outcome outcome = paddock({"repack", from.empty() ? data : from, changes, "-o", out});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  messages = outcome.err;
  fs::copy(from.empty() ? data : from, game, fs::copy_options::recursive);
  if (fs::exists(out)) fs::copy(out, game, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  fs::remove(game / kManifestName);
  return game;
}

std::string DemoMods::refusal() const {
  const Outcome outcome = paddock({"repack", data, mod, "-o", dir / "refused"});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_FALSE(fs::exists(dir / "refused"));
  return outcome.err;
}

Scene square_circuit(vec3 middle) {
  Scene scene{.id = "circuit", .rule_set = "gltf"};
  const auto add_box = [&](const std::string& name, const std::string& material_class, vec3 size, float height) {
    Primitive box = box_shape(size);
    box.material = append(
        scene.materials,
        {.name = name, .color = {0.2F, 0.3F, 0.4F, 1}, .statement = {.solid = true, .material_class = material_class}});
    scene.nodes.push_back({name, kNoIndex, {middle + kUp * height}, append(scene.meshes, {name, {box}})});
  };
  add_box("field", "stone", {300, 2, 300}, -1);
  add_box("island", "barrier", {100, 6, 100}, 2);
  return scene;
}

Bytes glb_with_route(const Scene& circuit, vec3 middle, const std::function<void(Json&)>& edit) {
  return edited_glb(make_glb({circuit, classify(circuit, builtin_rules("gltf"))}, CollisionForm::editable),
                    [&](Json& gltf) {
                      // A level from nothing has none of an export's settings.
                      Json& roots = gltf["scenes"][0]["nodes"];
                      roots.erase(std::find_if(roots.begin(), roots.end(), [&](const Json& root) {
                        return gltf["nodes"][root.get<int>()]["name"] == "paddock";
                      }));
                      int number = 0;
                      for (const vec2 corner : {vec2(0, 1), {1, 1}, {1, -1}, {-1, -1}, {-1, 1}})
                        add_root_node(gltf, {{"name", fmt::format("route {}", number++)},
                                             {"translation", json_of(middle + 90.0F * vec3(corner.x, 0, corner.y))}});
                      if (edit) edit(gltf);
                    });
}

}  // namespace paddock::test
