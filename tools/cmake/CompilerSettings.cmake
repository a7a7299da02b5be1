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
# Optimising most instrumented code takes longer than running it. Layers.cmake has the exceptions.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1 -D_GLIBCXX_ASSERTIONS ${sanitizers}")

set(CMAKE_C_FLAGS_THREADS "-O1 -g1 -fsanitize=thread")
set(CMAKE_CXX_FLAGS_THREADS "-O0 -g1 -fsanitize=thread")

set(CMAKE_C_FLAGS_FUZZ "-O1 -g1 -fsanitize=fuzzer-no-link ${sanitizers}")
set(CMAKE_CXX_FLAGS_FUZZ "${CMAKE_C_FLAGS_FUZZ} -D_GLIBCXX_ASSERTIONS")

# Fused multiply-adds would make the output differ between processors.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
# Nothing reads errno after a mathematical function, and without it square roots can be vectorised.
add_compile_options(-fno-math-errno)
add_compile_definitions(_FILE_OFFSET_BITS=64 PADDOCK_VERSION="${PROJECT_VERSION}")
# Sources that differ between systems come in pairs, *_posix.cc and *_windows.cc.
set(other_system windows)
if(WIN32)
  set(other_system posix)
  add_compile_definitions(NOMINMAX LZMA_API_STATIC UTF8PROC_STATIC)
endif()
if(PADDOCK_WERROR)
  add_compile_options(-Werror)
endif()

# The layers go into the shared library too, which shows only its API.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# A folder is compiled as one unit, which instantiates each template once. Names in a folder must therefore differ.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(PADDOCK_CCACHE ccache)
if(PADDOCK_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without the first setting, ccache keeps nothing that uses a precompiled header. The second makes a miss cost nothing.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 "${PADDOCK_CCACHE}")
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>)
endif()
