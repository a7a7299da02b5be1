#include "paddock/output/output_folder.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/io/hash.h"
#include "paddock/output/file_system.h"
#include "paddock/output/whole_file.h"

namespace paddock {
namespace {

/// The command of the item that lists the files which no other item does any more.
constexpr const char* kLeftovers = "leftovers";

bool is_absent(const fs::path& path) {
  std::error_code error;
  return !fs::exists(path, error);
}

std::string hash_of_file(const fs::path& path) { return hex_of(fast_hash(*disk_source(path, path_text(path)))); }

}  // namespace

OutputFolder::OutputFolder(fs::path root, std::string command, bool force, Sources sources)
    : root_(std::move(root)),
      is_new_(is_absent(root_)),
      command_(std::move(command)),
      force_(force),
      sources_(std::move(sources)),
      journal_(root_) {
  // An output folder inside an input is the user's choice, and is not read back.
  for (const fs::path& input : sources_.given) {
    if (lies_within(input, root_) && !lies_within(root_, input)) inputs_inside_.push_back(input);
  }
  for (const OutputRecord& record : journal_.left_behind()) {
    own_hashes_.emplace(record.path, record.hash);
    unlisted_[record.path] = record;
  }
  namer_.claim(std::array{std::string(kManifestName)});
  const fs::path manifest_path = root_ / kManifestName;
  if (fs::exists(fs::symlink_status(manifest_path))) {
    std::optional<Manifest> manifest = read_manifest(manifest_path);
    sources_.check_may_replace(manifest_path, manifest.has_value());
    if (!manifest && !force_) {
      throw Error(fmt::format("{} is not a manifest that this Paddock can read; --force replaces it",
                              path_text(manifest_path)));
    }
    if (!manifest) manifest.emplace();
    earlier_failures_.insert(manifest->failures.begin(), manifest->failures.end());

    for (ManifestItem& item : manifest->items) {
      for (const OutputRecord& output : item.outputs) own_hashes_.emplace(output.path, output.hash);
      earlier_[{item.command, item.id}] = std::move(item);
    }
  }
}

const ManifestItem* OutputFolder::earlier(const std::string& id) const {
  const auto found = earlier_.find({command_, id});
  return found == earlier_.end() ? nullptr : &found->second;
}

std::vector<std::string> OutputFolder::earlier_ids() const {
  std::vector<std::string> ids;
  for (const auto& [key, item] : earlier_) {
    if (key.first == command_) ids.push_back(key.second);
  }
  return ids;
}

bool OutputFolder::is_intact(const OutputRecord& record) const {
  const fs::path path = root_ / to_path(record.path);
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(path, error)) || fs::file_size(path, error) != record.size) return false;
  return hash_of_file(path) == record.hash;
}

void OutputFolder::prepare_folders(const std::string& path) {
  for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string part = path.substr(0, slash);
    if (prepared_.contains(part)) continue;
    const fs::path folder = root_ / to_path(part);
    if (is_link(folder))
      throw Error(fmt::format("{} is a link, and nothing is written through links", path_text(folder)));
    make_folders(folder);
    prepared_.insert(part);
  }
}

bool OutputFolder::check_may_replace(const std::string& path, const std::string& new_hash) const {
  const fs::path target = root_ / to_path(path);
  std::error_code error;
  const fs::file_status status = fs::symlink_status(target, error);
  if (!fs::exists(status)) return true;
  const auto [first, last] = own_hashes_.equal_range(path);
  if (fs::is_directory(status)) throw Error(path_text(target) + " is a folder, so it is not replaced");
  const std::string hash = fs::is_regular_file(status) ? hash_of_file(target) : "";
  if (hash == new_hash) return false;
  sources_.check_may_replace(target, /*is_own=*/first != last);
  if (force_ || std::any_of(first, last, [&](const auto& own) { return own.second == hash; })) return true;
  throw Error(
      fmt::format("{} {}; --force replaces it", path_text(target),
                  first == last ? "exists and was not written by Paddock" : "has changed since Paddock wrote it"));
}

/// Returns where the file is to go.
fs::path OutputFolder::Group::announce(const OutputRecord& record) {
  fs::path target = folder_.root_ / to_path(record.path);
  for (const fs::path& input : folder_.inputs_inside_) {
    if (lies_within(target, input))
      throw Error(fmt::format("{} is an input, so nothing is written there", path_text(input)));
  }
  const std::lock_guard lock(folder_.mutex_);
  folder_.prepare_folders(record.path);
  folder_.journal_.add(record);
  return target;
}

OutputRecord OutputFolder::Group::add(const std::string& path, const std::function<void(WholeFile&)>& write,
                                      const std::function<void(const SourcePtr&)>& verify) {
  std::list<WholeFile> made;
  WholeFile& file = made.emplace_back(announce({path, 0, "unknown"}));
  write(file);
  file.finish();
  const SourcePtr written = disk_source(file.temporary(), path_text(folder_.root_ / to_path(path)));
  verify(written);
  OutputRecord record{path, written->size(), hex_of(fast_hash(*written))};
  announce(record);
  if (folder_.check_may_replace(path, record.hash)) waiting_.splice(waiting_.begin(), made);
  return records_.emplace_back(std::move(record));
}

