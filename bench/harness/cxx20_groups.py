"""C++20: the standard library, programs that use heavy libraries, and Quern's own source."""

import shutil
from dataclasses import replace
from functools import partial

from .groups import Bench, Group, peer
from .projects import LUA, OWN, SQLITE, Project
from .race import Race
from .store import ROOT, Command, Failure, execute, stored

STANDARD = ["-std=c++20"]
PEERS = ["g++", "clang++"]
LIBRARIES = [Project(source.stem, "", f"libraries/{source.name}", "-isystem /usr/include/eigen3", is_cxx=True)
             for source in sorted((OWN / "libraries").glob("*.cpp"))]
ABSEIL_PARTS = ["flat_hash_map", "btree", "statusor", "strings", "str_format", "time"]


def library_program(bench: Bench, project: Project) -> Race:
    """Quern's program must print what g++'s does."""
    libraries = execute(["pkg-config", "--libs", *(f"absl_{part}" for part in ABSEIL_PARTS)], OWN).stdout.decode()
    inputs = [*STANDARD, "-w", *project.options.split(), *project.sources(), "-pthread", *libraries.split()]
    theirs = stored(f"{project.name}-gcc", (inputs, (OWN / project.sources()[0]).read_bytes()),
                    lambda path: execute(["g++", *inputs, "-o", str(path)], OWN))
    ours = bench.scratch / project.name
    execute([*bench.quern(True), *inputs, "-o", str(ours)], OWN)
    if execute([str(ours)], OWN).stdout != execute([str(theirs)], OWN).stdout:
        raise Failure(f"{ours} does not print what {theirs} prints")
    race = bench.against(PEERS, ["-c", *STANDARD], project)
    return without_refusing_peers(race)


def without_refusing_peers(race: Race) -> Race:
    """clang 14 cannot compile all of libstdc++ 12's C++20."""
    def accepts(commands: list[Command]) -> bool:
        try:
            execute([*commands[0], "-fsyntax-only"], race.folder)
        except Failure:
            return False
        return True

    return replace(race, entrants={name: commands for name, commands in race.entrants.items()
                                   if name != "clang++" or accepts(commands)})


def whole_library(bench: Bench) -> Race:
    (bench.scratch / "all.cpp").write_text("#include <bits/stdc++.h>\n")
    compilers = {"quern": bench.quern(True)} | {name: [peer(name)] for name in PEERS}
    return Race(bench.scratch,
                {name: [[*compiler, *STANDARD, "-c", "all.cpp"]] for name, compiler in compilers.items()})


def configure(bench: Bench, name: str, compiler: str, flags: str) -> str:
    folder = bench.scratch / name
    shutil.rmtree(folder, ignore_errors=True)
    execute(["cmake", "-S", str(ROOT), "-B", str(folder), "-G", "Ninja", f"-DCMAKE_CXX_COMPILER={compiler}",
             f"-DCMAKE_CXX_FLAGS={flags}"], ROOT)
    return str(folder)


def own_build(bench: Bench) -> Race:
    """On all cores, with no precompiled header."""
    compilers = {"quern": bench.quern(True)[0]} | {name: peer(name) for name in PEERS}
    folders = {name: configure(bench, f"own-{name}", compiler, "-O0 -w") for name, compiler in compilers.items()}
    return Race(ROOT, {name: [["ninja", "-C", folder, "clean"], ["ninja", "-C", folder, "quern"]]
                       for name, folder in folders.items()})


def self_built(bench: Bench, project: Project, options: Command) -> Race:
    """Quern as its own -O2 builds it, against the one under test."""
    folder = bench.scratch / "self-built"
    built = folder / "bin" / "quern"
    if not built.exists() or built.stat().st_mtime < (bench.bin / "quern").stat().st_mtime:
        execute(["ninja", "-C", configure(bench, folder.name, bench.quern(True)[0], "-O2 -DNDEBUG"), "quern"], ROOT)
    compilers = {"quern": [str(built), "c++" if project.is_cxx else "cc"], "by g++": bench.quern(project.is_cxx)}
    return Race(project.tree(), {name: project.compile_commands([*compiler, "-c", *options], bench.scratch, [])
                                 for name, compiler in compilers.items()})


def groups(bench: Bench) -> dict[str, Group]:
    json = next(project for project in LIBRARIES if project.name == "json")
    return {
        "c++20": Group("C++20 at -O0", {"stdc++.h": partial(whole_library, bench), "quern": partial(own_build, bench)}),
        "libraries": Group("Programs on C++20 libraries, at -O0",
                           {project.name: partial(library_program, bench, project) for project in LIBRARIES}),
        "self-built": Group("Quern built by itself, compiling", {
            "sqlite": partial(self_built, bench, SQLITE, []),
            "lua-O2": partial(self_built, bench, LUA, ["-O2"]),
            "json": partial(self_built, bench, json, STANDARD)}),
    }
