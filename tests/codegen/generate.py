#!/usr/bin/env python3
"""Writes C programs whose output must be the same from Quern and from gcc.

calls SEED COUNT   random signatures, in callers.c and callees.c: compile each with either compiler
operations         every operator and conversion on edge values of every scalar and vector type, in operations.c
"""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

INTEGERS = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long",
            "__int128", "unsigned __int128"]
FLOATS = ["_Float16", "float", "double", "long double", "_Float128"]
COMPLEX = ["_Complex float", "_Complex double", "_Complex long double"]
VECTORS = {"V2F": ("float", 2), "V4F": ("float", 4), "V2L": ("long", 2), "V4S": ("short", 4), "V4C": ("char", 4)}
PROMOTED = {"signed char": "int", "unsigned char": "int", "short": "int", "unsigned short": "int", "float": "double"}


@dataclass
class CType:
    name: str
    # How to reach each scalar within a value.
    leaves: list[str] = field(default_factory=lambda: [""])


class Calls:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.header = ["#include <stdarg.h>", "void fail(int function, int line);"]
        self.header += [f"typedef {lane} {name} __attribute__((vector_size({count} * sizeof({lane}))));"
                        for name, (lane, count) in VECTORS.items()]
        self.callers: list[str] = []
        self.callees: list[str] = []

    def scalar(self) -> CType:
        name = self.random.choice(INTEGERS + FLOATS + COMPLEX + list(VECTORS) + ["float", "double", "signed char"] * 4)
        return CType(name, [f"[{lane}]" for lane in range(VECTORS[name][1])]) if name in VECTORS else CType(name)

    def aggregate(self, depth: int) -> CType:
        is_union = self.random.random() < 0.2
        members = []
        leaves: list[str] = []
        for index in range(self.random.choice([0, 1, 1, 2, 2, 2, 3, 4])):
            member = self.aggregate(depth + 1) if depth < 2 and self.random.random() < 0.2 else self.scalar()
            length = self.random.choice([0, 0, 0, 0, 1, 2, 3, 7])
            suffix = f"[{length}]" if length else ""
            if not length and member.name in ("int", "unsigned", "long") and self.random.random() < 0.4:
                suffix = f" : {self.random.randint(8, 32)}"
            members.append(f"{member.name} m{index}{suffix};")
            elements = [f"[{element}]" for element in range(length)] or [""]
            if not (is_union and leaves):
                leaves += [f".m{index}{element}{leaf}" for element in elements for leaf in member.leaves]
        attribute = self.random.choice([""] * 12 + ["packed", "aligned(16)", "aligned(32)"])
        name = f"T{len(self.header)}"
        keyword = "union" if is_union else "struct"
        self.header.append(f"typedef {keyword} __attribute__(({attribute})) {{ {' '.join(members)} }} {name};")
        return CType(name, leaves)

    def any_type(self) -> CType:
        return self.aggregate(0) if self.random.random() < 0.5 else self.scalar()

    def fill_and_check(self, number: int, name: str, kind: CType) -> tuple[str, str]:
        values = [(name + leaf, self.random.randint(1, 127)) for leaf in kind.leaves]
        return ("".join(f"{place} = {value}; " for place, value in values),
                "".join(f"if ({place} != {value}) fail({number}, __LINE__); " for place, value in values))

    def add_function(self, number: int) -> None:
        result = self.any_type()
        params = [self.any_type() for _ in range(self.random.randint(1, 12))]
        fixed = self.random.randint(1, len(params)) if self.random.random() < 0.4 else len(params)
        listed = ", ".join(f"{kind.name} p{index}" for index, kind in enumerate(params[:fixed]))
        prototype = f"{result.name} f{number}({listed}{', ...' if fixed < len(params) else ''})"
        self.header.append(prototype + ";")
        self.callers.append(f"static void call{number}(void) {{")
        self.callees.append(prototype + " {")
        if fixed < len(params):
            self.callees.append(f"  va_list list; va_start(list, p{fixed - 1});")
        for index, kind in enumerate(params):
            fill, check = self.fill_and_check(number, f"p{index}", kind)
            self.callers.append(f"  {kind.name} p{index}; {fill}")
            if index >= fixed:
                self.callees.append(f"  {kind.name} p{index} = va_arg(list, {PROMOTED.get(kind.name, kind.name)});")
            self.callees.append(f"  {check}")
        fill, check = self.fill_and_check(number, "r", result)
        arguments = ", ".join(f"p{index}" for index in range(len(params)))
        self.callers.append(f"  {result.name} r = f{number}({arguments}); {check}\n}}")
        self.callees.append(f"  {result.name} r; {fill}return r;\n}}")

    def write(self, count: int) -> None:
        for number in range(count):
            self.add_function(number)
        self.callers += ["int printf(const char*, ...);", "static int failed;",
                         'void fail(int function, int line) { failed = printf("f%d, line %d\\n", function, line); }',
                         "int main(void) {", *(f"  call{number}();" for number in range(count)), "return failed;}"]
        Path("callers.c").write_text("\n".join(self.header + self.callers) + "\n")
        Path("callees.c").write_text("\n".join(self.header + self.callees) + "\n")


