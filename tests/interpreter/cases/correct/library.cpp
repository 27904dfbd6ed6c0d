// The parts of libstdc++ that are templates run here and the rest natively, on the same objects.
// COMMAND: quern run --interpret $CASE
#include <dlfcn.h>

#include <cassert>
#include <fstream>
#include <future>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

int main() {
  std::map<std::string, std::vector<bool>> seen;
  std::istringstream words("one two a-word-too-long-for-the-small-buffer 2.75");
  for (std::string word; words >> word;) seen[word].push_back(word.size() == 3);
  assert(seen.size() == 4 && seen["one"][0] && !seen["2.75"][0]);

  std::optional<double> none, copy = none;
  assert(!copy);
  auto failure = std::async(std::launch::async, []() -> int { return std::stoi("not a number"); });
  try {
    return failure.get() + 1;
  } catch (const std::invalid_argument&) {
  }

  // A library that is loaded later shares the heap.
  void* const library = dlopen("libz.so.1", RTLD_NOW);
  const auto open = reinterpret_cast<void* (*)(const char*, const char*)>(dlsym(library, "gzopen"));
  assert(reinterpret_cast<int (*)(void*)>(dlsym(library, "gzclose"))(open("/dev/null", "r")) == 0);
  reinterpret_cast<void (*)(void*)>(dlsym(RTLD_DEFAULT, "free"))(malloc(1));

  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) assert(line.find(" rwx") == line.npos);
}
