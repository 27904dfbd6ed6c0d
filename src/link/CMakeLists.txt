quern_library(link quern_object quern_target)

target_compile_definitions(quern_link PRIVATE QUERN_VERSION="${PROJECT_VERSION}")
