# The tarball has no tests, so this runs a script that loads a C module.
make -j"$JOBS" -C src linux CC="$CC -std=gnu99" MYCFLAGS="$CFLAGS"
cat >twice.c <<'END'
#include "lauxlib.h"
static int twice(lua_State* state) { return lua_pushnumber(state, 2 * luaL_checknumber(state, 1)), 1; }
int luaopen_twice(lua_State* state) { return lua_pushcfunction(state, twice), 1; }
END
$CC $CFLAGS -shared -fPIC -Isrc twice.c -o twice.so
cat >check.lua <<'END'
local twice = require "twice"
assert(twice(1.25) == 2.5 and not pcall(twice, "text"))
assert(string.format("%5.2f %x", math.sqrt(2), 255) == " 1.41 ff" and -9 // 2 == -5)
assert(select(2, coroutine.resume(coroutine.create(function(n) coroutine.yield(n + 1) end), 1)) == 2)
END
src/luac -o check.out check.lua
src/lua check.out
