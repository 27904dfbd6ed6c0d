"""Runs Quern and its peers in turn, and prints how they compare."""

import shlex
import statistics
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from .store import Command, execute, stored


@dataclass
class Race:
    """The first entrant is Quern. It is compared with whichever of the others has the least wall time."""

    folder: Path
    entrants: dict[str, list[Command]]
    text_ratio: float | None = None
    # Races of their own, which this one adds up. The group's summary is over those.
    members: list["Race"] = field(default_factory=list)

    @staticmethod
    def joined(members: list["Race"]) -> "Race":
        return replace(members[0], members=members)

    def by_file(self) -> "Race":
        return Race.joined([Race(self.folder, {name: [command] for name, command in zip(self.entrants, commands)})
                            for commands in zip(*self.entrants.values())])

    def parts(self) -> list["Race"]:
        return self.members or [self]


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


def compare(costs: dict[str, Cost]) -> tuple[str, list[float]]:
    """The fastest peer, and Quern's ratios to it."""
    ours = next(iter(costs.values()))
    peer = min(list(costs)[1:], key=lambda entrant: costs[entrant].wall)
    return peer, [ours.wall / costs[peer].wall, ours.cpu / costs[peer].cpu, ours.memory / costs[peer].memory]


def print_commands(race: Race) -> None:
    for part in race.parts():
        print(f"cd {part.folder}")
        for commands in part.entrants.values():
            print("\n".join(shlex.join(command) for command in commands))


@dataclass
class Table:
    """The rows of one group."""

    ratios: list[list[float]] = field(default_factory=list)

    @staticmethod
    def print_heading(title: str) -> None:
        print(f"\n{title}\n{'':16}{'wall ms':>10}{'CPU ms':>10}{'MB':>7}  {'peer':10}{'wall ms':>10}{'CPU ms':>10}"
              f"{'MB':>7}  |  wall    CPU memory   text", flush=True)

    def print_row(self, name: str, race: Race, parts: list[dict[str, Cost]]) -> None:
        text = [race.text_ratio] if race.text_ratio else []
        self.ratios += [compare(costs)[1] + text for costs in parts]
        total = {entrant: Cost(sum(costs[entrant].wall for costs in parts), sum(costs[entrant].cpu for costs in parts),
                               max(costs[entrant].memory for costs in parts)) for entrant in race.entrants}
        peer, ratios = compare(total)
        print(f"{name:16}{format_cost(next(iter(total.values())))}  {peer:10}{format_cost(total[peer])}"
              f"  |{format_ratios(ratios + text)}", flush=True)

    def print_summary(self) -> None:
        if len(self.ratios) > 1:
            columns = list(zip(*self.ratios))
            means = [statistics.geometric_mean(column) for column in columns]
            print(f"{f'geometric mean of {len(self.ratios)}':84}|{format_ratios(means)}")
            print(f"{'worst':84}|{format_ratios([max(column) for column in columns])}")


def format_cost(cost: Cost) -> str:
    return f"{cost.wall * 1e3:10.2f}{cost.cpu * 1e3:10.2f}{cost.memory / 2**20:7.1f}"


def format_ratios(ratios: list[float]) -> str:
    return "".join(f"{ratio:6.3f} " for ratio in ratios).rstrip()
