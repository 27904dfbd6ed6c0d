// Strings and streams.
// LEVELS: -O0
#include <charconv>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>

#include "check.h"

using namespace std::literals;

constexpr std::string_view kPath = "usr/lib/quern";
static_assert(kPath.substr(kPath.rfind('/') + 1) == "quern"sv && kPath.find("lib") == 4);

struct Shouting : std::streambuf {
  std::string text;
  int overflow(int c) override { return text += static_cast<char>(std::toupper(c)), c; }
};

int main() {
  std::string text = "a string that is too long to be stored inline"s;
  text.replace(2, 6, "text").insert(0, 2, '>');
  CHECK(text.substr(0, 8) + '!' == ">>a text!" && std::stoi("42") == 42 && std::to_wstring(7) == L"7");
  CHECK_THROWS(std::out_of_range, text.at(1000));

  std::stringstream stream;
  stream << std::hex << 255 << ' ' << std::fixed << std::setprecision(2) << 1.25L << std::setw(5) << "x" << ' '
         << std::quoted("a \"b\"");
  CHECK(stream.str() == R"(ff 1.25    x "a \"b\"")");
  int number = 0;
  CHECK(stream >> number && number == 255);
  CHECK(std::distance(std::istream_iterator<std::string>(stream), {}) == 4 && stream.eof());

  Shouting buffer;
  std::ostream(&buffer) << "quiet " << 1;
  CHECK(buffer.text == "QUIET 1");
  std::ifstream missing;
  missing.exceptions(std::ios::failbit);
  CHECK_THROWS(std::ios::failure, missing.open(""));

  char digits[8];
  CHECK(std::string_view(digits, std::to_chars(digits, digits + 8, -35, 36).ptr - digits) == "-z");
}
