#include "paddock/import/user_textures.h"

#include "paddock/images/image_file.h"

namespace paddock {
namespace {

Found try_to_decode(const File& file) {
  try {
    decode_image(file.read(), file.label());
    return {&file};
  } catch (const UnknownImage& unknown) {
    return {.warnings = {fmt::format("{}, so it is not used", unknown.what())}};
  } catch (const Error& error) {
    return {.failures = {error}};
  }
}

}  // namespace

bool UserTextures::offer(const File& file, Found& found) {
  std::unique_lock lock(mutex_);
  if (!tried_.contains(&file)) {
    // Decoding is slow. Two threads may then both try one file, and get the same answer.
    lock.unlock();
    Found result = try_to_decode(file);
    lock.lock();
    tried_.emplace(&file, std::move(result));
  }
  const Found& result = tried_.at(&file);
  found.file = result.file;
  found.warnings.insert(found.warnings.end(), result.warnings.begin(), result.warnings.end());
  found.failures.insert(found.failures.end(), result.failures.begin(), result.failures.end());
  return found.file != nullptr;
}

void UserTextures::excuse(const File& file) {
  const std::lock_guard lock(mutex_);
  excused_.insert(&file);
}

std::vector<const File*> UserTextures::unused() const {
  const std::lock_guard lock(mutex_);
  std::vector<const File*> files;
  for (std::vector<const Folder*> left(folders_.rbegin(), folders_.rend()); !left.empty();) {
    const Folder* folder = left.back();
    left.pop_back();
    if (!folder->on_disk()) continue;
    for (const File& file : folder->files()) {
      if (is_named_as_image(file.name()) && !tried_.contains(&file) && !excused_.contains(&file))
        files.push_back(&file);
    }
    for (const Folder* child : folder->folders()) left.push_back(child);
  }
  return files;
}

}  // namespace paddock
