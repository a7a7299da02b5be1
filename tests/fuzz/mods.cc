#include "fuzz/mods.h"

#include <bit>
#include "paddock/formats/pdkmod/difference.h"
#include "paddock/formats/pdkmod/mod_layout.h"
#include "paddock/output/safe_names.h"
#include "paddock/tree/problems.h"

namespace paddock::fuzz {
namespace {

const Bytes& original_picture() {
  static const Bytes kBytes = [] {
    Pixels pixels(16, 16);
    for (std::size_t i = 0; i < pixels.texels.size(); ++i)
      pixels.texels[i] = std::bit_cast<Rgba>(static_cast<std::uint32_t>(fast_hash({}, i)) | 0xFF000000);
    return encode_png(pixels);
  }();
  return kBytes;
}

/// One of each form.
const std::vector<pdkmod::StoredChange>& stored_changes() {
  static const std::vector<pdkmod::StoredChange> kChanges = [] {
    Pixels repainted = decode_png(original_picture(), "seed");
    repainted.at(1, 1) = {1, 2, 3, 255};
    Bytes longer = original_picture();
    longer.insert(longer.begin(), 5, 7);
    const std::vector<pdkmod::GameFile> bases{{"a/b.png", original_picture()}};
    return std::vector{pdkmod::store({"a/b.png", encode_png(repainted), {}, original_picture()}),
                       pdkmod::store({"a/copy.bin", longer, {}, {}, {}, bases}),
                       pdkmod::store({"c.txt", to_bytes("new")})};
  }();
  return kChanges;
}

bool run_mod(ByteView bytes) {
  return Problems().attempt([&] {
    const pdkmod::Reader mod(memory_source("a.pdkmod", to_bytes(bytes)));
    for (const pdkmod::Record& record : mod.records()) {
      if (!stays_inside(record.path)) throw std::logic_error("a path leads out of the output");
      mod.make(record, original_picture(), record.replaces.empty() ? ByteView() : original_picture());
    }
  });
}

Bytes seed_list() {
  return pdkmod::ZipReader(memory_source("seed", pdkmod::write("a", stored_changes())))
      .read(pdkmod::kListName, SIZE_MAX);
}

bool run_sealed(ByteView list, ByteView first_difference) {
  std::vector<NamedBytes> files{{pdkmod::kListName, to_bytes(list)}};
  for (const pdkmod::StoredChange& change : stored_changes())
    files.push_back({name_in_zip(change.record), change.bytes});
  files[1].bytes = to_bytes(first_difference);
  return run_mod(pdkmod::write_zip(files));
}

}  // namespace

Target mod_target() {
  return {"mod", run_mod, [] { return std::vector<Bytes>{pdkmod::write("a", stored_changes())}; }};
}

Target mod_list_target() {
  return {"mod_list", [](ByteView bytes) { return run_sealed(bytes, stored_changes().front().bytes); },
          [] { return std::vector<Bytes>{seed_list()}; }};
}

Target mod_difference_target() {
  // Without its checksum, a frame that has been changed can still be sound.
  const auto unchecked = [] {
    constexpr std::uint8_t kHasChecksum = 4;
    Bytes frame = stored_changes().front().bytes;
    frame.at(4) &= ~kHasChecksum;
    frame.resize(frame.size() - 4);
    return std::vector<Bytes>{frame};
  };
  return {"mod_difference", [](ByteView bytes) { return run_sealed(seed_list(), bytes); }, unchecked};
}

}  // namespace paddock::fuzz
