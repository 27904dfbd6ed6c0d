# Turns runtime/intrinsics/x86.h into the rows of the table in src/front/parse/intrinsics.cpp. This happens when the build
# is configured, so that tools which only read the sources find the file too.

file(GLOB_RECURSE intrinsics_sources CONFIGURE_DEPENDS runtime/intrinsics/*.h runtime/include/*intrin.h runtime/include/x86/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${intrinsics_sources})
execute_process(
  COMMAND ${CMAKE_CXX_COMPILER} -E -P -w -x c -ffreestanding -nostdinc -D__x86_64__=1
          -I ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_SOURCE_DIR}/runtime/intrinsics/x86.h
  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)

# What comes before the first set is the headers' own text.
string(FIND "${text}" "``" start)
string(SUBSTRING "${text}" ${start} -1 text)
string(REPLACE "\n" " " text "${text}")
string(REPLACE "` " "\n` " text "${text}")
# A set ends with a last mark, and with blanks for the lexer to look ahead into.
string(REPEAT " " 64 padding)
set(end "\n`${padding})quern\"},\n")
string(REGEX REPLACE "``([a-z0-9]+)" "${end}{\"\\1\", R\"quern(" text "${text}")
string(LENGTH "${end}" start)
string(SUBSTRING "${text}${end}" ${start} -1 text)
file(CONFIGURE OUTPUT generated/intrinsics.inc CONTENT "@text@" @ONLY)
target_include_directories(quern_front PRIVATE ${PROJECT_BINARY_DIR}/generated)
