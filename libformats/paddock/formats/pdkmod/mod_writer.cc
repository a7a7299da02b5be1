#include <nlohmann/json.hpp>

#include "paddock/formats/pdkmod/difference.h"
#include "paddock/formats/pdkmod/mod_layout.h"
#include "paddock/tree/problems.h"

namespace paddock::pdkmod {
namespace {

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
  if (!record.replaces.empty()) json["replaces"] = record.replaces;
  if (record.base && record.base->path != record.path)
    json["base"] = {{"path", record.base->path}, {"sha256", record.base->sha256}};
  if (record.is_picture()) json["width"] = record.width;
  return json;
}

/// One way to store a change.
struct Form {
  const GameFile* base = nullptr;
  bool is_picture = false;
  Bytes prefix;
  std::size_t estimate = SIZE_MAX;  ///< That, if it cannot be stored so.
};

/// Unrelated files of one format have a little in common too.
bool saves_more_than_chance(std::size_t size, std::size_t usual) {
  constexpr std::size_t kMoreThanChance = 8192;
  return size < usual / 2 || (size < usual / 10 * 9 && usual - size > kMoreThanChance);
}

class ChangeStorer {
 public:
  explicit ChangeStorer(const Change& change)
      : change_(change),
        own_{change.path, change.replaced.value_or(Bytes())},
        texels_(texels_of(change, own_.bytes)),
        encoded_(texels_ ? encode_entry(*texels_, own_.bytes, change.path) : Bytes()) {}

  StoredChange store() const {
    const Form form = best_form();
    const ByteView content = content_of(form.is_picture);
    StoredChange stored{{.path = change_.path,
                         .size = content.size(),
                         .sha256 = sha256_hex(form.is_picture ? encoded_ : change_.bytes),
                         .replaces = change_.replaced ? sha256_hex(own_.bytes) : "",
                         .width = form.is_picture ? texels_->width : 0}};
    if (form.base) stored.record.base = {form.base->path, sha256_hex(form.base->bytes)};
    stored.bytes = is_stored_whole(stored.record) ? change_.bytes : difference_from(form.prefix, content, Effort::best);
    return stored;
  }

 private:
  ByteView content_of(bool is_picture) const {
    return is_picture ? raw_bytes(texels_->texels) : ByteView(change_.bytes);
  }

  Form form_of(const GameFile* base, bool is_picture) const {
    Form form{base, is_picture};
    if (is_picture && !texels_) return form;
    Problems().attempt([&] {
      if (base)
        form.prefix = is_picture ? to_bytes(raw_bytes(decode_image(base->bytes, base->path).texels)) : base->bytes;
      form.estimate = difference_from(form.prefix, content_of(is_picture), Effort::estimate).size();
    });
    return form;
  }

  /// Another base ties the mod to one more of the game's files, and texels may come out in other bytes. Either is
  /// chosen only if it shows that the change holds the game's data.
  Form best_form() const {
    const GameFile* own = change_.replaced ? &own_ : nullptr;
    Form best = form_of(own, /*is_picture=*/false);
    const std::size_t usual = std::min(best.estimate, form_of(nullptr, /*is_picture=*/true).estimate);
    const auto consider = [&](Form form, bool costs_nothing) {
      if (form.estimate < best.estimate && (costs_nothing || saves_more_than_chance(form.estimate, usual)))
        best = std::move(form);
    };
    consider(form_of(own, /*is_picture=*/true), encoded_ == change_.bytes);
    if (change_.origin) {
      // However little it saves, nothing of the game's may be read without the game.
      if (!own) best.estimate = SIZE_MAX;
      consider(form_of(&*change_.origin, /*is_picture=*/false), true);
      consider(form_of(&*change_.origin, /*is_picture=*/true), false);
    }
    for (const GameFile& source : change_.sources) {
      for (const bool is_picture : {false, true}) {
        Form form = form_of(&source, is_picture);
        if (form.estimate != SIZE_MAX && std::ranges::equal(form.prefix, content_of(is_picture))) return form;
        consider(std::move(form), false);
      }
    }
    return best;
  }

  const Change& change_;
  GameFile own_;
  std::optional<Pixels> texels_;
  Bytes encoded_;
};

}  // namespace

StoredChange store(const Change& change) { return ChangeStorer(change).store(); }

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
