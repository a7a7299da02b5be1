#include <nlohmann/json.hpp>

#include "paddock/formats/pdkmod/difference.h"
#include "paddock/formats/pdkmod/mod_layout.h"
#include "paddock/tree/problems.h"

namespace paddock::pdkmod {
namespace {

/// One way to store a change.
struct Form {
  const GameFile* base = nullptr;
  bool is_picture = false;
  Bytes prefix;
  std::size_t estimate = SIZE_MAX;
};

/// The texels from which the entry can be made again, if there are such. A PNG may come out in other bytes.
std::optional<Pixels> texels_of(const Change& change, ByteView replaced) {
  std::optional<Pixels> texels;
  Problems().attempt([&] {
    const bool is_lossless = is_png(change.bytes) && (replaced.empty() || is_png(replaced));
    if (image_kind(change.bytes).empty() || (replaced.empty() && !is_lossless)) return;
    Pixels pixels = change.picture && !is_lossless ? *change.picture : decode_image(change.bytes, change.path);
    if (is_lossless || encode_entry(pixels, replaced, change.path) == change.bytes) texels = std::move(pixels);
  });
  return texels;
}

nlohmann::ordered_json json_of(const Record& record) {
  nlohmann::ordered_json json{{"path", record.path}, {"size", record.size}, {"sha256", record.sha256}};
  if (!record.replaces.empty()) {
    json["replaces"] = record.replaces;
  } else if (record.base) {
    json["base"] = {{"path", record.base->path}, {"sha256", record.base->sha256}};
  }
  if (record.is_picture()) json["width"] = record.width;
  return json;
}

}  // namespace

StoredChange store(const Change& change) {
  const ByteView replaced = change.replaces ? ByteView(change.bases.at(0).bytes) : ByteView();
  const std::optional<Pixels> texels = texels_of(change, replaced);
  const Bytes encoded = texels ? encode_entry(*texels, replaced, change.path) : Bytes();
  const auto content_of = [&](bool is_picture) {
    return is_picture ? raw_bytes(texels->texels) : ByteView(change.bytes);
  };
  const auto form_of = [&](const GameFile* base, bool is_picture) {
    Form form{base, is_picture};
    Problems().attempt([&] {
      if (base)
        form.prefix = is_picture ? to_bytes(raw_bytes(decode_image(base->bytes, base->path).texels)) : base->bytes;
      form.estimate = difference_from(form.prefix, content_of(is_picture), Effort::estimate).size();
    });
    return form;
  };

  // A base ties the mod to one version of that file, and texels may change a PNG's bytes. Each must earn that.
  // Unrelated files of one format have a little in common too.
  const auto is_much_smaller = [](const Form& form, const Form& other) {
    constexpr std::size_t kMoreThanChance = 8192;
    return form.estimate < other.estimate / 2 ||
           (form.estimate < other.estimate / 10 * 9 && other.estimate - form.estimate > kMoreThanChance);
  };
  const Form bytes_alone = form_of(nullptr, false), texels_alone = texels ? form_of(nullptr, true) : Form();
  Form best = change.replaces ? form_of(&change.bases.front(), false) : bytes_alone;
  const bool keeps_its_bytes = texels && encoded == change.bytes;
  if (!change.replaces && keeps_its_bytes && texels_alone.estimate < best.estimate) best = texels_alone;
  for (const GameFile& base : change.bases) {
    if (Form form = change.replaces ? Form() : form_of(&base, false);
        form.estimate < best.estimate && is_much_smaller(form, bytes_alone))
      best = std::move(form);
    Form form = texels ? form_of(&base, true) : Form();
    if (form.estimate < best.estimate && (is_much_smaller(form, texels_alone) || (keeps_its_bytes && change.replaces)))
      best = std::move(form);
  }

  StoredChange stored{{.path = change.path,
                       .size = content_of(best.is_picture).size(),
                       .sha256 = sha256_hex(best.is_picture ? encoded : change.bytes),
                       .replaces = change.replaces ? sha256_hex(replaced) : "",
                       .width = best.is_picture ? texels->width : 0}};
  if (best.base) stored.record.base = {best.base->path, sha256_hex(best.base->bytes)};
  stored.bytes = is_stored_whole(stored.record)
                     ? change.bytes
                     : difference_from(best.prefix, content_of(best.is_picture), Effort::best);
  return stored;
}

Bytes write(const std::string& title, std::span<const StoredChange> changes) {
  nlohmann::ordered_json list{{"format", kMark}, {"version", kVersion}, {"title", repair_utf8(title)}};
  std::vector<NamedBytes> files{{kListName}};
  for (const StoredChange& change : changes) {
    list["entries"].push_back(json_of(change.record));
    files.push_back({name_in_zip(change.record), change.bytes});
  }
  files.front().bytes = to_bytes(list.dump(1) + "\n");
  return write_zip(files);
}

}  // namespace paddock::pdkmod
