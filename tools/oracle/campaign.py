"""The options, the comparison and the report that every campaign uses."""

import argparse
import os
import random
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from .cache import digest, remembered
from .process import TIMED_OUT, Outcome, run
from .target import Target

CXX_SUFFIXES = (".cpp", ".cc", ".cxx", ".C", ".ii")
SOURCE_SUFFIXES = (".c", ".i") + CXX_SUFFIXES
COMPILE_TIMEOUT = 120
# Among Quern's options, this word selects `quern run`.
JIT = "run"
Item = TypeVar("Item")


@dataclass(frozen=True)
class Verdict:
    """`kind` is "pass", "skip", or the sort of failure."""

    kind: str
    detail: str = ""


PASS = Verdict("pass")
SKIP = Verdict("skip")


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-b", "--build", type=Path, default=Path(__file__).parents[2] / "build", help="build folder")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--options", type=shlex.split, default=[], help="for both compilers, as in --options=-std=c99")
    parser.add_argument("--quern-options", type=shlex.split, action="append", default=[],
                        help="for Quern only; each use is one more build: --quern-options=-O2 --quern-options=run")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for one run of a program")
    parser.add_argument("--target", type=Target, default=Target(), help="as in aarch64-linux-gnu, run under qemu-user")
    parser.add_argument("--seed", type=int, default=1)
    return parser


def find_sources(paths: list[Path]) -> list[Path]:
    """Folders give the sources directly inside them; a pattern in the shell reaches deeper."""
    sources = []
    for path in paths:
        inside = sorted(path.iterdir()) if path.is_dir() else [path]
        sources += [file for file in inside if file.suffix in SOURCE_SUFFIXES]
    return sources


def sample(items: list[Item], count: int | None, seed: int) -> list[Item]:
    if count is None or count >= len(items):
        return items
    return [items[index] for index in sorted(random.Random(seed).sample(range(len(items)), count))]


def gcc_for(source: Path) -> str:
    return "g++" if source.suffix in CXX_SUFFIXES else "gcc"


def quern_for(source: Path, build: Path) -> str:
    return str(build.resolve() / "bin" / ("quern-c++" if source.suffix in CXX_SUFFIXES else "quern-cc"))


def build_and_run(compiler: list[str], source: Path, timeout: float,
                  target: Target = Target()) -> tuple[Outcome, Outcome | None]:
    with tempfile.TemporaryDirectory(prefix="quern-oracle-") as name:
        scratch = Path(name)
        command = [compiler[0], "-w", str(source.resolve()), *compiler[1:], "-lm", "-o", "program"]
        built = run(command, scratch, COMPILE_TIMEOUT)
        return built, run([*target.emulator, "./program"], scratch, timeout) if built.status == 0 else None


def judge_each_build(builds: list[list[str]], judge: Callable[[list[str]], Verdict]) -> Verdict:
    """Judges Quern with each set of options in turn, up to the first that fails."""
    for options in builds or [[]]:
        verdict = judge(options)
        if verdict != PASS:
            return Verdict(verdict.kind, f"with {shlex.join(options)}: {verdict.detail}") if options else verdict
    return PASS


def compare_program(source: Path, arguments: argparse.Namespace) -> Verdict:
    """A program counts if gcc's build of it exits with status 0. Ours must too, and print the same."""
    gcc = [arguments.target.gnu_tool(gcc_for(source)), *arguments.options]

    def ask_gcc() -> str:
        _, ran = build_and_run(gcc, source, arguments.timeout, arguments.target)
        return digest(ran.stdout) if ran and ran.status == 0 else ""

    expected = remembered(digest("run", source.read_bytes(), *gcc, str(arguments.timeout)), ask_gcc)
    if not expected:
        return SKIP
    return judge_each_build(arguments.quern_options, lambda options: check_output(source, expected, options, arguments))


def check_output(source: Path, expected: str, quern_options: list[str], arguments: argparse.Namespace) -> Verdict:
    """Quern's build of the program must exit with status 0, and what it prints must have the digest `expected`."""
    timeout = 3 * arguments.timeout
    options = [*arguments.target.quern_options, *arguments.options, *quern_options]
    ran: Outcome | None
    if JIT in options:
        options.remove(JIT)
        quern = str(arguments.build.resolve() / "bin" / "quern")
        ran = run([quern, "run", "-w", *options, "-lm", source.name], source.parent, timeout)
    else:
        built, ran = build_and_run([quern_for(source, arguments.build), *options], source, timeout, arguments.target)
        if not ran:
            return Verdict("crash" if built.crashed else "refused", built.first_error())
    if ran.status != 0:
        return Verdict("timeout" if ran.status == TIMED_OUT else "wrong", ran.first_error())
    return PASS if digest(ran.stdout) == expected else Verdict("wrong", "the output differs")


def compare_acceptance(source: Path, options: list[str], arguments: argparse.Namespace) -> Verdict:
    """Both compilers must accept the source, or both refuse it."""
    options = ["-fsyntax-only", "-w", *options, *arguments.options]
    complaint = gcc_complaint(source, options, arguments.target)
    options += arguments.target.quern_options

    def judge(quern_options: list[str]) -> Verdict:
        ours = run([quern_for(source, arguments.build), *options, *quern_options, source.name], source.parent,
                   COMPILE_TIMEOUT)
        if ours.crashed:
            return Verdict("crash", ours.first_error())
        if complaint and ours.status == 0:
            return Verdict("accepted", f"gcc says {complaint}")
        return Verdict("refused", ours.first_error()) if not complaint and ours.status != 0 else PASS

    return judge_each_build(arguments.quern_options, judge)


def gcc_complaint(source: Path, options: list[str], target: Target = Target()) -> str:
    """gcc's first error, or nothing if it accepts the source."""
    gcc = target.gnu_tool(gcc_for(source))

    def ask_gcc() -> str:
        outcome = run([gcc, *options, source.name], source.parent, COMPILE_TIMEOUT)
        return outcome.first_error() if outcome.status != 0 else ""

    return remembered(digest("accept", source.read_bytes(), gcc, *options), ask_gcc)


def conduct(items: Sequence[Item], judge: Callable[[Item], Verdict], jobs: int) -> None:
    """Judges every item, and reports."""
    with ThreadPoolExecutor(jobs) as pool:
        report(zip(items, pool.map(judge, items)))


def report(verdicts: Iterable[tuple[object, Verdict]]) -> None:
    """Prints the failures as they come and then the totals, and exits."""
    counts: Counter[str] = Counter()
    for item, verdict in verdicts:
        counts[verdict.kind] += 1
        if verdict not in (PASS, SKIP):
            print(f"{verdict.kind.upper()} {item}: {verdict.detail}", flush=True)
    passed, skipped = counts.pop("pass", 0), counts.pop("skip", 0)
    failed = counts.total()
    kinds = "".join(f", {count} {kind}" for kind, count in sorted(counts.items()))
    print(f"{100 * passed / max(1, passed + failed):.2f}% agree with gcc{kinds}; {skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    sys.exit(0 if passed and not failed else 1)
