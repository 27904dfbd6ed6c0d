quern_library(driver quern_pipeline)
target_compile_definitions(quern_driver PRIVATE QUERN_VERSION="${PROJECT_VERSION}")

add_executable(quern main.cpp)
target_link_libraries(quern PRIVATE quern_driver)
# Stages that are declared and have no body yet must not keep the others from running.
target_link_options(quern PRIVATE LINKER:--unresolved-symbols=ignore-all)
foreach(stage inspect link)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/${stage}/CMakeLists.txt)
    add_library(quern_${stage} INTERFACE)
  endif()
endforeach()
target_link_libraries(quern_driver PUBLIC quern_inspect)
