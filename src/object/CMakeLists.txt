quern_library(object quern_debug)

find_library(ZLIB_LIBRARY libz.a REQUIRED)
find_library(ZSTD_LIBRARY libzstd.a REQUIRED)
target_link_libraries(quern_object PUBLIC ${ZLIB_LIBRARY} ${ZSTD_LIBRARY})
