quern_library(link quern_object quern_target)

find_library(ZLIB_LIBRARY libz.a REQUIRED)
find_library(ZSTD_LIBRARY libzstd.a REQUIRED)
target_link_libraries(quern_link PUBLIC ${ZLIB_LIBRARY} ${ZSTD_LIBRARY})
target_compile_definitions(quern_link PRIVATE QUERN_VERSION="${PROJECT_VERSION}")
