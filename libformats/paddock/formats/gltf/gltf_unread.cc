#include "paddock/formats/gltf/gltf_unread.h"

#include <set>

namespace paddock::gltf {
namespace {

class UnreadFinder {
 public:
  UnreadFinder(const Ledger& ledger, Warnings& warnings) : ledger_(ledger), warnings_(warnings) {}

  /// `path` leads to `json` from `subject`, which is one of `owners`.
  void walk(const Json& json, const std::string& path, const std::string& owners, const std::string& subject) {
    if (ledger_.whole.contains(&json)) return;
    if (json.is_array()) {
      for (const Json& entry : json) {
        if (ledger_.seen.contains(&entry))
          walk(entry, path, owners, subject.empty() ? text_of(member(entry, "name")) : subject);
      }
    }
    if (!json.is_object()) return;
    for (const auto& [key, value] : json.items()) {
      // The names of storage and of attachments are only labels.
      if (key == "name" || value.empty()) continue;
      const std::string below =
          key == "extensions" ? path : path + (path.empty() ? "" : "/") + key.substr(0, kLongestKey);
      if (key == "extensions" || ledger_.seen.contains(&value)) {
        walk(value, below, owners, subject);
      } else {
        note(below, owners, subject);
      }
    }
  }

 private:
  static constexpr std::size_t kLongestKey = 80;

  void note(const std::string& path, const std::string& owners, const std::string& subject) {
    constexpr std::size_t kMostKinds = 40;
    const std::string problem = fmt::format("{} of {} is not kept", repair_utf8(path), owners);
    if (problems_.size() < kMostKinds) problems_.insert(problem);
    warnings_.add(problems_.contains(problem) ? problem : "further properties are not kept", subject);
  }

  const Ledger& ledger_;
  Warnings& warnings_;
  std::set<std::string> problems_;
};

}  // namespace

void warn_of_what_is_unread(const GltfFile& file, Warnings& warnings) {
  UnreadFinder finder(file.ledger(), warnings);
  member(file.root(), "extensionsUsed");
  // What is in these lists counts only where a node uses it.
  member(extension_in(file.root(), "KHR_lights_punctual"), "lights");
  member(extension_in(file.root(), "OMI_physics_shape"), "shapes");
  for (const std::string table :
       {"scenes", "nodes", "meshes", "materials", "textures", "samplers", "images", "skins", "cameras", "animations"}) {
    const Value entries = peek(file.root(), table);
    const bool is_content = table == "nodes" || table == "meshes";
    const std::string owners = "these " + table;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Json& entry = item(entries, i).json();
      const std::string name = text_of(member(entry, "name"));
      if (file.ledger().seen.contains(&entry)) {
        finder.walk(entry, "", owners, name.empty() ? std::to_string(i) : name);
      } else if (is_content && !file.is_paddocks()) {
        warnings.add(owners + " are not in its scene, and are left out", name.empty() ? std::to_string(i) : name);
      }
    }
    member(file.root(), table).take_whole();
  }
  finder.walk(file.root().json(), "", "the file", {});
}

}  // namespace paddock::gltf
