#include "paddock/pipeline/shared_mod.h"

#include <algorithm>

#include "paddock/formats/gltf/gltf_scene.h"
#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/output/safe_names.h"

namespace paddock {
namespace {

class Unpacker {
 public:
  Unpacker(const EntryIndex& index, const SourcePtr& source)
      : index_(index), name_(source->name()), mod_(source), shareable_(index) {}

  UnpackedMod unpack() {
    std::vector<const pdkmod::Record*> wanted;
    std::vector<std::string> misfits;
    for (const pdkmod::Record& record : mod_.records()) {
      const auto is_unsafe = [](const std::string& name) { return safe_name(name) != name; };
      if (std::ranges::any_of(split(record.path, '/'), is_unsafe))
        throw Error(label_of(record), "its name is unsafe on a disk");
      // The game may have this change already.
      if (hash_at(record.path) == record.sha256) continue;
      wanted.push_back(&record);
      if (const std::string misfit = misfit_of(record); !misfit.empty())
        misfits.push_back(fmt::format("{} {}", record.path, misfit));
    }
    if (!misfits.empty()) {
      throw Error(name_,
                  fmt::format("it was made for another version of the game, so nothing is changed. {} not fit: {}. If "
                              "the game has another mod in it, give both with --mod to a clean copy",
                              count_of(misfits.size(), "entry does", "entries do"), join(misfits, "; ")));
    }
    const auto files = std::make_shared<Layer>();
    for (const pdkmod::Record* record : wanted) files->add(split(record->path, '/'), label_of(*record), make(*record));
    const auto folder = std::make_shared<Folder>(name_);
    folder->add_all(files);
    return {mod_.title(), folder};
  }

 private:
  std::string label_of(const pdkmod::Record& record) const { return name_ + "/" + record.path; }

  const File* file_at(const std::string& path) const {
    const ListedFile* entry = index_.entry_named(index_.located(split(path, '/')));
    return entry ? entry->file : nullptr;
  }

  /// Empty if nothing is there.
  const std::string& hash_at(const std::string& path) {
    const File* file = file_at(path);
    const auto [known, is_new] = hashes_.try_emplace(file);
    if (is_new && file) known->second = sha256_hex(*file->open());
    return known->second;
  }

  /// Empty if it fits.
  std::string misfit_of(const pdkmod::Record& record) {
    const auto state_of = [&](const std::string& path) {
      return file_at(path) ? "is not as the mod's maker had it" : "is not there";
    };
    if (hash_at(record.path) != record.replaces)
      return record.replaces.empty() ? "is there already" : state_of(record.path);
    if (!record.base || hash_at(record.base->path) == record.base->sha256) return {};
    return fmt::format("is made from {}, which {}", record.base->path, state_of(record.base->path));
  }

  /// Bases count too, as a small mod could name a large one many times over.
  void count(std::uint64_t bytes) {
    if ((bytes_ += bytes) > limits::kModBytes)
      throw Error(name_,
                  fmt::format("its entries and their bases are past the limit of {} MiB", limits::kModBytes >> 20));
  }

  Bytes make(const pdkmod::Record& record) {
    const auto read = [&](const std::string& path) {
      const File* file = file_at(path);
      count(file ? file->size() : 0);
      return file ? file->read() : Bytes();
    };
    const Bytes replaced = read(record.path);
    Bytes bytes = mod_.make(
        record, record.base && record.base->path != record.path ? read(record.base->path) : replaced, replaced);
    count(bytes.size());
    shareable_.check(label_of(record), bytes);
    return bytes;
  }

  const EntryIndex& index_;
  std::string name_;
  pdkmod::Reader mod_;
  ShareableFiles shareable_;
  std::map<const File*, std::string> hashes_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

ShareableFiles::ShareableFiles(const EntryIndex& index) : registry_(index.registry()) {
  constexpr std::string_view kUsual = "png jpg jpeg dds tga bmp gif pcx wav ogg flac mp3 xml txt";
  constexpr std::string_view kPrograms = "exe dll com scr cpl pif bat cmd ps1 vbs vbe js wsf hta py sh so lnk";
  for (std::string& extension : split(kUsual, ' ')) extensions_.insert(std::move(extension));
  for (const ListedFile& entry : index.entries()) {
    const std::string& name = entry.file->name();
    const bool is_data =
        !is_loose(*entry.file) || index.top_folder_in(entry.path) || registry_.is_named_as_source(name);
    if (is_data && !has_extension_among(name, kPrograms)) extensions_.insert(extension_of(name));
  }
}

void ShareableFiles::check(const std::string& label, ByteView content) const {
  const std::string name = label.substr(label.rfind('/') + 1);
  const Format* format = registry_.detect(name, *memory_source(label, to_bytes(content)));
  if (!extensions_.contains(extension_of(name)) || has_extension_among(name, "glb gltf") ||
      (format && (format->is_own || format == &pdkmod::kFormat || format == &gltf::kFormat)))
    throw Error(label,
                "a shared mod may hold only the kinds of file that the game has, and no program, export or backup");
}

UnpackedMod unpack_mod(const EntryIndex& index, const SourcePtr& source) { return Unpacker(index, source).unpack(); }

}  // namespace paddock
