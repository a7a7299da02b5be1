# Headers are included by their path from a top folder, as "paddock/io/cursor.h". Putting that folder on the include path
# would show every layer in it. So each layer gets an include folder of its own, layers/<name>, with a one-line header
# for each real one, and a source can include only the layers that its target uses.
function(expose_headers name top)
  foreach(header IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/layers/${name}/${header}" CONTENT "#include \"@top@/@header@\"\n" @ONLY)
  endforeach()
endfunction()

# paddock_layer(<name> <folder> [USES <layer>...] [PUBLIC <library>...] [PRIVATE <library>...]
#               [HEADERS <header outside the folder>...] [EXCEPT <source>...])
#
# Makes the library paddock_<name> from the sources in a folder.
function(paddock_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "USES;PUBLIC;PRIVATE;HEADERS;EXCEPT")
  set(top "${CMAKE_CURRENT_SOURCE_DIR}")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${top}" "${folder}/*.cc")
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${top}" "${folder}/*.h" "${folder}/*.inc")
  list(FILTER sources EXCLUDE REGEX "_${other_system}\\.cc$")
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  expose_headers(${name} "${top}" ${headers} ${arg_HEADERS})

  add_library(paddock_${name} STATIC ${sources})
  target_include_directories(paddock_${name} PUBLIC "${PROJECT_BINARY_DIR}/layers/${name}")
  list(TRANSFORM arg_USES PREPEND paddock_)
  target_link_libraries(paddock_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  # Under the sanitizers only these layers are optimised: the tests would spend minutes in their loops.
  if(CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Threads)$" AND name MATCHES "^(audit|demo|driving|images|io|pack|passes|render|rho|scene)$")
    target_compile_options(paddock_${name} PRIVATE -O1)
  else()
    share_precompiled_headers(paddock_${name})
  endif()
endfunction()
