paddock_layer(base paddock/base HEADERS paddock/error.h PUBLIC fmt::fmt glm::glm Threads::Threads PRIVATE PkgConfig::utf8proc)
paddock_layer(scene paddock/scene USES base runtime)
paddock_layer(passes paddock/passes USES scene)
paddock_layer(classify paddock/classify USES passes PRIVATE nlohmann_json::nlohmann_json)
paddock_layer(audit paddock/audit USES passes)

file(GLOB rule_sets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schemas/rules/*.json")
embed_text(paddock_classify ${rule_sets})
