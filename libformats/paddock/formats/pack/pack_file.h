#pragma once

#include <memory>

#include "paddock.hpp"
#include "paddock/import/format.h"

/// Paddock's own packs as an input. All reading goes through the runtime.
namespace paddock::pack {

extern const Format kFormat;

bool is_pack(ByteView head);

/// An open pack that reads from `source` as it is asked.
class PackFile {
 public:
  /// Throws Error.
  explicit PackFile(SourcePtr source);

  const pdk::Pack& pack() const { return pack_; }
  const std::string& name() const { return source_->name(); }
  /// These throw Error.
  /// Also those of the sections that loading passes over, such as an index of another version.
  void verify_checksums() const;
  pdk::Scene scene(std::uint32_t index) const;
  Pixels image(std::uint32_t index) const;
  /// The records of a scene's section that the runtime does not load, each cut to `record_bytes`.
  Bytes records(const char* type, std::uint32_t scene, std::uint32_t record_bytes) const;
  Bytes blob(std::uint32_t index) const;

 private:
  SourcePtr source_;
  pdk::Pack pack_;
};

/// Opens the directory once for all of a pack's scenes.
std::shared_ptr<const PackFile> shared_pack(const File& file);

/// Fills the importer's scene and classification from the scene whose index is its part.
void import_scene(Importer& importer);

}  // namespace paddock::pack
