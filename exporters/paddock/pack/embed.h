#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "paddock/base/bytes.h"

namespace paddock {

enum class EmbedForm : std::uint8_t { incbin, c, rc };

/// A C identifier that is not reserved.
bool is_valid_symbol(std::string_view name);
/// A valid symbol for a file's stem. Stems that differ give symbols that differ.
std::string symbol_for(std::string_view stem);

/// `<symbol>.h`, and the sources that define its two functions. Every source changes when the pack does.
std::vector<NamedBytes> make_embedding(Bytes pack, const std::string& symbol, EmbedForm form);

}  // namespace paddock
