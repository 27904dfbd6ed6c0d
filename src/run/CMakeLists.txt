quern_library(run quern_pipeline)

find_library(FFI_LIBRARY libffi.a REQUIRED)
target_link_libraries(quern_run PUBLIC ${FFI_LIBRARY})
