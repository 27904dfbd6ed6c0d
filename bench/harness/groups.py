"""What is measured. A group is a title and a set of named races, each prepared only when it is asked for."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from oracle.cache import CACHE

from .projects import CXX_PROJECTS, GOOGLETEST, LUA, OWN, SQLITE, WORKLOADS, ZLIB, Project, Workload
from .race import Race
from .store import Command, Failure, execute, stored

LLVM_LIBRARIES = Path("/usr/lib/llvm-14/lib")


@dataclass(frozen=True)
class Group:
    title: str
    races: dict[str, Callable[[], Race]]
    time_share: float = 1  # of --seconds, for each race


def peer(*names: str) -> str:
    """Peers in ~/.cache/quern/peers/bin are preferred to the system's, which may be years older."""
    search_path = f"{CACHE / 'peers' / 'bin'}:{os.environ['PATH']}"
    for name in names:
        if path := shutil.which(name, path=search_path):
            return path
    raise Failure(f"{names[0]} is not installed")


def gcc(project: Project) -> str:
    return "g++" if project.is_cxx else "gcc"


def text_size(program: Path) -> int:
    rows = [line.split() for line in execute(["size", "-A", str(program)], OWN).stdout.decode().splitlines()]
    return sum(int(row[1]) for row in rows if row and row[0].startswith(".text"))


def build_objects(project: Project, compiler: Command, folder: Path, more_sources: list[str]) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    commands = project.compile_commands([*compiler, "-c"], folder, more_sources)
    for command in commands:
        execute(command, project.tree())
    return [command[-1] for command in commands]


def gcc_objects(project: Project, options: Command) -> list[str]:
    sources = [(project.tree() / source).read_bytes() for source in project.sources()]
    folder = stored(f"{project.name}-objects", (project, options, sources),
                    lambda path: build_objects(project, [gcc(project), *options], path, []))
    return sorted(str(path) for path in folder.iterdir())


