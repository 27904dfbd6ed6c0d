# The tree around the executable. The build folder has the same shape as an installation, and Quern finds every part
# relative to its own path, so either can be moved:
#
#   bin/quern, and the links that select a tool by name
#   libexec/quern/{as,ld}, for `gcc -B`
#   lib/quern/include, the headers that a compiler owns

set(tool_links quern-cc quern-c++ quern-cpp quern-as quern-ld ld.quern quern-ar quern-ranlib quern-nm
               quern-gcc-ar quern-gcc-ranlib)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/libexec/quern ${PROJECT_BINARY_DIR}/lib/quern)
install(TARGETS quern RUNTIME DESTINATION bin)

foreach(link IN LISTS tool_links)
  file(CREATE_LINK quern ${PROJECT_BINARY_DIR}/bin/${link} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/bin/${link} DESTINATION bin)
endforeach()

foreach(link as ld)
  file(CREATE_LINK ../../bin/quern ${PROJECT_BINARY_DIR}/libexec/quern/${link} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/libexec/quern/${link} DESTINATION libexec/quern)
endforeach()

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/lib/quern/include SYMBOLIC)
install(DIRECTORY runtime/include DESTINATION lib/quern)
