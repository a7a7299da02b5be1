#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "io/encoding.h"
#include "system/process.h"

namespace paddock {
namespace {

void use_utf8_output() {
  // The code page belongs to the console, which outlives this program.
  static const UINT kEarlier = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(kEarlier);
  });
  // Text mode would take the bytes for the system's code page.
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

bool error_stream_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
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
