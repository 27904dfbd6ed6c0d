"""Writes a C program that calls each of Quern's intrinsics on fixed random data and prints a hash of its effects.

usage: intrinsics_program.py OURS THEIRS. OURS has the names to try; THEIRS is `gcc -O2 -E` of <immintrin.h>, for the
signatures. Built by gcc, the program shows what the processor's own instructions do.
"""

import re
import sys
from pathlib import Path

PROTOTYPE = re.compile(r"extern\s+__inline\s+([\w\s]+?)\s*__attribute__\s*\(\([^)]*\)\)\s*(\w+)\s*\(([^)]*)\)")
# Their results vary from run to run, are partly undefined, or change the state of the processor.
UNTESTABLE = re.compile(r"undefined|cast\w+(128|256)_\w+(256|512)|rdtsc|rdpmc|rdrand|rdseed|csr|_MM_|prefetch|xgetbv|"
                        r"xsave|xrstor")
# The number of bits in an immediate that gcc does not allow to be any byte.
IMMEDIATE_BITS = [(r"[fi]128$|[fi]128_|i64x4|i32x8|_mm256_.*(extract|insert)i|_mm_(extract|insert)_epi64", 1),
                  (r"(extract|insert)i|_mm256_.*shuffle_i|sha1rnds|(extract|insert)_pi|_m_p(extr|insr)", 2),
                  (r"_cmp_ep", 3),
                  (r"_mm_(extract_ps|(extract|insert)_epi32|(blend|shuffle|permute)_pd)|(extract|insert)_epi64", 2),
                  (r"_mm_(extract|insert)_epi16|(extract|insert)_epi32|_ph$|_sh$", 3),
                  (r"round|_mm_blend_(ps|epi32)|_pd$(?<!cmp_pd)(?<!64_pd)(?<!dp_pd)|(extract|insert)_epi(8|16)", 4),
                  (r"_cmp_|sl[lr]i|sr[la]i|alignr", 5)]
PRELUDE = """#include <immintrin.h>
#include <stdio.h>
#include <string.h>
#define AT(type, array, slot) (*(type *)(array + 64 * (slot)))
static _Alignas(64) unsigned char bits[64 * 70], small[64 * 70], floats[64 * 70], doubles[64 * 70], memory[256];
static void show(const char *name, const void *result, size_t size) {
  unsigned hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash * 31 + ((unsigned char *)result)[i];
  for (size_t i = 0; i < sizeof memory; i++) hash = hash * 31 + memory[i];
  printf("%s %08x\\n", name, hash);
  memcpy(memory, floats, sizeof memory);
}
static void fill(void) {
  unsigned state = 1;
  for (size_t i = 0; i < sizeof bits; i++) {
    state = state * 1664525 + 1013904223;
    bits[i] = i >= 64 && state % 7 < 3 ? bits[i - 64] : state >> 24;
    small[i] = i % 8 ? 0 : state >> 28;
    ((float *)floats)[i / 4] = ((int)(state >> 20) - 2048) / 8.f;
    ((double *)doubles)[i / 8] = ((int)(state >> 20) - 2048) / 8.;
  }
}
"""


def immediate(name: str, seed: int) -> str:
    if re.search("gather|scatter", name):
        return str(1 << seed % 3)
    if re.search("permute2[fx]", name):
        return str(seed & 0xbb)
    width = next((width for pattern, width in IMMEDIATE_BITS if re.search(pattern, name)), 8)
    return str(seed % (1 << width))


def argument(name: str, parameter: str, position: int, is_last: bool, seed: int) -> str:
    kind = re.sub(r"\w+\s*$", "", parameter).strip()
    if kind.endswith("*"):
        return f"({kind})(memory + {64 * (position % 2)})"
    is_scalar = not re.search(r"__m|float|double", kind)
    if is_last and is_scalar and position and not re.search(r"set|cvtsi|_u\d+$|stream|crc32", name):
        return immediate(name, seed)
    is_index = re.search("gather|scatter", name) and re.search(r"index\s*$", parameter)
    is_count = position and is_last and re.search(r"(sll|srl|sra)v?_|_m_ps[lr]", name) and seed % 2
    source = ("small" if is_index or is_count else "doubles" if re.search(r"double|__m\d+d", kind) else
              "floats" if re.search(r"float|__m\d{3}(?![id])", kind) else "bits")
    return f"AT({kind}, {source}, {position + seed % 4})"


def supported(header: str) -> str:
    """Leaves out what gcc's headers put under a target pragma, which they do only if the options lack that target."""
    is_lacking = [False]
    lines = []
    for line in header.splitlines():
        if line.startswith("#pragma GCC push_options"):
            is_lacking.append(is_lacking[-1])
        elif line.startswith("#pragma GCC pop_options"):
            is_lacking.pop()
        elif line.startswith("#pragma GCC target"):
            is_lacking[-1] |= "general-regs-only" not in line
        elif not is_lacking[-1]:
            lines.append(line)
    return "\n".join(lines)


def main() -> None:
    ours = set(re.findall(r"\b_\w+", Path(sys.argv[1]).read_text()))
    print(PRELUDE)
    names = []
    for result, name, parameter_list in PROTOTYPE.findall(supported(Path(sys.argv[2]).read_text())):
        if name not in ours or name in names or UNTESTABLE.search(name):
            continue
        names.append(name)
        parameters = [] if parameter_list.strip() in ("", "void") else parameter_list.split(",")
        print(f"static void test{name}(void) {{")
        for seed in 0x1b, 0xc6:
            arguments = [argument(name, parameter, position, position == len(parameters) - 1, seed)
                         for position, parameter in enumerate(parameters)]
            call = f"{name}({', '.join(arguments)})"
            value = f"{call}; int r = 0" if result == "void" else f"{result} r = {call}"
            print(f'  {{ {value}; show("{name}", &r, sizeof r); }}')
        print("}")
    print("int main(void) {\n  fill();", *(f"  test{name}();" for name in names), "}", sep="\n")


if __name__ == "__main__":
    main()
