# CMake and Meson identify the compiler, and their probes get true answers.
source "$ROOT/tests/support/script.sh"

export CC=quern-cc
printf '#include <zlib.h>\nint answer(void);\nint main(void) { return answer() - 42 + !zlibVersion(); }\n' >main.c
echo 'int answer(void) { return 42; }' >answer.c

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Probe C)
include(CheckCCompilerFlag)
include(CheckSymbolExists)
check_c_compiler_flag(-Wshadow HAS_SHADOW)
check_c_compiler_flag(-Weverything HAS_EVERYTHING)
check_symbol_exists(no_such_function stdio.h HAS_NOTHING)
if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU OR NOT HAS_SHADOW OR HAS_EVERYTHING OR HAS_NOTHING)
  message(FATAL_ERROR "a probe got the wrong answer")
endif()
find_library(ZLIB z REQUIRED)
add_library(answer SHARED answer.c)
add_library(archived STATIC answer.c)
add_executable(program main.c)
target_precompile_headers(program PRIVATE <stdio.h>)
target_link_libraries(program answer archived ${ZLIB})
END
cmake -G Ninja -S . -B by-cmake
ninja -C by-cmake
by-cmake/program

cat >meson.build <<'END'
project('probe', 'c')
compiler = meson.get_compiler('c')
assert(compiler.get_id() == 'gcc' and compiler.sizeof('long') == 8)
assert(compiler.has_function('strdup') and not compiler.has_function('no_such_function'))
executable('program', 'main.c', link_with: library('answer', 'answer.c'), dependencies: compiler.find_library('z'))
END
meson setup by-meson
ninja -C by-meson
by-meson/program
