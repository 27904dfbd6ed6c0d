cmake_minimum_required(VERSION 3.25)
project(Quern VERSION 0.1.0 DESCRIPTION "A C and C++ toolchain in one executable" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/QuernLibrary.cmake)

file(GLOB stage_lists CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(stage_list IN LISTS stage_lists)
  get_filename_component(stage_folder ${stage_list} DIRECTORY)
  add_subdirectory(${stage_folder})
endforeach()

include(cmake/Intrinsics.cmake)
include(cmake/Layout.cmake)
include(cmake/Packages.cmake)
add_subdirectory(tests)