OPERATIONS_HEADER = r"""
#include <stdio.h>
#include <string.h>
typedef unsigned __int128 U;
static const U kBits[] = {0, 1, 2, 7, 100, 127, 128, 255, 0x7fff, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff,
  0x123456789, 0x7fffffffffffffff, 0x8000000000000000, 0x8000008000000001, 0xffffffffffffffff, (U)1 << 64,
  (U)0x123456789abcdef << 60, ~(U)0 >> 1, (U)1 << 127, -(U)0x100000000, -(U)77, -(U)1};
static const long double kReals[] = {0, -0.0L, 1, -1, 0.3L, 2.5, -99.75, 127, 60000, 3e9, 9.3e18L, 1.8e19L, 1e30L,
  __builtin_infl(), __builtin_nanl("")};
enum { kBitCount = sizeof kBits / sizeof *kBits, kRealCount = sizeof kReals / sizeof *kReals };
enum { kLongDoubleBytes = __LDBL_MANT_DIG__ == 64 ? 10 : 16 };
static unsigned long hash;
static void mix(const void* data, int size) {
  for (int i = 0; i < size; i++) hash = (hash ^ ((const unsigned char*)data)[i]) * 0x100000001b3;
}
static void report(const char* name) { printf("%s: %lx\n", name, hash); hash = 1; }
#define MIX(value) do { __auto_type r = (value); \
  if (r != r) hash++; else mix(&r, _Generic(r, long double: kLongDoubleBytes, default: sizeof r)); } while (0)
#define MIX_VECTOR(value) do { __auto_type r = (value); mix(&r, sizeof r); } while (0)
"""
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]


def scalar_statements(name: str) -> list[str]:
    found = [f"MIX(({name})(a {op} b))" for op in "+-*"] + [f"MIX(({name})-a)", "MIX(!a)", "MIX(a ? a : b)"]
    found += [f"MIX(a {op} b); if (a {op} b) hash++; if (!(a {op} 7)) hash++" for op in COMPARISONS]
    found += [f"MIX(({other})a)" for other in FLOATS]
    if name in FLOATS:
        found += [f"MIX(({name})(a / b))", "MIX(__builtin_isunordered(a, b))", "MIX(__builtin_islessequal(a, b))"]
        for other in INTEGERS:
            limit = f"(_Float128)((U)1 << (sizeof({other}) * 8 - 1))"
            bounds = f"a >= 0 && a < 2 * {limit}" if "unsigned" in other else f"a > -{limit} && a < {limit}"
            found.append(f"if ({bounds}) MIX(({other})a)")
        return found
    found += [f"MIX(a {op} b)" for op in "&|^"] + ["MIX(~a)"] + [f"MIX(({other})a)" for other in INTEGERS]
    found += [f"if (b != 0 && b != ({name})-1) MIX(a {op} b)" for op in "/%"]
    for op in ("<<", ">>"):
        found.append(f"MIX(a {op} (b & (sizeof a * 8 - 1))); MIX(a {op} 1); MIX(a {op} (sizeof a * 8 - 3))")
    found += [f"{name} c; MIX(__builtin_{op}_overflow(a, b, &c)); MIX(c)" for op in ("add", "sub", "mul")]
    if name in ("unsigned", "unsigned long"):
        suffix = "l" if "long" in name else ""
        found += [f"if (a) MIX(__builtin_{op}{suffix}(a))" for op in ("clz", "ctz", "popcount", "parity", "ffs")]
        found += [f"MIX(__builtin_bswap{width}(a))" for width in (16, 32, 64, 128)]
    return found


def vector_statements(lane: str) -> list[str]:
    found = [f"MIX_VECTOR(a {op} b)" for op in ["+", "-", "*", *COMPARISONS]] + ["MIX_VECTOR(-a)"]
    found += ["MIX(a[1]); a[0] = b[1]; MIX_VECTOR(a)", "MIX_VECTOR(a + b[0])"]
    if lane in FLOATS:
        return found + ["MIX_VECTOR(a / (b * b + 1))"]
    found += [f"MIX_VECTOR(a {op} b)" for op in "&|^"] + ["MIX_VECTOR(~a)", "MIX_VECTOR(__builtin_shuffle(a, b, a))"]
    found += [f"MIX_VECTOR(a {op} ((b & 63) + 1))" for op in "/%"]
    return found + [f"MIX_VECTOR(a {op} (b & 7)); MIX_VECTOR(a {op} 3)" for op in ("<<", ">>")]


def write_operations() -> None:
    lines = [OPERATIONS_HEADER]
    names: list[str] = []

    def add(title: str, count: str, setup: str, statement: str) -> None:
        names.append(f"test{len(names)}")
        lines.append(f"static void {names[-1]}(void) {{\n  for (int i = 0; i < {count}; i++) "
                     f"for (int j = 0; j < {count}; j++) {{ {setup} {statement}; }}\n"
                     f'  report("{title}: {statement}");\n}}')

    for name in INTEGERS + FLOATS:
        table, count = ("kReals", "kRealCount") if name in FLOATS else ("kBits", "kBitCount")
        for statement in scalar_statements(name):
            add(name, count, f"{name} a = {table}[i], b = {table}[j];", statement)
    for lane in INTEGERS[:8] + ["float", "double"]:
        cast = "(int)" if lane in FLOATS else ""
        setup = (f"{lane} __attribute__((vector_size(16))) a, b; for (int k = 0; k < 16 / sizeof({lane}); k++) "
                 f"a[k] = {cast}kBits[(i + k) % kBitCount], b[k] = {cast}kBits[(j + 3 * k) % kBitCount];")
        for statement in vector_statements(lane):
            add(f"vector of {lane}", "kBitCount", setup, statement)
    lines += ["int main(void) {", *(f"  {name}();" for name in names), "}"]
    Path("operations.c").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    if sys.argv[1:] == ["operations"]:
        write_operations()
    elif len(sys.argv) == 4 and sys.argv[1] == "calls":
        Calls(int(sys.argv[2])).write(int(sys.argv[3]))
    else:
        sys.exit(__doc__)
