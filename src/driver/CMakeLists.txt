quern_library(driver quern_run quern_inspect quern_explain)
target_compile_definitions(quern_driver PRIVATE QUERN_VERSION="${PROJECT_VERSION}")

add_executable(quern main.cpp)
target_link_libraries(quern PRIVATE quern_driver)
# See without_libm.cpp. Only later libraries refer to it, so -u takes it out of the archive.
target_link_options(quern PRIVATE LINKER:-u,__wrap_ceil,--wrap=ceil,--wrap=ceilf,--wrap=fegetround,--wrap=fesetround)
