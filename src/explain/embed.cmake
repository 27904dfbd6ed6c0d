# Writes OUTPUT, a C++ source that holds FOLDER/index.html with its style sheet and scripts in place.

file(READ ${FOLDER}/index.html page)

string(REGEX MATCHALL "<(link rel=\"stylesheet\" href|script src)=\"[a-z_.]+\">(</script>)?" references "${page}")
foreach(reference IN LISTS references)
  string(REGEX REPLACE ".*=\"([a-z_.]+)\">.*" "\\1" name "${reference}")
  file(READ ${FOLDER}/${name} text)
  if(name MATCHES "css$")
    string(REPLACE "${reference}" "<style>\n${text}</style>" page "${page}")
  else()
    string(REPLACE "${reference}" "<script>\n${text}</script>" page "${page}")
  endif()
endforeach()

file(WRITE ${OUTPUT} "namespace quern::explain {
extern const char kPageText[];
const char kPageText[] = R\"quern-page(${page})quern-page\";
}
")
