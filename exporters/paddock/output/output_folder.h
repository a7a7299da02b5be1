#pragma once

#include <list>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "paddock/base/bytes.h"
#include "paddock/output/journal.h"
#include "paddock/output/safe_names.h"
#include "paddock/output/sources.h"
#include "paddock/output/whole_file.h"

namespace paddock {

/// The folder that a command writes into. It replaces only what Paddock itself wrote there, never writes through a
/// link, and keeps the manifest. write(), is_intact() and earlier() may be called from any thread.
class OutputFolder {
 public:
  /// Files that belong together. None of them replaces anything until all are on the disk, and may be replaced.
  class Group {
   public:
    explicit Group(OutputFolder& folder) : folder_(folder) {}

    OutputRecord add(const std::string& path, ByteView bytes) { return add(path, std::vector{bytes}); }
    OutputRecord add(const std::string& path, const std::vector<ByteView>& pieces);
    /// For a file that is too large to hold. `verify` gets it as it is on the disk. If either throws, it is not added.
    OutputRecord add(const std::string& path, const std::function<void(WholeFile&)>& write,
                     const std::function<void(const SourcePtr&)>& verify);
    /// `folder` goes in front of each path.
    std::vector<OutputRecord> add_all(std::span<const NamedBytes> files, const std::string& folder = {});
    /// Where the file that has been added as `path` can be read, until it is published.
    fs::path place_of(const std::string& path) const;
    /// Whether publishing would put other bytes in place of a file that is there.
    bool replaces_a_file() const;
    /// The last added goes first, so a file should be added before those that it refers to.
    void publish();

   private:
    fs::path announce(const OutputRecord& record);

    OutputFolder& folder_;
    std::list<WholeFile> waiting_;
    std::vector<OutputRecord> records_;
  };

  /// Throws Error if the folder cannot be written to.
  OutputFolder(fs::path root, std::string command, bool force, Sources sources = {});

  const fs::path& root() const { return root_; }
  /// Knows the names that the folder itself needs.
  PathNamer& namer() { return namer_; }

  OutputRecord write(const std::string& path, ByteView bytes);
  /// As one Group.
  std::vector<OutputRecord> write_together(std::span<const NamedBytes> files, const std::string& folder = {});

  /// This command's item of that id in the folder's manifest, or null.
  const ManifestItem* earlier(const std::string& id) const;
  std::vector<std::string> earlier_ids() const;
  /// Whether a file still is as recorded.
  bool is_intact(const OutputRecord& record) const;

  /// Deletes the files that `is_unwanted` accepts, of those that this command wrote earlier and nobody has changed.
  void remove_earlier(const std::function<bool(const std::string& path)>& is_unwanted);
  /// Whether the run that wrote the manifest was spared any of these.
  bool has_new_failures(std::span<const std::string> failures) const;

  /// For a run that has published nothing: leaves the folder as it was, or takes it away if it is new.
  void abandon();
  /// Writes the manifest: `items`, and the earlier ones that they have not replaced.
  void finish(std::vector<ManifestItem> items, std::vector<std::string> failures);

 private:
  void prepare_folders(const std::string& path);
  /// Returns false if the file is already what it should be.
  bool check_may_replace(const std::string& path, const std::string& new_hash) const;

  fs::path root_;
  bool is_new_;
  std::string command_;
  bool force_;
  Sources sources_;
  std::vector<fs::path> inputs_inside_;  ///< Nothing is added to these either.
  PathNamer namer_;
  std::map<std::pair<std::string, std::string>, ManifestItem> earlier_;
  std::set<std::string> earlier_failures_;
  std::multimap<std::string, std::string> own_hashes_;
  std::map<std::string, OutputRecord> unlisted_;  ///< Written by a run that was killed before its manifest.

  std::mutex mutex_;
  std::set<std::string> prepared_;
  std::map<std::string, OutputRecord> written_;
  Journal journal_;
};

}  // namespace paddock
