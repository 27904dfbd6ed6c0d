add_executable(quern main.cpp)
target_link_libraries(quern PRIVATE quern_base)
