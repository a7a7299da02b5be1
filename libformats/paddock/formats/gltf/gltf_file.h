#pragma once

#include <tiny_gltf.h>

#include <fmt/core.h>
#include "paddock/formats/gltf/json_values.h"
#include "paddock/formats/gltf_names/names.h"
#include "paddock/import/importer.h"

namespace paddock::gltf {

/// The JSON of a `.glb` or `.gltf`. Throws Error.
Json read_json(const Source& source);

/// Whether Paddock wrote it, and no other program has saved it since.
bool has_own_mark(const Json& json);

/// Finds the file that a relative "uri" names. It leaves neither the input's folder nor this machine.
Found locate_uri(const File& model, std::string_view uri);

/// A glTF with its buffers. tinygltf parses its tables, but is given no URI to follow and no index to trust.
class GltfFile {
 public:
  /// Throws Error, also for a required extension that is not read.
  explicit GltfFile(Importer& importer);

  const tinygltf::Model& model() const { return model_; }
  const Json& json() const { return json_; }
  bool is_paddocks() const { return has_own_mark(json_); }

  /// Item `index` of one of the model's tables. Throws Error if there is none.
  template <class T>
  const T& at(const std::vector<T>& table, std::int64_t index, std::string_view what) const {
    if (index < 0 || index >= std::ssize(table)) fail(fmt::format("it has no {} {}", what, index));
    return table[index];
  }
  /// The same in the JSON, for `extras` and extensions; null if there is none.
  const Json& raw(std::string_view table, std::size_t index) const { return item(member(json_, table), index); }

  /// The elements of an accessor in any form, with `fill` for the components that it lacks.
  std::vector<vec4> vectors(int accessor, vec4 fill = vec4(0));
  std::vector<dmat4> matrices(int accessor);
  std::vector<Index> indices(int accessor);
  /// Counts what is about to be allocated towards the limit for the whole file. Throws Error past it.
  void count_elements(std::size_t count);

  /// Nothing if its file is not there.
  std::optional<ImageJob> image_job(Index index);

  [[noreturn]] void fail(std::string_view cause) const { throw Error(importer_.file().label(), cause); }

 private:
  void check_extensions();
  void parse_tables();
  void read_buffers(const Source& source);
  Bytes inline_data(const std::string& uri) const;
  ByteView view(std::int64_t index, std::size_t offset) const;
  void for_each_component(int index, int most_components, const std::function<void(std::size_t count)>& begin,
                          const std::function<void(std::size_t element, int component, double value)>& take);

  Importer& importer_;
  Json json_;
  tinygltf::Model model_;
  std::vector<std::shared_ptr<const Bytes>> buffers_;
  std::size_t elements_read_ = 0;
};

}  // namespace paddock::gltf
