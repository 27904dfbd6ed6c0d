# -fgnu-keywords decides whether typeof is a keyword in C++, wherever it stands and whatever the standard.
source "$ROOT/tests/support/script.sh"

echo 'typeof(1) keyword;' >keyword.cpp
echo 'int typeof;' | tee name.c >name.cpp
quern c++ -fsyntax-only keyword.cpp
quern c++ -fsyntax-only -fgnu-keywords -std=c++17 keyword.cpp
quern c++ -fsyntax-only -std=c++17 name.cpp
quern c++ -fsyntax-only -fno-gnu-keywords name.cpp
quern cc -fsyntax-only -std=c17 -fgnu-keywords name.c
