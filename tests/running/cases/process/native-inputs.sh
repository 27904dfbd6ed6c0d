# Objects, archives and shared libraries, made as they would be for an executable.
source "$ROOT/tests/support/script.sh"

cat >options.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
extern char** environ;
extern int from_library;
__thread int per_thread = 4;
int called_back(int);
void parse(int count, char** words) {
  char** before = environ;
  getopt(count, words, "a:");
  setenv("ADDED", "1", 1);
  fprintf(stdout, "%s %d %d %d %d ", optarg, optind, environ != before, called_back(per_thread), from_library);
}
END
cat >library.c <<'END'
int from_library = 1;
int called_back(int);
__attribute__((constructor)) static void early(void) { from_library += called_back(1); }
int read_in_library(void) { return from_library; }
END
cat >main.c <<'END'
#include <stdio.h>
extern __thread int per_thread;
extern int from_library;
void parse(int, char**);
int read_in_library(void);
int called_back(int x) { return x * 10; }
int main(int count, char** words) {
  ++per_thread;
  parse(count, words);
  ++from_library;
  printf("%d\n", read_in_library());
}
END
mkdir lib
quern cc -shared -fPIC library.c -o lib/libearly.so
gcc -O2 -c options.c
quern ar rc lib/liboptions.a options.o
expected='x 3 1 50 11 12'
[[ $(quern run main.c options.o lib/libearly.so -- -a x) == "$expected" ]]
[[ $(quern run main.c -Llib -loptions -learly -- -a x) == "$expected" ]]
gcc -O2 -fno-pie -c options.c main.c
[[ $(quern run -no-pie main.o options.o lib/libearly.so -- -a x) == "$expected" ]]

cat >greet.cpp <<'END'
#include <iostream>
#include <stdexcept>
extern "C" void greet() try { throw std::runtime_error("hello"); } catch (std::exception& error) { std::cout << error.what(); }
END
quern c++ -c greet.cpp
[[ $(echo 'void greet(void); int main(void) { greet(); }' | quern run - greet.o) == hello ]]

echo '__thread char large[100000]; int main(void) { return large[5]; }' >large.c
quern cc -c large.c
fails 'must be compiled with -fPIC' quern run large.o
quern cc -c -fPIC large.c
quern run large.o
