// LEVELS: -O0
#include <regex>

#include "check.h"

int main() {
  const std::regex pair(R"((\w+)=(\d+))");
  const std::string text = "width=80, height=24";
  std::smatch match;
  CHECK(std::regex_search(text, match, pair) && match[1] == "width" && match.position(2) == 6);
  CHECK(std::regex_replace(text, pair, "$2 $1") == "80 width, 24 height");
  CHECK_THROWS(std::regex_error, std::regex("("));
}
