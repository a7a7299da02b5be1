#include "paddock/pipeline/written.h"

#include "paddock/output/output_folder.h"
#include "paddock/pipeline/local_paths.h"
#include "paddock/pipeline/session.h"

namespace paddock {

FolderResult finish_writing(Session& session, OutputFolder& folder, std::vector<std::optional<ManifestItem>> items,
                            const LocalPaths* unlisted) {
  std::vector<ManifestItem> done;
  for (std::optional<ManifestItem>& item : items) {
    if (item) done.push_back(std::move(*item));
  }
  items = {};
  const std::vector<std::string> failures = messages_of(session.failures());
  folder.finish(done, unlisted ? unlisted->removed_from(failures) : failures);
  return {session.finish(done.size()), folder.root(), std::move(done)};
}

}  // namespace paddock
