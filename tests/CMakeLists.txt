# The unit tests of every stage make one executable, which only `--target quern_unit_tests` builds.
find_package(GTest QUIET)
file(GLOB unit_test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
if(GTest_FOUND AND unit_test_sources)
  get_property(libraries GLOBAL PROPERTY QUERN_LIBRARIES)
  add_executable(quern_unit_tests EXCLUDE_FROM_ALL ${unit_test_sources})
  target_include_directories(quern_unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(quern_unit_tests PRIVATE QUERN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(quern_unit_tests PRIVATE ${libraries} GTest::gtest_main)
  # Optimizing the tests themselves would cost far more time than it saves.
  target_compile_options(quern_unit_tests PRIVATE -O0)
  set_target_properties(quern_unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_subdirectory(fuzz)
