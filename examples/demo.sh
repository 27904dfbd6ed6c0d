#!/usr/bin/env bash
# demo.sh BIN  takes the shop example through the four stages with the tools in BIN, and shows what each one makes.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")"/shop/* "$scratch"
cd "$scratch"

heading() { printf '\n== %s\n' "$1"; }
show() {
  echo "\$ $1"
  eval "$1"
}

heading "1. Preprocess: headers are pasted in and macros replaced"
show "quern cc -E stock.c -o stock.i"
show "grep deliver stock.i"

heading "2. Compile: C becomes assembly"
show "quern cc -S stock.i -o stock.s"
show "sed -n '/^deliver:/,/ret/p' stock.s | grep -v cfi"

heading "3. Assemble: assembly becomes an object, which defines some names (T, B) and needs others (U)"
show "quern cc -c stock.s -o stock.o"
show "quern cc -c shop.c -o shop.o"
show "quern nm stock.o shop.o"

heading "4. Link: the objects and the C library become a program"
show "quern cc shop.o stock.o -o shop"
show "./shop"

heading "All four at once, in one process and with no file in between"
show "quern cc shop.c stock.c -o shop"
show "./shop"
