"""Compiling for AArch64: its time beside Quern's for x86-64, and its code's size beside the cross gcc's.

Programs are run under qemu only to check them. Their times there say nothing about real processors.
"""

from functools import partial
from pathlib import Path

from oracle.target import Target

from .groups import Bench, Group, build_objects, gcc, text_size
from .projects import LUA, SQLITE, WORKLOADS, ZLIB, Project, Workload
from .race import Race
from .store import Command, Failure, execute, stored

TRIPLE = "aarch64-linux-gnu"


def compile_race(bench: Bench, level: str, project: Project) -> Race:
    for_x86 = [*bench.quern(project.is_cxx), "--target=x86_64-linux-gnu", "-c", level]
    return bench.compile_race(project, [f"--target={TRIPLE}", "-c", level], {"x86-64": for_x86})


def linked(compiler: Command, workload: Workload, folder: Path) -> Path:
    objects = build_objects(workload.project, compiler, folder, workload.main_sources())
    execute([*compiler, *objects, "-lm", "-o", str(folder / "program")], folder)
    return folder / "program"


def checked_race(bench: Bench, workload: Workload) -> Race:
    project = workload.project
    ours = linked([*bench.quern(project.is_cxx), f"--target={TRIPLE}", "-O2"], workload, bench.scratch / "aarch64")
    peer = [f"{TRIPLE}-{gcc(project)}", "-O2", "-ffp-contract=off"]
    sources = [(project.tree() / name).read_bytes() for name in project.sources() + workload.main_sources()]
    theirs = stored(f"{project.name}-aarch64", (project, peer, sources), partial(linked, peer, workload)) / "program"

    def output_of(program: Path) -> bytes:
        lines = execute([*Target(TRIPLE).emulator, *workload.command(program)], bench.scratch).stdout.splitlines()
        return b"\n".join(line for line in lines if workload.checked.encode() in line)

    expected = stored(f"{workload.name}-aarch64-output", (theirs, workload),
                      lambda path: path.write_bytes(output_of(theirs))).read_bytes()
    if not expected or output_of(ours) != expected:
        raise Failure(f"{ours} does not print what {theirs} prints")
    race = compile_race(bench, "-O2", project)
    race.text_ratio = text_size(ours) / text_size(theirs)
    return race


def groups(bench: Bench) -> dict[str, Group]:
    return {
        "aarch64-O0": Group("Compiling for AArch64 at -O0", {
            project.name: partial(compile_race, bench, "-O0", project) for project in (SQLITE, LUA, ZLIB)}),
        "aarch64-O2": Group("Compiling for AArch64 at -O2; the text is compared with the cross gcc's", {
            workload.name: partial(checked_race, bench, workload) for workload in WORKLOADS}),
    }
