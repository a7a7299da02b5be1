#pragma once

#include <span>
#include <string>

#include "paddock/text/json.h"

namespace paddock {

/// A glTF's accessors and buffer views. There are thousands, and tinygltf would take a quarter of a whole export to
/// write them, so this class keeps them as JSON text.
class AccessorTables {
 public:
  struct Accessor {
    int view = 0;
    int component_type = 0;
    int components = 1;
    std::size_t count = 0;
    bool normalized = false;
    std::span<const float> bounded_values;  ///< If there are any, their least and greatest are written.
  };

  /// These return the new element's index. A `target` of 0 is none.
  int add_view(std::size_t offset, std::size_t size, int target);
  int add_accessor(const Accessor& accessor);

  /// Adds both tables to `document`, a JSON object that tinygltf wrote. It adds `buffer` too, unless that is null,
  /// since tinygltf can only embed a buffer when it writes to a stream.
  std::string spliced_into(std::string document, const Json& buffer) const;

 private:
  std::string views_, accessors_;
  int view_count_ = 0;
  int accessor_count_ = 0;
};

}  // namespace paddock
