"""quern run: how soon a program starts, how soon it ends, and how fast its hot code is."""

from functools import partial
from pathlib import Path

from .groups import Bench, Group, gcc, peer
from .projects import LUA, OWN, SQLITE, WORKLOADS, Project, Workload
from .race import Race
from .store import Command, Failure, execute

# Each takes about five seconds when built by gcc -O2.
LONG_WORKLOADS = [
    Workload("sqlite", SQLITE, "test/speedtest1.c", "--size 140 --verify --memdb", checked="Verification Hash"),
    Workload("lua", LUA, arguments="{own}/repeat.lua 8 {own}/compute.lua {own}/objects.lua"),
]


def inputs_of(workload: Workload) -> Command:
    project = workload.project
    return ["-w", *project.options.split(), *workload.main_sources(), *project.sources(), "-lm"]


def in_memory(bench: Bench, workload: Workload) -> Command:
    return [str(bench.bin / "quern"), "run", *bench.options, *inputs_of(workload), "--", *workload.command(Path())[1:]]


def built(bench: Bench, compiler: Command, workload: Workload) -> list[Command]:
    program = bench.scratch / "program"
    return [[*compiler, *inputs_of(workload), "-o", str(program)], workload.command(program)]


def with_tcc(workload: Workload) -> Command:
    """The words after the file that -run names are the program's."""
    *others, last, library = inputs_of(workload)
    return [peer("tcc"), *others, library, "-run", last, *workload.command(Path())[1:]]


def check_output(bench: Bench, workload: Workload) -> Command:
    """The program must print what it prints when built. Returns the command of that build's program."""
    tree = workload.project.tree()
    build, run = built(bench, [*bench.quern(workload.project.is_cxx), "-O2"], workload)
    execute(build, tree)
    outputs = [[line for line in execute(command, tree).stdout.splitlines() if workload.checked.encode() in line]
               for command in (in_memory(bench, workload), run)]
    if not outputs[0] or outputs[0] != outputs[1]:
        raise Failure(f"{workload.name} prints something else under quern run")
    return run


def hello_c(bench: Bench) -> Race:
    return Race(OWN, {"quern": [[str(bench.bin / "quern"), "run", *bench.options, "hello.c"]],
                      "tcc": [[peer("tcc"), "-run", "hello.c"]]})


def hello_cxx(bench: Bench) -> Race:
    workload = Workload("hello", Project("hello", "", "hello.cpp", is_cxx=True))
    return Race(OWN, {"quern": [in_memory(bench, workload)], "g++": built(bench, ["g++"], workload)})


def source_to_exit(bench: Bench, workload: Workload) -> Race:
    check_output(bench, workload)
    levels = {f"gcc {level}": built(bench, [gcc(workload.project), level], workload) for level in ("-O0", "-O2")}
    return Race(workload.project.tree(), {"quern": [in_memory(bench, workload)], "tcc": [with_tcc(workload)], **levels})


def steady(bench: Bench, workload: Workload) -> Race:
    """Only quern run's time includes compiling, so the ratio is an upper bound."""
    program = check_output(bench, workload)
    return Race(workload.project.tree(), {"quern": [in_memory(bench, workload)], "built": [program]})


def groups(bench: Bench) -> dict[str, Group]:
    return {
        "run": Group("quern run, from source to exit", {
            "hello": partial(hello_c, bench), "iostream": partial(hello_cxx, bench),
            **{workload.name: partial(source_to_exit, bench, workload) for workload in LONG_WORKLOADS}}),
        "run-steady": Group("quern run against the program that Quern built at -O2", {
            workload.name: partial(steady, bench, workload) for workload in LONG_WORKLOADS}),
        "run-short": Group("The same for runs of about a second", {
            workload.name: partial(steady, bench, workload) for workload in WORKLOADS}),
    }
