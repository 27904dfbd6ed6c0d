"""Builds a generated program with gcc and with Quern, compares the two case by case, and reduces what differs."""

import argparse
import base64
import json
import re
import shlex
import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from oracle.cache import digest, remembered
from oracle.campaign import COMPILE_TIMEOUT, JIT, gcc_for, quern_for
from oracle.process import Outcome, run

from .program import Form, Generator

BUILDS = (["-O0"], ["-O2"], [JIT, "--jit-threshold=1", "--jit-wait"])
# An error in the prelude is the fault of the case that a note leads to.
BLAMED_LINE = re.compile(r"^[\w-]+\.c(?:pp)?:(\d+):.* (?:error:|required from here|in expansion of macro)", re.M)
MAX_REDUCED = 3  # for each program
Results = dict[int, list[str]]


@dataclass(frozen=True)
class Answer:
    """What a peer makes of the cases that it accepts and runs to their end."""

    results: Results
    halves: list[bytes]


@dataclass(frozen=True)
class Trial:
    """One way of building with Quern."""

    options: list[str]
    half: int | None  # the one that is Quern's

    def __str__(self) -> str:
        return shlex.join(self.options) + ("" if self.half is None else f" -DHALF={self.half}")


class Comparison:
    def __init__(self, generator: Generator, name: str, arguments: argparse.Namespace, scratch: Path) -> None:
        self.generator, self.arguments, self.scratch = generator, arguments, scratch
        self.program = generator.program(arguments.cases)
        self.source = scratch / f"{name}{'.cpp' if generator.is_cxx else '.c'}"
        self.options = ["-w", "-Wno-psabi", *self.program.options, *arguments.options]
        self.gcc = [arguments.target.gnu_tool(gcc_for(self.source)), "-pipe"]

    def compile(self, *command: str) -> Outcome:
        return run(list(command), self.scratch, COMPILE_TIMEOUT)

    def build_and_run(self, compiler: list[str], inputs: list[str]) -> Outcome:
        if self.program.form == Form.TEXT:
            return self.compile(*compiler, *self.options, "-E", "-P", *inputs)
        built = self.compile(*compiler, *self.options, *inputs, "-lm", "-o", "program")
        command = [*self.arguments.target.emulator, "./program"]
        return built if built.status else run(command, self.scratch, self.arguments.timeout)

    def run_peer(self, peer: list[str], numbers: list[int]) -> tuple[Outcome, list[Path]]:
        self.source.write_text(self.program.text(numbers))
        halves = [self.scratch / f"{half}.o" for half in (0, 1)] if self.program.form == Form.HALVES else []
        for half, path in enumerate(halves):
            built = self.compile(*peer, *self.options, f"-DHALF={half}", "-c", self.source.name, "-o", path.name)
            if built.status:
                return built, []
        return self.build_and_run(peer, [path.name for path in halves or [self.source]]), halves

    def flawed_cases(self, output: str) -> set[int]:
        flaw = self.generator.flaw
        return {number for number, lines in self.program.results(output).items()
                if flaw and any(line.endswith(flaw) for line in lines)}

    def ask(self, peer: list[str], numbers: list[int]) -> Answer:
        """Leaves out the cases that the peer refuses or dies in, and those in which its two halves disagree."""
        def compute() -> str:
            left = numbers
            while True:
                outcome, halves = self.run_peer(peer, left)
                output = outcome.stdout.decode(errors="replace")
                blamed = self.flawed_cases(output) if halves else set()
                if outcome.status == 0 and not blamed:
                    return json.dumps([output, [base64.b64encode(path.read_bytes()).decode() for path in halves]])
                owners = self.program.case_of_each_line(left)
                lines = BLAMED_LINE.findall(outcome.stderr)
                blamed |= {owner for line in lines if (owner := owners[int(line) - 1]) is not None}
                blamed = blamed or set(list(self.program.results(output))[-1:])
                if not blamed:
                    raise SystemExit(f"{peer[0]} fails on {self.keep(left, 'refused')}: {outcome.first_error()}")
                left = [number for number in left if number not in blamed]

        key = digest("cases", self.program.text(numbers), *peer, *self.options)
        output, halves = json.loads(remembered(key, compute))
        return Answer(self.program.results(output), list(map(base64.b64decode, halves)))

    def run_quern(self, trial: Trial, answer: Answer, numbers: list[int]) -> Outcome:
        self.source.write_text(self.program.text(numbers))
        inputs = [self.source.name]
        if trial.half is not None:
            (self.scratch / "peer.o").write_bytes(answer.halves[1 - trial.half])
            inputs += [f"-DHALF={trial.half}", "peer.o"]
        options = [*self.arguments.target.quern_options, *trial.options]
        if JIT not in options:
            return self.build_and_run([quern_for(self.source, self.arguments.build), *options], inputs)
        options.remove(JIT)
        return self.compile(str(self.arguments.build.resolve() / "bin/quern"), JIT, *options, *self.options, *inputs,
                            "-lm")

    def objection(self, ours: list[str], peers: list[list[str]]) -> str:
        """Each of our lines must be sound, and equal to one of the peers' sound lines if there are any."""
        flaw = self.generator.flaw
        for index, (mine, *theirs) in enumerate(zip_longest(ours, *peers, fillvalue="")):
            if flaw and mine.endswith(flaw):
                return f"line {index + 1} is {flaw}"
            sound = [line for line in theirs if not (flaw and line.endswith(flaw))]
            if sound and mine not in sound:
                return f"line {index + 1}, {describe_difference(mine.split(), sound[0].split())}"
        return ""

    def differences(self, trial: Trial, answer: Answer, numbers: list[int]) -> dict[int | None, str]:
        """What is wrong with each case; under None, a failure that names no case."""
        outcome = self.run_quern(trial, answer, numbers)
        ours = self.program.results(outcome.stdout.decode(errors="replace"))
        found = {number: self.objection(lines, [answer.results.get(number, [])]) for number, lines in ours.items()}
        doubted = [number for number, objection in found.items() if objection]
        if doubted and self.generator.asks_clang:
            clang = "clang++" if self.generator.is_cxx else "clang"
            second = self.ask([clang, f"--target={self.arguments.target.triple}"], doubted).results
            found |= {number: self.objection(ours[number], [answer.results[number], second[number]])
                      for number in second}
        wrong: dict[int | None, str] = {number: objection for number, objection in found.items() if objection}
        if outcome.status:
            has_run = ours and self.program.form != Form.TEXT
            wrong[list(ours)[-1] if has_run else None] = outcome.first_error()
        elif ours.keys() != set(numbers):
            wrong[None] = "cases are missing from the output"
        return wrong

    def fails(self, trial: Trial, answer: Answer, numbers: list[int]) -> bool:
        if self.program.form == Form.HALVES:
            answer = self.ask(self.gcc, numbers)
        return bool(self.differences(trial, answer, numbers))

    def reduce(self, trial: Trial, answer: Answer, suspect: int | None) -> list[int]:
        """The suspect alone if that fails; or else the cases, halved for as long as a half fails."""
        if suspect is not None and self.fails(trial, answer, [suspect]):
            return [suspect]
        numbers = list(answer.results)
        while len(numbers) > 1:
            middle = len(numbers) // 2
            half = next((half for half in (numbers[:middle], numbers[middle:]) if self.fails(trial, answer, half)),
                        None)
            if not half:
                break
            numbers = half
        return numbers

    def keep(self, numbers: list[int], label: str) -> Path:
        path: Path = self.arguments.keep / f"{self.source.stem}-{label}{self.source.suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.program.text(numbers))
        return path

    def trials(self) -> list[Trial]:
        builds = self.arguments.quern_options or [build for build in BUILDS if JIT not in build
                                                  or self.arguments.target.is_host]
        if self.program.form == Form.TEXT:
            return [Trial([], None)]
        halves: list[int | None] = [0, 1] if self.program.form == Form.HALVES else [None]
        return [Trial(options, half) for options in builds for half in halves]

    def judge(self) -> tuple[int, list[str]]:
        """How many cases were compared, and the complaints about the first build that differs."""
        answer = self.ask(self.gcc, list(range(len(self.program.cases))))
        if 2 * len(answer.results) < len(self.program.cases):
            return 0, [f"{self.source.name}: gcc refuses most of the cases"]
        for trial in self.trials():
            found = self.differences(trial, answer, list(answer.results))
            complaints = []
            for suspect, difference in list(found.items())[:MAX_REDUCED]:
                numbers = self.reduce(trial, answer, suspect)
                path = self.keep(numbers, str(numbers[0]) if len(numbers) == 1 else "several")
                complaints.append(f"{path} with {trial}, one of {len(found)}: {difference}")
            if complaints:
                return len(answer.results), complaints
        return len(answer.results), []


def describe_difference(ours: list[str], theirs: list[str]) -> str:
    same = next((index for index, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b), 0)
    return f"word {same + 1} is '{' '.join(ours[same:same + 4])}' and not '{' '.join(theirs[same:same + 4])}'"


def compare(generator: Generator, name: str, arguments: argparse.Namespace) -> tuple[int, list[str]]:
    with tempfile.TemporaryDirectory(prefix="quern-campaign-") as scratch:
        return Comparison(generator, name, arguments, Path(scratch)).judge()