OutputRecord OutputFolder::Group::add(const std::string& path, const std::vector<ByteView>& pieces) {
  OutputRecord record{path, 0, hex_of(fast_hash_of_pieces(pieces))};
  for (const ByteView piece : pieces) record.size += piece.size();
  const fs::path target = announce(record);

  if (folder_.check_may_replace(path, record.hash)) {
    WholeFile& file = waiting_.emplace_front(target);
    for (const ByteView piece : pieces) file.write(piece);
    file.finish();
  }
  return records_.emplace_back(std::move(record));
}

std::vector<OutputRecord> OutputFolder::Group::add_all(std::span<const NamedBytes> files, const std::string& folder) {
  std::vector<OutputRecord> outputs;
  outputs.reserve(files.size());
  for (const NamedBytes& file : files) outputs.push_back(add(folder + file.path, file.bytes));
  return outputs;
}

fs::path OutputFolder::Group::place_of(const std::string& path) const {
  const fs::path target = folder_.root_ / to_path(path);
  const auto file = std::ranges::find(waiting_, target, &WholeFile::path);
  return file == waiting_.end() ? target : file->temporary();
}

bool OutputFolder::Group::replaces_a_file() const {
  return std::ranges::any_of(waiting_, [](const WholeFile& file) { return fs::exists(file.path()); });
}

void OutputFolder::Group::publish() {
  {
    // First, so that whatever gets its name is known as Paddock's own even if a later rename fails.
    const std::lock_guard lock(folder_.mutex_);
    for (const OutputRecord& record : records_) folder_.written_[record.path] = record;
  }
  for (WholeFile& file : waiting_) file.publish();
}

OutputRecord OutputFolder::write(const std::string& path, ByteView bytes) {
  Group group(*this);
  OutputRecord record = group.add(path, bytes);
  group.publish();
  return record;
}

std::vector<OutputRecord> OutputFolder::write_together(std::span<const NamedBytes> files, const std::string& folder) {
  Group group(*this);
  std::vector<OutputRecord> outputs = group.add_all(files, folder);
  group.publish();
  return outputs;
}

void OutputFolder::remove_earlier(const std::function<bool(const std::string& path)>& is_unwanted) {
  const auto remove = [&](const OutputRecord& record) {
    if (!is_unwanted(record.path) || written_.contains(record.path) || !is_intact(record)) return;
    // It must not be reached through a link.
    prepare_folders(record.path);
    const fs::path path = root_ / to_path(record.path);
    fs::remove(path);
    std::error_code is_not_empty;
    if (record.path.find('/') != std::string::npos && fs::remove(path.parent_path(), is_not_empty)) prepared_.clear();
  };
  for (const auto& [path, record] : unlisted_) remove(record);
  for (const auto& [key, item] : earlier_) {
    if (item.command == command_ || item.command == kLeftovers) std::ranges::for_each(item.outputs, remove);
  }
}

bool OutputFolder::has_new_failures(std::span<const std::string> failures) const {
  return std::ranges::any_of(failures,
                             [&](const std::string& failure) { return !earlier_failures_.contains(failure); });
}

void OutputFolder::abandon() {
  // The journal is all that knows of a killed run's files.
  if (unlisted_.empty()) journal_.discard();
  if (!is_new_) return;
  // Only folders that are empty can be removed so.
  std::error_code error;
  std::for_each(prepared_.rbegin(), prepared_.rend(),
                [&](const std::string& folder) { fs::remove(root_ / to_path(folder), error); });
  fs::remove(root_, error);
}

void OutputFolder::finish(std::vector<ManifestItem> items, std::vector<std::string> failures) {
  std::set<std::string> listed;
  for (ManifestItem& item : items) {
    item.command = command_;
    for (const OutputRecord& output : item.outputs) listed.insert(output.path);
  }
  // Files that no item of this run lists are still Paddock's own, and must stay known as that.
  ManifestItem leftovers{.command = kLeftovers};
  for (const auto* records : {&written_, &unlisted_}) {
    for (const auto& [path, record] : *records) {
      if (!listed.contains(path) && is_intact(record) && listed.insert(path).second)
        leftovers.outputs.push_back(record);
    }
  }
  std::set<std::string> redone;
  for (const ManifestItem& item : items) redone.insert(item.id);
  for (auto& [key, item] : earlier_) {
    const auto superseded = [&](const OutputRecord& output) {
      return listed.contains(output.path) || !fs::exists(root_ / to_path(output.path));
    };
    if (std::erase_if(item.outputs, superseded) > 0) item.settings.clear();
    if (item.command == leftovers.command || (item.command == command_ && redone.contains(item.id))) {
      leftovers.outputs.insert(leftovers.outputs.end(), item.outputs.begin(), item.outputs.end());
    } else if (!item.outputs.empty()) {
      items.push_back(std::move(item));
    }
  }
  if (!leftovers.outputs.empty()) items.push_back(std::move(leftovers));
  std::ranges::stable_sort(
      items, [](const auto& a, const auto& b) { return std::tie(a.command, a.id) < std::tie(b.command, b.id); });

  write_manifest(root_ / kManifestName, {std::move(items), std::move(failures)});
  journal_.discard();
}

}  // namespace paddock
