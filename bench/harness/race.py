"""Runs Quern and its peers in turn, and prints how they compare."""

import shlex
import statistics
import time
from dataclasses import dataclass, field
from pathlib import Path

from .store import Command, execute, stored


@dataclass
class Race:
    """The first entrant is Quern. It is compared with whichever of the others has the least wall time."""

    folder: Path
    entrants: dict[str, list[Command]]
    text_ratio: float | None = None


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    memory: float


def measure(commands: list[Command], folder: Path) -> Cost:
    source = Path(__file__).with_name("measure.c")
    launcher = stored("measure", source.read_text(),
                      lambda path: execute(["gcc", "-O2", "-static", str(source), "-o", str(path)], folder))
    words = [word for command in commands for word in [*command, ";"]]
    return Cost(*map(float, execute([str(launcher), *words], folder).stderr.split()[-3:]))


def run_race(race: Race, seconds: float) -> dict[str, Cost]:
    """The median of as many rounds as fit in the time. Taking turns spreads the machine's moods over everyone."""
    rounds: list[dict[str, Cost]] = []
    deadline = time.monotonic() + seconds
    while not rounds or time.monotonic() < deadline:
        rounds.append({name: measure(commands, race.folder) for name, commands in race.entrants.items()})
    return {name: Cost(statistics.median(costs[name].wall for costs in rounds),
                       statistics.median(costs[name].cpu for costs in rounds),
                       statistics.median(costs[name].memory for costs in rounds)) for name in race.entrants}


def print_commands(race: Race) -> None:
    print(f"cd {race.folder}")
    for commands in race.entrants.values():
        print("\n".join(shlex.join(command) for command in commands))


@dataclass
class Table:
    """The rows of one group."""

    ratios: list[list[float]] = field(default_factory=list)

    @staticmethod
    def print_heading(title: str) -> None:
        print(f"\n{title}\n{'':16}{'wall ms':>10}{'CPU ms':>10}{'MB':>7}  {'peer':10}{'wall ms':>10}{'CPU ms':>10}"
              f"{'MB':>7}  |  wall    CPU memory   text", flush=True)

    def print_row(self, name: str, race: Race, costs: dict[str, Cost]) -> None:
        ours = next(iter(costs.values()))
        peer = min(list(costs)[1:], key=lambda entrant: costs[entrant].wall)
        theirs = costs[peer]
        ratios = [ours.wall / theirs.wall, ours.cpu / theirs.cpu, ours.memory / theirs.memory]
        self.ratios.append(ratios + ([race.text_ratio] if race.text_ratio else []))
        print(f"{name:16}{format_cost(ours)}  {peer:10}{format_cost(theirs)}  |{format_ratios(self.ratios[-1])}",
              flush=True)

    def print_summary(self) -> None:
        if len(self.ratios) > 1:
            columns = list(zip(*self.ratios))
            print(f"{'geometric mean':84}|{format_ratios([statistics.geometric_mean(column) for column in columns])}")
            print(f"{'worst':84}|{format_ratios([max(column) for column in columns])}")


def format_cost(cost: Cost) -> str:
    return f"{cost.wall * 1e3:10.2f}{cost.cpu * 1e3:10.2f}{cost.memory / 2**20:7.1f}"


def format_ratios(ratios: list[float]) -> str:
    return "".join(f"{ratio:6.3f} " for ratio in ratios).rstrip()
