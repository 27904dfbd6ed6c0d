"""Every subcommand and mode, on five Debian packages that the other groups and the world tests do not have.

A row adds up one race for each package. A small input is one short source or its object. A large one is the longest
source, or for the tools that take many files the whole package.
"""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .groups import Bench, Group, gcc, gcc_objects, peer
from .interpreter_groups import interpreter_race
from .projects import OWN, Project, Workload
from .race import Race
from .run_groups import built, check_output, in_memory, inputs_of, with_tcc
from .store import Command, Failure, execute, stored

SIZES = ("small", "large")
RECORDER = OWN / "packages" / "record-probe"


@dataclass(frozen=True)
class Package:
    project: Project
    sources: tuple[str, str]  # the small one and the large one
    main: str  # our driver, if the package has no main()
    arguments: str  # {work} says how much the program is to do
    full_work: int  # what takes about half a second when optimized

    def source(self, size: str) -> str:
        return self.sources[SIZES.index(size)]

    def workload(self, share: float) -> Workload:
        return Workload(self.project.name, self.project, self.main and f"{{own}}/packages/{self.main}",
                        self.arguments.replace("{work}", str(max(1, round(self.full_work * share)))))


# tcc configures them, so that every compiler can build what they choose.
MAWK = Package(Project("mawk", "mawk", "*.c", "-I. -DHAVE_CONFIG_H -DLOCAL_REGEXP -D_DEFAULT_SOURCE",
                       excluded="rexp regexp_system makescan fpe_check trace",
                       prepare="./configure CC=tcc; make scancode.c"),
               ("kw.c", "parse.c"), "", "-v lines={work} -f {own}/packages/words.awk {text}", 200000)
LAME = Package(Project("lame", "lame", "libmp3lame/*.c", "-I. -Iinclude -Ilibmp3lame -DHAVE_CONFIG_H",
                       prepare="./configure CC=tcc --disable-decoder --disable-frontend"),
               ("libmp3lame/reservoir.c", "libmp3lame/psymodel.c"), "lame_encode.c", "{work}", 800)
TOMMATH = Package(Project("tommath", "libtommath", "bn_*.c", "-I."),
                  ("bn_mp_add.c", "pre_gen/mpi.c"), "tommath_powers.c", "{work}", 200)
BOX2D = Package(Project("box2d", "box2d", "src/*/*.cpp", "-Iinclude -Isrc", is_cxx=True),
                ("src/common/b2_math.cpp", "src/dynamics/b2_world.cpp"), "box2d_pyramid.cpp", "{work}", 1000)
JSONCPP = Package(Project("jsoncpp", "libjsoncpp", "src/lib_json/*.cpp", "-Iinclude", is_cxx=True),
                  ("example/stringWrite/stringWrite.cpp", "src/lib_json/json_value.cpp"), "jsoncpp_round_trip.cpp",
                  "{work}", 30000)
LANGUAGES = {"c": [MAWK, LAME, TOMMATH], "c++": [BOX2D, JSONCPP]}
PACKAGES = [package for packages in LANGUAGES.values() for package in packages]

# The options of each mode, and the nearest thing that tcc can do, if there is one.
MODES = {
    "E": ("-E", "-E"), "M": ("-M", "-E"), "syntax": ("-fsyntax-only", "-c"), "S": ("-S", ""),
    "O0": ("-c", "-c"), "O0-g": ("-c -g", "-c -g"), "O2": ("-c -O2", ""), "O2-g": ("-c -O2 -g", ""),
    "Os": ("-c -Os", ""),
}


def compile_race(bench: Bench, mode: str, size: str, package: Package) -> Race:
    project = replace(package.project, patterns=package.source(size), excluded="")
    options, for_tcc = (words.split() for words in MODES[mode])
    if for_tcc and not project.is_cxx:
        return bench.compile_race(project, options, {"tcc": [peer("tcc"), *for_tcc]})
    return bench.against([gcc(project), "clang++" if project.is_cxx else "clang"], options, project)


def assemble(bench: Bench, size: str, package: Package) -> Race:
    return bench.assemble(replace(package.project, patterns=package.source(size), excluded=""))


def objects_of(package: Package, size: str) -> list[str]:
    project = package.project if size == "large" else replace(package.project, patterns=package.source(size))
    return gcc_objects(project, ["-g", "-fPIC"])


def gcc_product(package: Package, size: str, name: str, command: Command) -> str:
    """`command` is followed by the product's name and the objects."""
    objects = objects_of(package, size)
    return str(stored(name, (command, objects), lambda path: execute([*command, str(path), *objects], OWN)))


def link_program(bench: Bench, size: str, package: Package) -> Race:
    """The small link finds the package in a shared library, and the large one has all its objects."""
    project, workload = package.project, package.workload(0)
    inputs = objects_of(package, "large")
    if size == "small":
        inputs = [gcc_product(package, "large", f"lib{project.name}.so", ["g++", "-shared", "-o"])]
    for source in workload.main_sources():
        command = [gcc(project), "-c", *project.options.split(), source, "-o"]
        inputs.insert(0, str(stored("main.o", (command, Path(source).read_bytes()),
                                    lambda path: execute([*command, str(path)], project.tree()))))
    return bench.link(lambda: inputs, workload.command(bench.scratch / "linked"))


