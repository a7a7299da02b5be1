#include "paddock/browse/scene_site.h"

#include <algorithm>

#include "paddock/base/thread_pool.h"
#include "paddock/output/safe_names.h"

namespace paddock {
namespace {

constexpr std::size_t kImageBudget = std::size_t{48} << 20;
constexpr std::uint32_t kCardTextureSide = 128;
/// A few tabs, each with its sky.
constexpr std::size_t kPagesKept = 6;

const Bytes* bytes_among(const std::vector<NamedBytes>& files, const std::string& path) {
  const auto found = std::ranges::find(files, path, &NamedBytes::path);
  return found == files.end() ? nullptr : &found->bytes;
}

}  // namespace

SceneSite::SceneSite(Session& session, std::span<const SceneRef> scenes, std::string script)
    : session_(session),
      scenes_(scenes),
      script_(std::move(script)),
      page_images_(ImageNeed::pixels, report::kLongestTextureSide, kImageBudget),
      card_images_(ImageNeed::pixels, kCardTextureSide, kImageBudget) {
  PathNamer namer;
  for (const SceneRef& scene : scenes) {
    paths_.push_back(namer.claim(report::page_path(scene.id)));
    by_stem_.emplace(report::stem_of_page(paths_.back()), paths_.size() - 1);
  }
}

std::optional<std::size_t> SceneSite::scene_of(std::string path) const {
  while (path.find('.') != std::string::npos) {
    path = report::stem_of_page(path);
    if (const auto found = by_stem_.find(path); found != by_stem_.end()) return found->second;
  }
  return std::nullopt;
}

SceneSite::PagePtr SceneSite::page(std::size_t scene) {
  const auto kept = [&]() -> PagePtr {
    const std::lock_guard lock(recent_mutex_);
    const auto found = std::ranges::find(recent_, scene, &decltype(recent_)::value_type::first);
    if (found == recent_.end()) return nullptr;
    std::rotate(found, found + 1, recent_.end());
    return recent_.back().second;
  };
  if (PagePtr made = kept()) return made;
  const std::lock_guard drawing(page_mutex_);
  PagePtr made = kept();
  if (made) return made;

  ThreadPool().parallel_for(1, [&](std::size_t /*only*/) {
    const LoadedScene loaded = session_.load(scenes_[scene], page_images_);
    const std::vector<std::string> damage = messages_of(loaded.damage);
    const auto sky = std::ranges::find(scenes_, loaded.scene.sky, &SceneRef::id);
    std::set<std::string> textures;
    made = std::make_shared<report::ScenePage>(report::make_scene_page(
        loaded, {paths_[scene], sky == scenes_.end() ? "" : paths_[sky - scenes_.begin()], loaded.warnings, damage,
                 [&](const std::string& path) { return textures.insert(path).second; }, script_}));
  });
  const std::lock_guard lock(recent_mutex_);
  recent_.emplace_back(scene, made);
  if (recent_.size() > kPagesKept) recent_.pop_front();
  return made;
}

Bytes SceneSite::file(const std::string& path) {
  if (const std::optional<std::size_t> scene = scene_of(path)) {
    const PagePtr made = page(*scene);
    if (const Bytes* bytes = bytes_among(made->files, path)) return *bytes;
  }
  const std::lock_guard lock(recent_mutex_);
  for (const auto& [scene, made] : recent_) {
    if (const Bytes* bytes = bytes_among(made->textures, path)) return *bytes;
  }
  throw Error(path, "the game has no such page");
}

Bytes SceneSite::card(std::size_t scene) {
  const std::lock_guard lock(card_mutex_);
  if (!cards_.contains(scene)) cards_.emplace(scene, report::make_card(session_.load(scenes_[scene], card_images_)));
  return cards_.at(scene);
}

}  // namespace paddock
