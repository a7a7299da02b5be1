#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "paddock/formats/gltf/json_values.h"
#include "paddock/formats/gltf_names/names.h"
#include "paddock/import/importer.h"

namespace paddock::gltf {

/// What a primitive counts for in GltfFile::count_elements(), as even an empty one takes its time.
constexpr std::size_t kElementsPerPrimitive = 16;

/// The JSON of a `.glb` or `.gltf`. Throws Error.
Json read_json(const Source& source);

/// Whether Paddock wrote it, and no other program has saved it since.
bool has_own_mark(const Json& json);

/// Finds the file that a relative "uri" names. It leaves neither the input's folder nor this machine.
Found locate_uri(const File& model, std::string_view uri);

/// How much of one of Paddock's exports is in a file.
enum class Origin : std::uint8_t { foreign, names_of_an_export, extras_of_an_export, own };

struct SplitExtras {
  Value own;  ///< Null unless they are under Paddock's mark.
  Extras foreign;
};

/// A glTF with its buffers. tinygltf parses the hierarchy and the accessors, but is given no URI to follow and no index
/// to trust.
class GltfFile {
 public:
  /// Throws Error, also for a required extension without which the geometry cannot be read.
  explicit GltfFile(Importer& importer);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;

  const tinygltf::Model& model() const { return model_; }
  Value root() const { return {json_, &ledger_}; }
  const Ledger& ledger() const { return ledger_; }
  Origin origin() const { return origin_; }
  bool is_paddocks() const { return origin_ == Origin::own; }

  /// Item `index` of one of the model's tables. Throws Error if there is none.
  template <class T>
  const T& at(const std::vector<T>& table, std::int64_t index, std::string_view what) const {
    if (index < 0 || index >= std::ssize(table)) fail(fmt::format("it has no {} {}", what, index));
    return table[index];
  }
  /// The same in the JSON.
  Value at(std::string_view table, std::int64_t index, std::string_view what) const;
  /// Null if there is none.
  Value raw(std::string_view table, std::size_t index) const { return item(member(root(), table), index); }

  /// Counts them as text.
  SplitExtras extras_of(Value holder, extra::Holder kind);

  /// Makes the accessors of a primitive that is compressed by Draco readable.
  void unpack(Value primitive);
  /// The elements of an accessor in any form, with `fill` for the components that it lacks.
  std::vector<vec4> vectors(Value accessor, vec4 fill = vec4(0));
  std::vector<dmat4> matrices(Value accessor);
  std::vector<Index> indices(Value accessor);

  /// These count what is about to be allocated towards the limits for the whole file. They throw Error past one.
  void count_elements(std::size_t count);
  void count_text(std::string_view text, const Attributes& attributes = {});

  /// Nothing if its file is not there.
  std::optional<ImageJob> image_job(Index index);

  [[noreturn]] void fail(std::string_view cause) const { throw Error(importer_.file().label(), cause); }

 private:
  struct Slice {
    std::shared_ptr<const Bytes> owner;
    ByteView bytes;
  };
  struct Unpacked {
    int components = 1;
    std::vector<double> values;
  };

  void check_version() const;
  void check_required_extensions();
  void parse_tables();
  void read_buffers(const Source& source);
  void count_buffer(std::size_t size);
  std::optional<ImageJob> make_image_job(Index index);
  Bytes inline_data(const std::string& uri) const;
  Slice part_of_buffer(std::int64_t buffer, std::size_t offset, std::size_t size, std::int64_t view) const;
  Slice view(std::int64_t index, std::size_t offset);
  Slice meshopt_view(std::int64_t index, Value compression);
  void for_each_component(Value reference, int most_components, const std::function<void(std::size_t count)>& begin,
                          const std::function<void(std::size_t element, int component, double value)>& take);

  Importer& importer_;
  Json json_;
  mutable Ledger ledger_;
  Origin origin_ = Origin::foreign;
  tinygltf::Model model_;
  std::vector<std::shared_ptr<const Bytes>> buffers_;
  std::map<std::int64_t, std::shared_ptr<const Bytes>> unpacked_views_;
  std::map<Index, Unpacked> unpacked_accessors_;  ///< Of the primitive that was unpacked last.
  std::map<Index, std::optional<ImageJob>> image_jobs_;
  std::size_t elements_read_ = 0, text_bytes_ = 0, buffer_bytes_ = 0;
};

}  // namespace paddock::gltf