def link_part(bench: Bench, option: str, size: str, package: Package) -> Race:
    return bench.link(lambda: [option, *objects_of(package, size)], ["readelf", "-h", "linked"])


def tool_race(bench: Bench, ours: Command, theirs: Command, arguments: Command) -> Race:
    """Against the tool of that name from GNU and from LLVM."""
    name, *options = theirs
    tools = {"quern": [str(bench.bin / "quern"), *ours], name: [peer(name), *options],
             "llvm": [peer(f"llvm-{name}", f"llvm-{name}-14"), *options]}
    return Race(bench.scratch, {entrant: [[*tool, *arguments]] for entrant, tool in tools.items()})


def archive(bench: Bench, size: str, package: Package) -> Race:
    """Each round replaces the members that the one before put in."""
    return tool_race(bench, ["ar"], ["ar"], ["rcs", f"{package.project.name}-{size}.a", *objects_of(package, size)])


def index(bench: Bench, size: str, package: Package) -> Race:
    name = f"{package.project.name}-{size}.a"
    execute(["cp", gcc_product(package, size, name, ["ar", "rcS"]), name], bench.scratch)
    return tool_race(bench, ["ranlib"], ["ranlib"], [name])


def inspect(bench: Bench, ours: str, theirs: str, size: str, package: Package) -> Race:
    library = gcc_product(package, size, f"{package.project.name}-{size}.a", ["ar", "rcs"])
    return tool_race(bench, ours.split(), theirs.split(), [library])


def from_source(bench: Bench, size: str, package: Package) -> Race:
    workload = package.workload(1 if size == "large" else 0)
    check_output(bench, workload)
    peers = {"g++": built(bench, ["g++"], workload)} if package.project.is_cxx else {"tcc": [with_tcc(workload)]}
    return Race(package.project.tree(), {"quern": [in_memory(bench, workload)], **peers})


def interpret(bench: Bench, size: str, package: Package) -> Race:
    return interpreter_race(bench.bin / "quern", package.workload(0.02 if size == "large" else 0))


def explain(bench: Bench, size: str, package: Package) -> Race:
    """No peer makes such a report, so it is compared with the plain build."""
    project = package.project
    inputs = ["-w", *project.options.split(), "-c", package.source(size)]
    if size == "large":
        inputs = inputs_of(package.workload(0))
    return Race(project.tree(), {
        "explain": [[str(bench.bin / "quern"), "explain", *inputs, "-o", str(bench.scratch / "report.html")]],
        "build": [[*bench.quern(project.is_cxx), *inputs, "-o", str(bench.scratch / "program")]]})


def record_probes(package: Package, folder: Path) -> None:
    """Configures the package with gcc, and keeps the script's programs and a script that compiles them again."""
    package.project.unpack(folder)
    execute(["./configure", f"CC={RECORDER}"], folder)


def probe(bench: Bench, package: Package) -> Race:
    """The probes must succeed and fail as they do with gcc."""
    folder = stored(f"{package.project.name}-probes", RECORDER.read_text(), partial(record_probes, package))
    compilers = {"quern": bench.quern(False), "tcc": [peer("tcc")]}
    race = Race(folder, {name: [["sh", "probes.sh", *compiler]] for name, compiler in compilers.items()})
    if execute(race.entrants["quern"][0], folder).stdout != (folder / "probes.expected").read_bytes():
        raise Failure(f"cd {folder}; {shlex.join(race.entrants['quern'][0])} does not print probes.expected")
    return race


def rows(name: str, race: Callable[[str, Package], Race], packages: list[Package]) -> dict[str, Callable[[], Race]]:
    def row(size: str) -> Race:
        return Race.joined([race(size, package) for package in packages])

    return {f"{name}-{size}": partial(row, size) for size in SIZES}


def groups(bench: Bench) -> dict[str, Group]:
    races: dict[str, Callable[[], Race]] = {}
    for language, packages in LANGUAGES.items():
        for mode in MODES:
            races |= rows(f"{mode}-{language}", partial(compile_race, bench, mode), packages)
        races |= rows(f"run-{language}", partial(from_source, bench), packages)
    tools: dict[str, Callable[[str, Package], Race]] = {
        "as": partial(assemble, bench), "ld": partial(link_program, bench),
        "ld-shared": partial(link_part, bench, "-shared"), "ld-r": partial(link_part, bench, "-r"),
        "ar": partial(archive, bench), "ranlib": partial(index, bench), "nm": partial(inspect, bench, "nm -C", "nm -C"),
        "dump": partial(inspect, bench, "dump", "readelf -hSlsrd"),
        "dump-d": partial(inspect, bench, "dump -d", "objdump -dr"), "interpret": partial(interpret, bench)}
    for name, race in tools.items():
        races |= rows(name, race, PACKAGES)
    races |= {f"probes-{package.project.name}": partial(probe, bench, package) for package in (MAWK, LAME)}
    return {
        "packages": Group("Every subcommand on five other packages", races, time_share=0.2),
        "packages-explain": Group("Reports on them, beside the plain build",
                                  rows("explain", partial(explain, bench), PACKAGES), time_share=0.2),
        "packages-code": Group("Running them, built at -O2", {
            package.project.name: partial(bench.run_time, "-O2", package.workload(1)) for package in PACKAGES}),
    }
