#include "paddock/pipeline/shared_mod.h"

#include <algorithm>

#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/output/safe_names.h"

namespace paddock {
namespace {

/// What is written is copied over a game, where the system might run such a file.
bool is_named_as_program(const std::string& name) {
  return has_extension_among(
      name, "exe dll com scr sys ocx asi bat cmd ps1 vbs js jar msi lnk url reg sh so dylib desktop manifest");
}

const File* file_at(const EntryIndex& index, const std::string& path) {
  const ListedFile* entry = index.entry_for(index.located(split(path, '/')));
  // A converted file's name would find an entry too.
  return entry && extension_of(entry->file->name()) == extension_of(path) ? entry->file : nullptr;
}

/// Empty if it fits.
std::string misfit_of(const EntryIndex& index, const pdkmod::Record& record, const std::string& hash_now) {
  if (hash_now != record.replaces)
    return hash_now.empty()          ? "is not there"
           : record.replaces.empty() ? "is there already"
                                     : "is not as the mod's maker had it";
  if (!record.base || record.base->path == record.path) return {};
  const File* base = file_at(index, record.base->path);
  if (base && sha256_hex(*base->open()) == record.base->sha256) return {};
  return fmt::format("is made from {}, which {}", record.base->path,
                     base ? "is not as the mod's maker had it" : "is not there");
}

}  // namespace

UnpackedMod unpack_mod(const EntryIndex& index, const SourcePtr& source) {
  const pdkmod::Reader mod(source);
  const auto files = std::make_shared<Layer>();
  std::vector<std::string> misfits;
  std::uint64_t bytes_made = 0;
  for (const pdkmod::Record& record : mod.records()) {
    const EntryPath path = split(record.path, '/');
    const std::string label = source->name() + "/" + record.path;
    if (is_named_as_program(path.back()) ||
        std::ranges::any_of(path, [](const std::string& name) { return safe_name(name) != name; }))
      throw Error(label, "a shared mod may hold neither a program nor a name that is unsafe on a disk");
    const File* replaced = file_at(index, record.path);
    const Bytes old = replaced ? replaced->read() : Bytes();
    const std::string hash_now = replaced ? sha256_hex(old) : "";
    // The game has this change already.
    if (hash_now == record.sha256) continue;
    if (const std::string misfit = misfit_of(index, record, hash_now); !misfit.empty())
      misfits.push_back(fmt::format("{} {}", record.path, misfit));
    if (!misfits.empty()) continue;
    const bool has_other_base = record.base && record.base->path != record.path;
    Bytes bytes = mod.make(record, has_other_base ? file_at(index, record.base->path)->read() : old, old);
    if ((bytes_made += bytes.size()) > limits::kModBytes)
      throw Error(source->name(), fmt::format("its entries are past the limit of {} MiB", limits::kModBytes >> 20));
    files->add(path, label, std::move(bytes));
  }
  if (!misfits.empty()) {
    throw Error(source->name(),
                fmt::format("it was made for another version of the game, so nothing is changed. {} not fit: {}",
                            count_of(misfits.size(), "entry does", "entries do"), join(misfits, "; ")));
  }
  const auto folder = std::make_shared<Folder>(source->name());
  folder->add_all(files);
  return {mod.title(), folder};
}

}  // namespace paddock
