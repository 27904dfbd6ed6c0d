# Settings that every piece of Quern is compiled with.
add_library(quern_settings INTERFACE)
target_include_directories(quern_settings INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(quern_settings INTERFACE -Wall -Wextra -Werror -Wno-missing-field-initializers -fno-pie)
# g++ gives this warning for correct uses of std::optional.
target_compile_options(quern_settings INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Start-up time: no relocations to apply, and no shared library to load but libc.
target_link_options(quern_settings INTERFACE -no-pie LINKER:--as-needed)
# A sanitizer stands in for some functions of these libraries, and looks for the real ones in the shared ones.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize=)
  target_link_options(quern_settings INTERFACE -static-libstdc++ -static-libgcc)
endif()

# quern_library(NAME [DEPENDENCY...]) makes the library quern_NAME from every source below the current folder.
function(quern_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(sources)
    add_library(quern_${name} STATIC ${sources})
    target_link_libraries(quern_${name} PUBLIC quern_settings ${ARGN})
    quern_precompile(quern_${name})
  else()
    add_library(quern_${name} INTERFACE)
    target_link_libraries(quern_${name} INTERFACE quern_settings ${ARGN})
  endif()
  set_property(GLOBAL APPEND PROPERTY QUERN_LIBRARIES quern_${name})
endfunction()

# Gives a target the precompiled standard headers, if they are asked for.
function(quern_precompile target)
  if(QUERN_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM quern_precompiled)
  endif()
endfunction()

option(QUERN_PRECOMPILE "Precompile the headers that nearly every source includes" OFF)
if(QUERN_PRECOMPILE)
  add_library(quern_precompiled OBJECT cmake/precompiled.cpp)
  target_link_libraries(quern_precompiled PRIVATE quern_settings)
  target_precompile_headers(quern_precompiled PRIVATE src/base/common.h src/base/format.h)
endif()
