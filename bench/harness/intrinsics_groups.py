"""What it costs to include the intrinsics."""

from functools import partial

from .groups import Bench, Group, peer
from .race import Race

SOURCE = "#include <immintrin.h>\nint mask(__m128i a) { return _mm_movemask_epi8(a); }\n"


def include_intrinsics(bench: Bench, name: str, peers: list[str]) -> Race:
    (bench.scratch / name).write_text(SOURCE)
    compilers = {"quern": bench.quern(name.endswith(".cpp"))} | {each: [peer(each)] for each in peers}
    return Race(bench.scratch, {each: [[*compiler, "-c", name]] for each, compiler in compilers.items()})


def groups(bench: Bench) -> dict[str, Group]:
    return {"intrinsics": Group("One function after <immintrin.h>", {
        "c": partial(include_intrinsics, bench, "intrinsics.c", ["gcc", "clang"]),
        "c++": partial(include_intrinsics, bench, "intrinsics.cpp", ["g++", "clang++"])})}
