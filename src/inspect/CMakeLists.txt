quern_library(inspect quern_mc)
target_compile_definitions(quern_inspect PRIVATE QUERN_VERSION="${PROJECT_VERSION}")
