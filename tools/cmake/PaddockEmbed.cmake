# A function keeps the policies under which it was defined, whatever those of its caller are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# paddock_embed(<target> <input>... [NAME <symbol>] [AS incbin|c|rc] [OPTIONS <flag of `paddock pack`>...])
#
# Packs the inputs and links the pack into the target, which can then #include "<symbol>.h". The symbol defaults to
# "<target>_pack", with "pack_" in front if the target's name does not start with a letter.
# PADDOCK_EXECUTABLE names the program to run, which a cross build or a runtime-only one needs.
function(paddock_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;AS" "OPTIONS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "paddock_embed(${target}) needs an input")
  endif()
  if(NOT arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}" stem)
    # A symbol starts with a letter, and has at most 44 characters.
    string(REGEX REPLACE "^_+(.*)" "pack_\\1" stem "${stem}")
    string(SUBSTRING "${stem}" 0 39 stem)
    set(arg_NAME "${stem}_pack")
  endif()
  if(NOT arg_AS AND MSVC)
    set(arg_AS rc)
  elseif(NOT arg_AS)
    set(arg_AS incbin)
  endif()

  if(NOT PADDOCK_EXECUTABLE AND TARGET paddock::paddock AND NOT CMAKE_CROSSCOMPILING)
    set(program paddock::paddock)
  else()
    find_program(PADDOCK_EXECUTABLE paddock REQUIRED)
    set(program "${PADDOCK_EXECUTABLE}")
  endif()

  set(inputs)
  foreach(input IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH input)
    list(APPEND inputs "${input}")
  endforeach()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/paddock/${target}/${arg_NAME}")
  set(sources "${folder}/${arg_NAME}.c" "${folder}/${arg_NAME}.h")
  set(resource)
  if(arg_AS STREQUAL "rc")
    set(resource "${folder}/${arg_NAME}_resource.rc")
  endif()

  # It runs on every build, since only Paddock knows which files a scene draws on. Sources that come out the same are
  # left untouched, so nothing is compiled again.
  add_custom_target(${target}_${arg_NAME}_embedding
    COMMAND ${program} pack ${inputs} -o "${folder}.pdk" --quiet ${arg_OPTIONS}
    COMMAND ${program} embed "${folder}.pdk" -o "${folder}" --name ${arg_NAME} --as ${arg_AS} --quiet
    BYPRODUCTS ${sources} ${resource}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Packing ${arg_NAME}"
    VERBATIM)
  add_dependencies(${target} ${target}_${arg_NAME}_embedding)
  get_target_property(type ${target} TYPE)
  if(resource AND type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    # Nothing refers to a resource, so a linker would never take it out of a library. It goes on the link line instead.
    set(object ${target}_${arg_NAME}_resource)
    add_library(${object} OBJECT ${resource})
    set_target_properties(${object} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(${object} PRIVATE "${folder}")
    add_dependencies(${object} ${target}_${arg_NAME}_embedding)
    add_dependencies(${target} ${object})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:$<TARGET_OBJECTS:${object}>>")
  else()
    list(APPEND sources ${resource})
  endif()
  target_sources(${target} PRIVATE ${sources})
  # Under older policies, the target's own directory does not know that the build makes them.
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE)
target_include_directories(${target} PRIVATE "${folder}")
  set_source_files_properties("${folder}/${arg_NAME}.c" TARGET_DIRECTORY ${target}
    PROPERTIES COMPILE_DEFINITIONS "${arg_NAME}_PATH=\"${folder}/${arg_NAME}.c.bin\"")
  # A function cannot enable a language for its caller, and the source is valid C++ too.
  if(NOT CMAKE_C_COMPILER_LOADED)
    set_source_files_properties("${folder}/${arg_NAME}.c" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

cmake_policy(POP)
