# The fuzzers are one executable, which only the sanitize preset can link. Other builds can still compile its sources.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(quern_fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(quern_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(quern_fuzz_targets PRIVATE QUERN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(quern_fuzz_targets PUBLIC quern_driver)
quern_precompile(quern_fuzz_targets)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(quern_fuzz EXCLUDE_FROM_ALL)
  target_link_libraries(quern_fuzz PRIVATE quern_fuzz_targets)
  # See sandbox.cpp.
  target_link_options(quern_fuzz PRIVATE -fsanitize=fuzzer
                      LINKER:--wrap=open,--wrap=opendir,--wrap=unlink,--wrap=rename,--wrap=renameat2,--wrap=linkat
                      LINKER:--wrap=malloc,--wrap=realloc,--wrap=mmap,--wrap=abort)
  set_target_properties(quern_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
