"""Finds the test cases, runs them in parallel and counts the results."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from oracle.target import Target

from .case import Case
from .checks import DEFAULT_ENGINES, ENGINES, Failure, Settings, Trial

TESTS = Path(__file__).resolve().parents[1]
CASE_SUFFIXES = {".c", ".cpp", ".s", ".S", ".ir", ".sh"}
SANITIZER_OPTIONS = ("halt_on_error=1:exitcode=99:print_stacktrace=1:detect_leaks=0:allocator_may_return_null=1:"
                     "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:report_signal_unsafe=0")


def find_cases(filters: list[str]) -> list[Path]:
    cases = []
    for path in sorted(TESTS.glob("**/cases/**/*")):
        name = path.relative_to(TESTS.parent)
        if path.suffix in CASE_SUFFIXES and "inputs" not in name.parts:
            if not filters or any(part in str(name) for part in filters):
                cases.append(path)
    return cases


def is_for(path: Path, target: Target) -> bool:
    """Another machine's target takes the programs that are run, unless they are written for a different one."""
    if path.suffix == ".sh":
        return False
    case = Case.read(path)
    if case.words("TARGET"):
        return case.words("TARGET") == [target.triple]
    return case.is_program and path.suffix not in (".s", ".S")


def run_case(path: Path, settings: Settings) -> str | None:
    """Returns why the case failed, or None."""
    with tempfile.TemporaryDirectory(prefix="quern-test-") as scratch:
        try:
            Trial(path, Path(scratch), settings).run()
        except Failure as failure:
            return str(failure)
    return None


def run_unit_tests(build: Path) -> tuple[int, int]:
    """Returns how many passed and how many failed."""
    program = build / "tests" / "quern_unit_tests"
    if not program.exists():
        print("The unit tests are not built: that takes the target quern_unit_tests.")
        return 0, 0
    result = subprocess.run([program, "--gtest_brief=1"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            errors="replace", check=False)
    passed = re.search(r"\[  PASSED  \] (\d+)", result.stdout)
    failed = len(set(re.findall(r"\[  FAILED  \] (\S+\.\S+)", result.stdout)))
    if result.returncode != 0:
        print(result.stdout)
    return int(passed[1]) if passed else 0, max(failed, int(result.returncode != 0))


def prepare_sanitizers(build: Path) -> str:
    """Returns those that Quern was built with, and tells the scripts."""
    cache = build / "CMakeCache.txt"
    found = re.search(r"^CMAKE_CXX_FLAGS:.*-fsanitize=(\S+)", cache.read_text() if cache.exists() else "", re.MULTILINE)
    if not found:
        return ""
    # A report must not pass for one of Quern's own errors. Quern leaves its memory to the kernel.
    for sanitizer in "ASAN", "UBSAN", "TSAN":
        os.environ.setdefault(f"{sanitizer}_OPTIONS", SANITIZER_OPTIONS)
    os.environ["QUERN_SANITIZERS"] = found[1]
    return found[1]


def needs_interpreter(path: Path) -> bool:
    return path.is_relative_to(TESTS / "interpreter") or b"--interpret" in path.read_bytes()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Runs Quern's tests.")
    parser.add_argument("filters", nargs="*", metavar="FILTER",
                        help="run the cases whose path contains this text; 'unit' selects the unit tests")
    parser.add_argument("-b", "--build", type=Path, default=TESTS.parent / "build", help="the build folder")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-q", "--quiet", action="store_true", help="give only the first line of each failure")
    parser.add_argument("-u", "--update", action="store_true", help="rewrite golden text with what is printed now")
    parser.add_argument("--level", action="append", default=[], help="build programs at -OLEVEL, not -O0 and -O2")
    parser.add_argument("--engine", action="append", choices=ENGINES,
                        help="run only the programs, and only in this way; may be repeated")
    parser.add_argument("--options", default="", help="more options for every compilation, as in --options=-g")
    parser.add_argument("--target", type=Target, default=Target(),
                        help="run the programs for this target under qemu-user, as in --target=aarch64-linux-gnu")
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run only every Nth case")
    parser.add_argument("--timeout", type=float, help="seconds for one command: 60, or 600 under a sanitizer")
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    sanitizers = prepare_sanitizers(arguments.build)
    # The interpreter's memory has fixed addresses, which ThreadSanitizer keeps for itself.
    can_interpret = "thread" not in sanitizers
    engines = [engine for engine in arguments.engine or DEFAULT_ENGINES if can_interpret or engine != "interpreter"]
    timeout = arguments.timeout or (600 if sanitizers else 60)
    settings = Settings(arguments.build.resolve(), arguments.update, timeout,
                        [f"-O{level}" for level in arguments.level], shlex.split(arguments.options),
                        engines, arguments.target)
    if not (settings.build / "bin" / "quern").exists():
        sys.exit(f"{settings.build} holds no bin/quern: build it, or name another folder with --build")
    cases = find_cases([text for text in arguments.filters if text != "unit"]) if arguments.filters != ["unit"] else []
    if sanitizers:
        cases = [path for path in cases if can_interpret or not needs_interpreter(path)]
        cases = [path for path in cases if path.suffix == ".sh" or "sanitized" not in Case.read(path).skipped]
    if arguments.engine:
        cases = [path for path in cases if path.suffix != ".sh" and Case.read(path).is_program]
    cases = [path for path in cases if settings.target.is_host or is_for(path, settings.target)][::arguments.sample]
    runs_all = settings.target.is_host and not (arguments.filters or arguments.engine)
    runs_unit_tests = "unit" in arguments.filters or runs_all
    passed, failed = run_unit_tests(settings.build) if runs_unit_tests else (0, 0)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for path, reason in zip(cases, pool.map(lambda path: run_case(path, settings), cases)):
            if reason is None:
                passed += 1
                continue
            failed += 1
            reason = reason.encode(errors="replace").decode().rstrip()
            detail = ": " + reason.split("\n")[0] if arguments.quiet else "\n" + textwrap.indent(reason, "    ")
            print(f"FAIL {path.relative_to(TESTS.parent)}{detail}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
