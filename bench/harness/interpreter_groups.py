"""The interpreter, from source to exit, against valgrind's memcheck on a program that gcc has already built at -O0."""

from functools import partial
from pathlib import Path

from .groups import Bench, Group, gcc
from .projects import WORKLOADS, Workload
from .race import Race
from .store import Failure, execute, stored

NAMES = ("sqlite", "lua-compute", "lua-objects")


def interpreter_race(quern: Path, workload: Workload) -> Race:
    project, tree = workload.project, workload.project.tree()
    sources = [str(tree / name) for name in project.sources() + workload.main_sources()]
    inputs = ["-w", *project.options.split(), *sources, "-lm"]
    built = stored(f"{project.name}-gcc-O0", inputs,
                   lambda path: execute([gcc(project), *inputs, "-o", str(path)], tree))
    native = workload.command(built)
    interpreted = [str(quern), "run", "--interpret", *inputs, "--", *native[1:]]
    outputs = [[line for line in execute(command, tree).stdout.splitlines() if workload.checked.encode() in line]
               for command in (interpreted, native)]
    if not outputs[0] or outputs[0] != outputs[1]:
        raise Failure(f"{workload.name} does not print in the interpreter what {built} prints")
    return Race(tree, {"quern": [interpreted], "memcheck": [["valgrind", "--quiet", *native]]})


def groups(bench: Bench) -> dict[str, Group]:
    races = {workload.name: partial(interpreter_race, bench.bin / "quern", workload) for workload in WORKLOADS
             if workload.name in NAMES}
    return {"interpreter": Group("The interpreter against memcheck", dict(races))}
