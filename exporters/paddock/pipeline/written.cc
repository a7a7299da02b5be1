#include "paddock/pipeline/written.h"

#include "paddock/output/output_folder.h"
#include "paddock/pipeline/session.h"

namespace paddock {

FolderResult finish_writing(Session& session, OutputFolder& folder, std::vector<std::optional<ManifestItem>> items) {
  std::vector<ManifestItem> done;
  for (std::optional<ManifestItem>& item : items) {
    if (item) done.push_back(std::move(*item));
  }
  items = {};
  folder.finish(done, messages_of(session.failures()));
  return {session.finish(done.size()), folder.root(), std::move(done)};
}

}  // namespace paddock
