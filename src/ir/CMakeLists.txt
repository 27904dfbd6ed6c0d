quern_library(ir quern_target quern_debug)

find_library(ZSTD_LIBRARY libzstd.a REQUIRED)
target_link_libraries(quern_ir PUBLIC ${ZSTD_LIBRARY})
