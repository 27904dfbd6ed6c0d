"""Runs one test case and compares what happens with what it expects."""

import difflib
import os
import re
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from oracle.target import Target

from .case import Case, significant_lines

DIAGNOSTIC = re.compile(r"^(?P<file>[^:\s][^:\n]*):(?:(?P<line>\d+):)?(?:\d+:)? (?:fatal )?"
                        r"(?P<severity>error|warning|note): (?P<text>.*)$", re.MULTILINE)
MODE_OPTIONS = {"compile": ["-c", "-o", os.devnull], "syntax": ["-fsyntax-only"], "preprocess": ["-E", "-P"],
                "assembly": ["-S", "-o", "-"], "ir": ["--emit-ir", "-o", "-"]}
RUN_LEVELS = ["-O0", "-O2"]
SCRIPT_LOG_LINES = 12
# The ways in which `quern run` executes a program: their options, and the levels that they try.
RUN_ENGINES: dict[str, tuple[list[str], list[str]]] = {
    "jit": ([], ["-O2"]),
    "hot-jit": (["--jit-threshold=1", "--jit-wait"], ["-O2"]),
    "interpreter": (["--interpret"], RUN_LEVELS),
}
ENGINES = ["built", *RUN_ENGINES]
DEFAULT_ENGINES = ENGINES


class Failure(Exception):
    """The case did not do what it says."""


@dataclass(frozen=True)
class Settings:
    build: Path
    update: bool
    timeout: float
    levels: list[str]
    options: list[str]
    engines: list[str]
    target: Target = Target()


@dataclass
class Result:
    command: list[str]
    status: int
    stdout: str
    stderr: str

    def fail(self, reason: str) -> Failure:
        return Failure(f"{reason}\n$ {shlex.join(self.command)}\n{self.stderr[:3000]}")


