"""Very large inputs, each against a tenth of itself. A ratio of 10 is linear growth."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from .groups import Bench, Group
from .large_inputs import INPUTS, OBJECT_COUNT, write_chain, write_input
from .race import Race
from .store import Command, execute


def against_a_tenth(bench: Bench, size: int, prepare: Callable[[int, Path], Command]) -> Race:
    """`prepare` gives the command that makes `program` in a folder."""
    entrants = {}
    for name, divisor in {"quern": 1, "a tenth": 10}.items():
        folder = bench.scratch / f"large-{divisor}"
        command = ["env", "-C", str(folder), *prepare(size // divisor, folder)]
        execute(command, folder)
        execute(["./program"], folder)
        entrants[name] = [command]
    return Race(bench.scratch, entrants)


def compile_race(bench: Bench, name: str, level: str) -> Race:
    def prepare(size: int, folder: Path) -> Command:
        write_input(name, size, folder)
        return [*bench.quern(False), level, *INPUTS[name].options, "large.c", "-o", "program"]
    return against_a_tenth(bench, INPUTS[name].size, prepare)


def link_race(bench: Bench, level: str) -> Race:
    def prepare(count: int, folder: Path) -> Command:
        sources = write_chain(count, folder)
        execute([*bench.quern(False), level, "-c", *sources], folder)
        (folder / "objects").write_text("\n".join(source[:-1] + "o" for source in sources))
        return [str(bench.bin / "quern-cc"), "@objects", "-o", "program"]
    return against_a_tenth(bench, OBJECT_COUNT, prepare)


def groups(bench: Bench) -> dict[str, Group]:
    def group(level: str) -> Group:
        races: dict[str, Callable[[], Race]] = {name: partial(compile_race, bench, name, level) for name in INPUTS}
        races["objects"] = partial(link_race, bench, level)
        return Group(f"Very large inputs at {level}, to a checked program, beside a tenth of each", races)
    return {f"large{level}": group(level) for level in ["-O0", "-O2"]}
