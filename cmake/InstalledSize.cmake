# Run by CPack, which counts each link to the executable as a copy of it: corrects the Debian package's Installed-Size.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(tree ${CPACK_TOPLEVEL_DIRECTORY}/unpacked)
execute_process(COMMAND dpkg-deb --raw-extract ${CPACK_PACKAGE_FILES} ${tree} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND du --summarize --apparent-size -k usr WORKING_DIRECTORY ${tree} OUTPUT_VARIABLE usage
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" kibibytes ${usage})
file(READ ${tree}/DEBIAN/control control)
string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${kibibytes}" control "${control}")
file(WRITE ${tree}/DEBIAN/control "${control}")
execute_process(COMMAND dpkg-deb --root-owner-group -Zgzip -z6 --build ${tree} ${CPACK_PACKAGE_FILES} OUTPUT_QUIET
                COMMAND_ERROR_IS_FATAL ANY)
