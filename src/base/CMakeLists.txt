quern_library(base)
# It configures fmt before including it.
set_source_files_properties(format.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

find_library(MPFR_LIBRARY libmpfr.a REQUIRED)
find_library(GMP_LIBRARY libgmp.a REQUIRED)
target_link_libraries(quern_base PUBLIC ${MPFR_LIBRARY} ${GMP_LIBRARY})
# See unexpected_exceptions.cpp.
target_link_options(quern_base INTERFACE LINKER:-u,__wrap___cxa_throw,--wrap=__cxa_throw)
