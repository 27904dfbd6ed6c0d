quern_library(explain quern_pipeline quern_inspect)
target_compile_definitions(quern_explain PRIVATE QUERN_VERSION="${PROJECT_VERSION}")

# The page's files become one string in a generated source.
file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
add_custom_command(OUTPUT page_text.cpp
  COMMAND ${CMAKE_COMMAND} -D FOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -D OUTPUT=page_text.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${page_files} embed.cmake VERBATIM)
target_sources(quern_explain PRIVATE page_text.cpp)
