#!/usr/bin/env python3
"""Writes operations.c, whose output must be the same from Quern and from gcc: every operator and conversion on edge
values of every scalar and vector type."""

from pathlib import Path

INTEGERS = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long",
            "__int128", "unsigned __int128"]
FLOATS = ["_Float16", "float", "double", "long double", "_Float128"]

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


write_operations()
