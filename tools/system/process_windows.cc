#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "paddock/io/encoding.h"
#include "system/process.h"

namespace paddock {
namespace {

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

void use_utf8_output() {
  // For spdlog, which writes by itself. The code page belongs to the console, which outlives this program.
  static const UINT kEarlier = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(kEarlier);
  });
  // So that redirected output has the same bytes on every system.
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

}  // namespace

std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
  use_utf8_output();
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; words && i < count; ++i) arguments.push_back(from_utf16le(raw_bytes(std::wstring_view(words[i]))));
  LocalFree(static_cast<void*>(words));
  return arguments;
}

fs::path program_path() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

void write_text(std::FILE* stream, std::string_view text) {
  if (!is_terminal(stream)) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
    return;
  }
  // The C library hands a console one byte at a time, which breaks every letter that has several. Old consoles refuse
  // long writes, so it goes by lines.
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
    const Bytes wide = to_utf16le(line);
    DWORD written = 0;
    WriteConsoleW(handle_of(stream), wide.data(), wide.size() / 2, &written, nullptr);
    text.remove_prefix(line.size());
  }
}

bool takes_dropped_files() { return true; }

bool owns_its_console() {
  std::array<DWORD, 2> processes{};
  return GetConsoleProcessList(processes.data(), processes.size()) == 1;
}

std::string shell_word(const std::string& text) {
  std::string native = text;
  std::ranges::replace(native, '/', '\\');
  return native.find_first_of(" \t&|<>()^;,=") == std::string::npos ? native : '"' + native + '"';
}

}  // namespace paddock