class Bench:
    def __init__(self, build: Path, options: list[str]) -> None:
        self.bin = build / "bin"
        self.scratch = build / "bench"
        self.options = options
        self.scratch.mkdir(exist_ok=True)

    def quern(self, is_cxx: bool) -> Command:
        return [str(self.bin / ("quern-c++" if is_cxx else "quern-cc")), *self.options]

    def compile_race(self, project: Project, options: Command, peers: dict[str, Command]) -> Race:
        compilers = {"quern": self.quern(project.is_cxx) + options} | peers
        return Race(project.tree(), {name: project.compile_commands(compiler, self.scratch, [])
                                     for name, compiler in compilers.items()})

    def against(self, peers: list[str], options: Command, project: Project) -> Race:
        return self.compile_race(project, options, {name: [peer(name), *options] for name in peers})

    def cxx_files(self, project: Project) -> Race:
        return self.against(["g++", "clang++"], ["-c", "-std=gnu++17"], project).by_file()

    def debug_cost(self, project: Project) -> Race:
        return self.compile_race(project, ["-c", "-g"], {"without -g": self.quern(project.is_cxx) + ["-c"]})

    def hello(self, source: str, peers: list[str]) -> Race:
        compilers = {"quern": self.quern(source.endswith(".cpp"))} | {name: [peer(name)] for name in peers}
        return Race(OWN, {name: [[*compiler, source, "-o", str(self.scratch / "hello")]]
                          for name, compiler in compilers.items()})

    def run_time(self, level: str, workload: Workload) -> Race:
        project, tree = workload.project, workload.project.tree()
        ours = self.scratch / f"{project.name}{level}" / workload.name
        compiler = self.quern(project.is_cxx) + [level]
        objects = build_objects(project, compiler, ours.parent, workload.main_sources())
        execute([*compiler, *objects, "-lm", "-o", str(ours)], tree)

        inputs = [*project.options.split(), *workload.main_sources(), *gcc_objects(project, [level]), "-lm"]
        mains = [path.read_bytes() for path in [OWN / "text.h", *(tree / name for name in workload.main_sources())]]
        theirs = stored(f"{project.name}-gcc", (inputs, mains),
                        lambda path: execute([gcc(project), "-w", level, *inputs, "-o", str(path)], tree))

        outputs = [[line for line in execute(workload.command(program), self.scratch).stdout.splitlines()
                    if workload.checked.encode() in line] for program in (ours, theirs)]
        if not outputs[0] or outputs[0] != outputs[1]:
            raise Failure(f"{shlex.join(workload.command(ours))} does not print what {theirs} prints")
        return Race(self.scratch, {"quern": [workload.command(ours)], gcc(project): [workload.command(theirs)]},
                    text_size(ours) / text_size(theirs))

    def assemble(self, project: Project) -> Race:
        command = [gcc(project), "-O2", "-S", *project.options.split(), project.sources()[0]]
        listing = stored(f"{project.name}.s", command,
                         lambda path: execute([*command, "-o", str(path)], project.tree()))
        tools = {"quern": [str(self.bin / "quern-as")], "as": [peer("as")],
                 "llvm-mc": [peer("llvm-mc", "llvm-mc-14"), "-filetype=obj"]}
        race = Race(self.scratch, {name: [[*tool, str(listing), "-o", f"{name}.o"]] for name, tool in tools.items()})
        for name in "quern", "as":
            execute(race.entrants[name][0], self.scratch)
            execute(["objcopy", "-O", "binary", "-j", ".text", f"{name}.o", f"{name}.text"], self.scratch)
        execute(["cmp", "quern.text", "as.text"], self.scratch)
        return race

    def link(self, inputs: Callable[[], Command], check: Command) -> Race:
        """Each linker gets the command line that g++ would give to GNU ld."""
        plan = execute(["g++", "-###", "-fno-use-linker-plugin", *inputs(), "-o", "linked"], self.scratch).stderr
        arguments = shlex.split(next(line for line in plan.decode().splitlines() if "collect2" in line))[1:]
        linkers = {"quern": str(self.bin / "quern-ld"), "mold": peer("mold"), "lld": peer("ld.lld")}
        execute([linkers["quern"], *arguments], self.scratch)
        execute(check, self.scratch)
        return Race(self.scratch, {name: [[linker, *arguments]] for name, linker in linkers.items()})

    def link_races(self) -> dict[str, Callable[[], Race]]:
        def llvm() -> Command:
            archives = sorted(str(path) for path in LLVM_LIBRARIES.glob("libLLVM*.a"))
            if not archives:
                raise Failure("llvm-14-dev is not installed")
            return [*gcc_objects(hello_c, []), "-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive",
                    "-Wl,--unresolved-symbols=ignore-all"]

        hello_c, hello_cxx = Project("hello", "", "hello.c"), Project("iostream", "", "hello.cpp", is_cxx=True)
        return {"hello": partial(self.link, lambda: gcc_objects(hello_c, []), ["./linked"]),
                "static": partial(self.link, lambda: [*gcc_objects(hello_cxx, []), "-static"], ["./linked"]),
                "googletest": partial(self.link, lambda: gcc_objects(GOOGLETEST, ["-g"]), ["./linked"]),
                "llvm": partial(self.link, llvm, ["readelf", "-h", "linked"])}

    def groups(self) -> dict[str, Group]:
        def each(projects: list[Project], race: Callable[[Project], Race]) -> dict[str, Callable[[], Race]]:
            return {project.name: partial(race, project) for project in projects}

        def run_times(level: str) -> dict[str, Callable[[], Race]]:
            return {workload.name: partial(self.run_time, level, workload) for workload in WORKLOADS}

        c_projects = [SQLITE, LUA, ZLIB]
        optimized = list(dict.fromkeys(workload.project for workload in WORKLOADS))
        return {
            "hello": Group("From source to executable", {
                "c": partial(self.hello, "hello.c", ["tcc"]),
                "iostream": partial(self.hello, "hello.cpp", ["g++", "clang++"])}),
            "preprocess": Group("-E, file by file", each(c_projects, partial(self.against, ["tcc"], ["-E"]))),
            "c": Group("C at -O0, file by file", each(c_projects, partial(self.against, ["tcc"], ["-c"]))),
            "c++": Group("C++ at -O0, file by file",
                         each(CXX_PROJECTS, self.cxx_files)),
            "debug": Group("The cost of -g", each([SQLITE, LUA, GOOGLETEST], self.debug_cost)),
            "optimize-c": Group("Compiling C at -O2", each([project for project in optimized if not project.is_cxx],
                                                           partial(self.against, ["gcc"], ["-c", "-O2"]))),
            "optimize-c++": Group("Compiling C++ at -O2", each([project for project in optimized if project.is_cxx],
                                                               partial(self.against, ["g++"], ["-c", "-O2"]))),
            "run-O0": Group("Running programs built at -O0", run_times("-O0")),
            "run-O2": Group("Running programs built at -O2", run_times("-O2")),
            "assemble": Group("Assembling gcc's output", each([SQLITE, GOOGLETEST], self.assemble)),
            "link": Group("Linking", self.link_races()),
        }
