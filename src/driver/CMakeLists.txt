quern_library(driver quern_pipeline quern_inspect)
target_compile_definitions(quern_driver PRIVATE QUERN_VERSION="${PROJECT_VERSION}")

add_executable(quern main.cpp)
target_link_libraries(quern PRIVATE quern_driver)
target_link_options(quern PRIVATE LINKER:--wrap=fegetround,--wrap=fesetround)
# Stages that are declared and have no body yet must not keep the others from running.
target_link_options(quern PRIVATE LINKER:--unresolved-symbols=ignore-all)
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/inspect/CMakeLists.txt)
  add_library(quern_inspect INTERFACE)
endif()
