# The tree around the executable. The build folder has the same shape as an installation, and Quern finds every part
# relative to its own path, so either can be moved:
#
#   bin/quern, and the links that select a tool by name
#   libexec/quern/{as,ld}, for `gcc -B`
#   lib/quern/include, the headers that a compiler owns

set(tool_links quern-cc quern-c++ quern-cpp quern-as quern-ld ld.quern quern-ar quern-ranlib quern-nm
               quern-gcc-ar quern-gcc-ranlib)
foreach(tool cc c++ cpp as ld ar ranlib nm)
  list(APPEND tool_links aarch64-linux-gnu-quern-${tool})
endforeach()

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

# The page of options comes from the executable's own table.
set(options_page ${PROJECT_BINARY_DIR}/share/man/man1/quern-cc.1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1 ${PROJECT_BINARY_DIR}/share/completion)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:quern>\" cc --help=man OUTPUT_FILE \"${options_page}\"
                              COMMAND_ERROR_IS_FATAL ANY)")
install(FILES share/man/quern.1 ${options_page} DESTINATION share/man/man1)
install(FILES share/completion/quern DESTINATION share/bash-completion/completions)
install(FILES LICENSE DESTINATION share/doc/quern RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/quern)

foreach(tool c++ cpp)
  file(CREATE_LINK quern-cc.1 ${PROJECT_BINARY_DIR}/share/man/man1/quern-${tool}.1 SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/quern-${tool}.1 DESTINATION share/man/man1)
endforeach()

foreach(tool cc c++ cpp as ld ar nm)
  file(CREATE_LINK quern ${PROJECT_BINARY_DIR}/share/completion/quern-${tool} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/share/completion/quern-${tool} DESTINATION share/bash-completion/completions)
endforeach()
