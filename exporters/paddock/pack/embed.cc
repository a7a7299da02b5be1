#include "paddock/pack/embed.h"

#include <fmt/format.h>

#include <algorithm>

#include "paddock/base/text.h"
#include "paddock/io/hash.h"

namespace paddock {
namespace {

constexpr std::string_view kHeader = R"(#ifndef PADDOCK_EMBEDDED_{name}_H
#define PADDOCK_EMBEDDED_{name}_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {{
#endif

/* For pdk_open_memory. The bytes are aligned, and last as long as the program. */
const void* {name}_data(void);
size_t {name}_size(void);

#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr std::string_view kIncbin =
    R"c(/* The pack lies beside this file. Define {name}_PATH where __FILE__ does not lead to it, as under -ffile-prefix-map.
 * The assembler gets the path as it is spelt in C, so that a backslash in it stays one. */
#define PADDOCK_SPELT(text) #text
#define PADDOCK_SPELLING_OF(text) PADDOCK_SPELT(text)

#if defined(__APPLE__)
__asm__(".pushsection __TEXT,__const\n.private_extern paddock_embedded_{name}\n"
#elif defined(_WIN32)
__asm__(".section .rdata,\"dr\"\n"
#else
__asm__(".pushsection .rodata\n.hidden paddock_embedded_{name}\n"
#endif
        ".globl paddock_embedded_{name}\n"
        ".balign 64\n"
        "paddock_embedded_{name}:\n"
        #ifdef {name}_PATH
        ".incbin " PADDOCK_SPELLING_OF({name}_PATH) "\n"
#else
        ".irp source," PADDOCK_SPELLING_OF(__FILE__) "\n.incbin \"\\source\\().bin\"\n.endr\n"
#endif

#ifdef _WIN32
        ".text\n");
#else
        ".popsection\n");
#endif

extern const unsigned char {name}_bytes[] __asm__("paddock_embedded_{name}");

const void* {name}_data(void) {{ return {name}_bytes; }}
)c";

constexpr std::string_view kArrayStart = R"(#ifdef __GNUC__
__attribute__((aligned(64)))
#endif
static const union {{
  unsigned char bytes[{size}];
  long double for_alignment;
}} {name}_pack = {{{{
)";

constexpr std::string_view kArrayEnd = R"(}}}};

const void* {name}_data(void) {{ return {name}_pack.bytes; }}
)";

constexpr std::string_view kResourceLoader = R"(#include <windows.h>

/* Windows aligns a resource to four bytes or more, which is what the runtime needs to use it in place. */
const void* {name}_data(void) {{
  static const char in_this_module = 0;
  HMODULE module = NULL;
  HRSRC resource;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, &in_this_module, &module);
  resource = FindResourceA(module, "{resource}", MAKEINTRESOURCEA(10));
  return resource ? LockResource(LoadResource(module, resource)) : NULL;
}}
)";

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

std::string byte_list(ByteView bytes) {
  constexpr std::size_t kBytesPerLine = 32;
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    text += fmt::format_int(bytes[i]).c_str();
    text += i % kBytesPerLine == kBytesPerLine - 1 ? ",\n" : ",";
  }
  return text + "\n";
}

}  // namespace

bool is_valid_symbol(std::string_view name) {
  // C99 promises 63 significant characters, and the longest name made from this adds 19.
  constexpr std::size_t kLongest = 44;
  return !name.empty() && name.size() <= kLongest && name[0] > '9' && name[0] != '_' &&
         std::ranges::all_of(name, is_word_character);
}

std::string symbol_for(std::string_view stem) {
  // NAME.h goes on the include path, where it must not hide the runtime's header or C's own.
  constexpr std::string_view kHeaders =
      " paddock assert complex ctype errno features fenv float inttypes limits locale math memory setjmp signal stdarg "
      "stdbool stddef stdint stdio stdlib string strings time unistd wchar windows zlib ";
  if (is_valid_symbol(stem))
    return std::string(stem) + (kHeaders.find(" " + fold_case(stem) + " ") == std::string_view::npos ? "" : "_pack");
  std::string symbol;
  for (const char c : stem.substr(0, 28)) {
    if (is_word_character(c) && c != '_') {
      symbol += c;
    } else if (!symbol.empty() && symbol.back() != '_') {
      symbol += '_';
    }
  }
  if (!is_valid_symbol(symbol)) symbol.insert(0, "pack_");
  return fmt::format("{}{}{:08x}", symbol, symbol.ends_with('_') ? "" : "_", fast_hash(text_bytes(stem)) >> 32);
}

std::vector<NamedBytes> make_embedding(Bytes pack, const std::string& symbol, EmbedForm form) {
  // Resource names ignore letter case, and symbols do not.
  const std::string resource = fmt::format("PADDOCK_{:016X}", fast_hash(text_bytes(symbol)));
  const auto fill = [&](std::string_view text) {
    return fmt::format(fmt::runtime(text), fmt::arg("name", symbol), fmt::arg("size", pack.size()),
                       fmt::arg("resource", resource));
  };
  // A build sees only the sources' dates, so each carries the pack's hash.
  const std::string banner =
      fmt::format("/* Made by `paddock embed` from a pack with the hash {}. */\n", hex_of(fast_hash(pack)));
  std::string source = banner + fill("#include \"{name}.h\"\n\n");
  source += form == EmbedForm::c ? fill(kArrayStart) + byte_list(pack) + fill(kArrayEnd)
                                 : fill(form == EmbedForm::rc ? kResourceLoader : kIncbin);
  source += fill("size_t {name}_size(void) {{ return {size}u; }}\n");

  std::vector<NamedBytes> files{{symbol + ".h", to_bytes("/* Made by `paddock embed`. */\n" + fill(kHeader))},
                                {symbol + ".c", to_bytes(source)}};
  if (form == EmbedForm::rc)
    files.push_back({symbol + "_resource.rc", to_bytes(banner + fill("{resource} RCDATA \"{name}.c.bin\"\n"))});
  if (form != EmbedForm::c) files.push_back({symbol + ".c.bin", std::move(pack)});
  return files;
}

}  // namespace paddock
