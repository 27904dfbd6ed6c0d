make -j"$JOBS" test BUILD=out CXXFLAGS="$CXXFLAGS -std=c++11 -pedantic -Wall -Wextra -Werror"
