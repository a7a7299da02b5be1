set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(sanitizers "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all")
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1 ${sanitizers}")
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -D_GLIBCXX_ASSERTIONS ${sanitizers}")

set(CMAKE_C_FLAGS_FUZZ "-O1 -g1 -fsanitize=fuzzer-no-link ${sanitizers}")
set(CMAKE_CXX_FLAGS_FUZZ "${CMAKE_C_FLAGS_FUZZ} -D_GLIBCXX_ASSERTIONS")

# Fused multiply-adds would make the output differ between processors.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
# Files that differ between systems end in this.
set(system posix)
add_compile_definitions(_FILE_OFFSET_BITS=64)
if(WIN32)
  set(system windows)
  add_compile_definitions(NOMINMAX LZMA_API_STATIC UTF8PROC_STATIC)
endif()
if(PADDOCK_WERROR)
  add_compile_options(-Werror)
endif()

# Parsing these takes most of the time of compiling a typical file. More headers may be given after the target.
function(precompile_common_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <future> <map> <set> <unordered_map>
                            <variant> <fmt/core.h> <glm/gtc/quaternion.hpp> ${ARGN})
endfunction()
