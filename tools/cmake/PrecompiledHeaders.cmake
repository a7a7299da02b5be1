# Parsing these takes much of the time of compiling a layer, so it is done once for all of them.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/precompiled.cc" CONTENT "")
add_library(paddock_precompiled STATIC "${PROJECT_BINARY_DIR}/precompiled.cc")
target_link_libraries(paddock_precompiled PRIVATE fmt::fmt glm::glm nlohmann_json::nlohmann_json)
target_precompile_headers(paddock_precompiled PRIVATE <algorithm> <filesystem> <functional> <future> <map> <set>
                          <unordered_map> <variant> <fmt/format.h> <glm/gtc/quaternion.hpp> <nlohmann/json.hpp>)

function(share_precompiled_headers target)
  target_precompile_headers(${target} REUSE_FROM paddock_precompiled)
endfunction()