class Trial:
    """One case and its scratch folder."""

    def __init__(self, path: Path, scratch: Path, settings: Settings) -> None:
        self.path = path
        self.scratch = scratch
        self.settings = settings
        self.target = settings.target
        self.environment = os.environ | {
            "PATH": f"{settings.build / 'bin'}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8",
            "MAKEFLAGS": "", "MAKELEVEL": "0",
            "CASES": str(path.parent), "BUILD": str(settings.build), "ROOT": str(Path(__file__).parents[2]),
            "SCRATCH": str(scratch)}

    def run(self) -> None:
        if self.path.suffix == ".sh":
            self.run_script()
            return
        case = Case.read(self.path)
        if case.words("TARGET"):
            self.target = Target(case.words("TARGET")[0])
        if case.lines("COMMAND"):
            script = f"set -eo pipefail; CASE={shlex.quote(self.path.name)}; " + "\n".join(case.lines("COMMAND"))
            self.check(case, self.execute(["bash", "-c", script], self.path.parent))
        elif case.mode == "run":
            self.run_program(case)
        elif case.mode in MODE_OPTIONS:
            for levels in [[level] for level in case.words("LEVELS")] or [[]]:
                self.check(case, self.quern(case, levels + MODE_OPTIONS[case.mode], []))
        else:
            raise Failure(f"unknown MODE '{case.mode}'")

    def execute(self, command: list[str], folder: Path) -> Result:
        with subprocess.Popen(command, cwd=folder, env=self.environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as process:
            try:
                streams = process.communicate(timeout=self.settings.timeout)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise Failure(f"no end after {self.settings.timeout:g} s\n$ {shlex.join(command)}") from None
        stdout, stderr = (stream.decode(errors="surrogateescape") for stream in streams)
        return Result(command, process.returncode, stdout, stderr)

    def run_script(self) -> None:
        result = self.execute(["bash", "-eux", "-o", "pipefail", str(self.path)], self.scratch)
        if result.status != 0:
            log = result.stdout.splitlines()[-SCRIPT_LOG_LINES:] + result.stderr.splitlines()[-SCRIPT_LOG_LINES:]
            raise Failure("\n".join([f"exit status {result.status}"] + log))

    def quern(self, case: Case, options: list[str], inputs: list[str]) -> Result:
        tool = self.settings.build / "bin" / ("quern-c++" if self.path.suffix == ".cpp" else "quern-cc")
        command = [str(tool), *self.target.quern_options, *self.settings.options, *options, self.path.name, *inputs,
                   *case.words("OPTIONS")]
        return self.execute(command, self.path.parent)

    def compile_with_gcc(self, source: str) -> str:
        output = str(self.scratch / (Path(source).name + ".o"))
        gcc = self.target.gnu_tool("gcc")
        result = self.execute([gcc, "-w", "-O1", "-fPIC", "-c", source, "-o", output], self.path.parent)
        if result.status != 0:
            raise result.fail("gcc refused the other half of the program")
        return output

    def run_program(self, case: Case) -> None:
        objects = [self.compile_with_gcc(source) for source in case.words("WITH-GCC")]
        levels = case.words("LEVELS") or self.settings.levels
        for engine in self.settings.engines:
            if case.skips(engine) or (engine != "built" and not self.target.is_host):
                continue
            if engine == "built":
                for level in levels or RUN_LEVELS:
                    self.build_and_run(case, level, objects)
                continue
            options, own_levels = RUN_ENGINES[engine]
            for level in levels or own_levels:
                self.run_in_memory(case, [*options, level], objects)

    def run_in_memory(self, case: Case, options: list[str], objects: list[str]) -> None:
        """The program runs in the scratch folder, as a built one does, and so does its compiler."""
        folder = self.path.parent
        if not (self.scratch / "inputs").is_symlink():
            (self.scratch / "inputs").symlink_to(folder / "inputs")
        sources = [str(folder / source) for source in [self.path.name, *case.words("WITH")]]
        command = [str(self.settings.build / "bin" / "quern"), "run", "-w", f"-fmacro-prefix-map={folder}/=",
                   *self.settings.options, *options, *sources, *objects, *case.words("OPTIONS")]
        self.check_streams(case, self.execute([*command, "--", *case.words("ARGUMENTS")], self.scratch))

    def build_and_run(self, case: Case, level: str, objects: list[str]) -> None:
        program = self.scratch / "program"
        built = self.quern(case, [level, "-o", str(program)], case.words("WITH") + objects)
        if built.status != 0:
            raise built.fail(f"{level}: the build ended with status {built.status}")
        if case.markers:
            self.check_diagnostics(case, built)
        result = self.execute([*self.target.emulator, str(program), *case.words("ARGUMENTS")], self.scratch)
        result.command = built.command
        self.check_streams(case, result)

    def check(self, case: Case, result: Result) -> None:
        if result.status >= 0 and case.golden("STDERR") is None:
            self.check_diagnostics(case, result)
        self.check_streams(case, result)

    def check_diagnostics(self, case: Case, result: Result) -> None:
        """Every marker needs a diagnostic of its own, and every error and warning a marker."""
        unclaimed = list(DIAGNOSTIC.finditer(result.stderr))
        problems = []
        for marker in sorted(case.markers, key=lambda marker: (marker.line is None, -len(marker.text))):
            for found in unclaimed:
                in_place = marker.line is None or (found["file"], found["line"]) == (self.path.name, str(marker.line))
                if in_place and found["severity"] == marker.severity and marker.text in found["text"]:
                    unclaimed.remove(found)
                    break
            else:
                problems.append(f"missing on line {marker.line or 'any'}: {marker.severity}: {marker.text}")
        problems += [f"unexpected: {found[0]}" for found in unclaimed if found["severity"] != "note"]
        if problems:
            raise Failure("\n".join(problems + [f"$ {shlex.join(result.command)}"]))

    def check_streams(self, case: Case, result: Result) -> None:
        if result.status != case.status:
            last_output = "".join(result.stdout.splitlines(keepends=True)[-5:])
            raise result.fail(f"exit status {result.status}, expected {case.status}\n{last_output}".rstrip())
        for keyword, stream in ("OUTPUT", result.stdout), ("STDERR", result.stderr):
            expected, actual = case.golden(keyword), significant_lines(stream)
            if expected is None or expected == actual:
                continue
            if not self.settings.update:
                difference = difflib.unified_diff(expected, actual, "expected", "actual", lineterm="", n=2)
                raise result.fail("\n".join([f"{keyword} differs", *list(difference)[:60]]))
            case.update_golden(keyword, actual)
            case.directives = Case.read(self.path).directives
        self.check_fragments(case, result)

    @staticmethod
    def check_fragments(case: Case, result: Result) -> None:
        text = re.sub(r"[ \t]+", " ", result.stdout)
        position = 0
        for fragment in case.lines("CONTAINS"):
            match = fragment_pattern(fragment).search(text, position)
            if not match:
                raise result.fail(f"no '{fragment}' in\n{text[position:position + 2000]}")
            position = match.end()
        for fragment in case.lines("LACKS"):
            if fragment_pattern(fragment).search(text):
                raise result.fail(f"found '{fragment}' in\n{text[:2000]}")


def fragment_pattern(fragment: str) -> re.Pattern[str]:
    """Plain text, but for regular expressions between {{ and }}."""
    pieces = re.split(r"\{\{(.*?)\}\}", " ".join(fragment.split()))
    return re.compile("".join(f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces)),
                      re.MULTILINE)
