#include "play/game_pack.h"

#include "paddock/base/error.h"
#include "paddock/base/text.h"

namespace paddock::play {
namespace {

FileHandle open_pack_file(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("it is a folder; make a pack of it with `paddock pack`");
  FileHandle file = try_open_file(path, "rb");
  if (!file) throw Error("cannot read the file: " + std::generic_category().message(errno));
  return file;
}

int read_part(void* handle, std::uint64_t offset, void* out, std::size_t size) {
  auto* file = static_cast<std::FILE*>(handle);
  return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0 && std::fread(out, 1, size, file) == size;
}

}  // namespace

GamePack::GamePack(const fs::path& path)
    : file_(open_pack_file(path)), pack_(pdk::Pack::open_reader(read_part, file_.get(), fs::file_size(path))) {}

std::uint32_t GamePack::find(const std::string& name) const {
  if (const std::uint32_t exact = pdk_find_scene(pack_, name.c_str()); exact != PDK_NONE) return exact;
  std::vector<std::string> ids, matches;
  for (std::uint32_t i = 0; i < pdk_scene_count(pack_); ++i) {
    ids.push_back(id(i));
    if (fold_case("/" + ids.back()).ends_with(fold_case("/" + name))) matches.push_back(ids.back());
  }
  if (matches.size() == 1) return pdk_find_scene(pack_, matches[0].c_str());
  throw Error(fmt::format(R"({} "{}"; try: {})", matches.empty() ? "there is no scene" : "several scenes end in", name,
                          join(matches.empty() ? nearest_words(name, ids, 3) : matches, ", ")));
}

std::vector<std::uint32_t> GamePack::scenes_with(std::uint32_t contents) const {
  std::vector<std::uint32_t> scenes;
  for (std::uint32_t i = 0; i < pdk_scene_count(pack_); ++i) {
    if ((pdk_scene_contents(pack_, i) & contents) != 0) scenes.push_back(i);
  }
  return scenes;
}

}  // namespace paddock::play
