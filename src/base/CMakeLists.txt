quern_library(base)

find_library(MPFR_LIBRARY libmpfr.a REQUIRED)
find_library(GMP_LIBRARY libgmp.a REQUIRED)
target_link_libraries(quern_base PUBLIC ${MPFR_LIBRARY} ${GMP_LIBRARY})
