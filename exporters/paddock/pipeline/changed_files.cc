#include "paddock/pipeline/changed_files.h"

#include <algorithm>

#include "paddock/output/manifest.h"
#include "paddock/pipeline/session.h"

namespace paddock {
namespace {

/// What editors, file managers and downloads leave beside the files that matter.
bool is_litter(const std::string& name) {
  const std::string folded = fold_case(name);
  return folded.starts_with('.') || folded.starts_with("~$") || folded.ends_with('~') || folded == kManifestName ||
         folded == "thumbs.db" || folded == "desktop.ini" || folded == "__macosx" ||
         folded.ends_with("zone.identifier") ||
         has_extension_among(folded, "blend blend1 blend2 xcf psd kra pdn bak old orig tmp swp");
}

class GivenFileLister {
 public:
  void walk(const Folder& folder) {
    if (const File* manifest = folder.find_file(kManifestName)) read_records(*manifest);
    for (const File& file : folder.files()) {
      if (is_litter(file.name())) continue;
      files.push_back({path_, &file});
      files.back().path.push_back(file.name());
    }
    for (const Folder* child : folder.folders()) {
      path_.push_back(child->name());
      if (!is_litter(child->name())) walk(*child);
      path_.pop_back();
    }
  }

  bool is_as_extracted(const ListedFile& listed) const {
    const auto record = extracted_.find(join(listed.path, "/"));
    return record != extracted_.end() && record->second.size == listed.file->size() &&
           record->second.hash == hex_of(fast_hash(*listed.file->open()));
  }

  std::vector<ListedFile> files;

 private:
  void read_records(const File& file) {
    std::optional<Manifest> manifest = parse_manifest(file.open()->read_without_limit());
    const std::string folder = path_.empty() ? "" : join(path_, "/") + "/";
    for (ManifestItem& item : manifest ? std::span(manifest->items) : std::span<ManifestItem>()) {
      for (OutputRecord& output : item.outputs) {
        if (item.command == "extract") extracted_.emplace(folder + output.path, output);
      }
    }
  }

  std::vector<std::string> path_;
  std::map<std::string, OutputRecord> extracted_;
};

}  // namespace

GivenFiles list_given_files(Session& session, const Folder& folder) {
  GivenFileLister lister;
  lister.walk(folder);
  std::vector<std::uint8_t> is_untouched(lister.files.size());
  session.run(
      "Looking for changes", lister.files.size(), [&](std::size_t i) { return lister.files[i].file->label(); },
      [&](std::size_t i) { is_untouched[i] = lister.is_as_extracted(lister.files[i]) ? 1 : 0; });
  GivenFiles given;
  for (std::size_t i = 0; i < lister.files.size(); ++i) {
    if (is_untouched[i] == 0) given.files.push_back(std::move(lister.files[i]));
  }
  given.untouched = lister.files.size() - given.files.size();
  return given;
}

}  // namespace paddock
