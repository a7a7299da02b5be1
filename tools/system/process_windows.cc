#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "paddock/base/error.h"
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

fs::path folder_from(const wchar_t* variable) {
  const wchar_t* value = _wgetenv(variable);
  return value && *value ? fs::path(value) : program_path().parent_path();
}

/// As CommandLineToArgvW takes it apart again.
std::wstring quoted_word(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return to_path(text.append(backslashes, '\\') + '"').wstring();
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

void use_little_heap() {}

fs::path home_folder() { return folder_from(L"USERPROFILE"); }

fs::path user_data_folder() { return folder_from(L"LOCALAPPDATA") / "Paddock"; }

std::vector<std::string> disk_roots() {
  std::vector<std::string> roots;
  const DWORD drives = GetLogicalDrives();
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if ((drives >> (letter - 'A') & 1) != 0) roots.push_back(std::string(1, letter) + ":/");
  }
  return roots;
}

ProgramEnd run_other_program(const std::vector<std::string>& words) {
  std::wstring line;
  for (const std::string& word : words) line += quoted_word(word) + L" ";
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE reading = nullptr, writing = nullptr;
  if (!CreatePipe(&reading, &writing, &inherited, 0)) throw Error(words.at(0), "it cannot be started");
  // It gets only the pipe. A file that it held open could not be given its name by a job that is writing it.
  SIZE_T size_of_list = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size_of_list);
  Bytes list(size_of_list);
  STARTUPINFOEXW start{
      {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = writing, .hStdError = writing},
      reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data())};
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size_of_list);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, static_cast<void*>(&writing),
                            sizeof(HANDLE), nullptr, nullptr);
  PROCESS_INFORMATION child{};
  const bool has_started =
      CreateProcessW(to_path(words.at(0)).c_str(), line.data(), nullptr, nullptr, TRUE, EXTENDED_STARTUPINFO_PRESENT,
                     nullptr, nullptr, &start.StartupInfo, &child) != 0;
  DeleteProcThreadAttributeList(start.lpAttributeList);
  CloseHandle(writing);
  ProgramEnd end;
  std::array<char, 512> piece{};
  for (DWORD size = 0; has_started && ReadFile(reading, piece.data(), piece.size(), &size, nullptr);) {
    if (end.output.size() < kMostOutput) end.output.append(piece.data(), size);
  }
  CloseHandle(reading);
  if (!has_started) throw Error(words.at(0), "it cannot be started");
  DWORD status = 0;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hProcess);
  CloseHandle(child.hThread);
  end.status = static_cast<int>(status);
  return end;
}

void open_in_browser(const std::string& address) {
  ShellExecuteW(nullptr, L"open", to_path(address).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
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
