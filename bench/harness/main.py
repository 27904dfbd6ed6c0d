"""The command line of bench/run."""

import argparse
import importlib
import shlex
import textwrap
from pathlib import Path

from .groups import Bench, Group
from .race import Table, print_commands, run_race
from .store import ROOT, Failure


def run_group(group: Group, names: list[str], arguments: argparse.Namespace) -> int:
    """Returns how many races failed."""
    table = Table()
    failures = 0
    if not arguments.commands:
        table.print_heading(group.title)
    for name in names:
        try:
            race = group.races[name]()
            if arguments.commands:
                print_commands(race)
            else:
                seconds = arguments.seconds * group.time_share / len(race.parts())
                table.print_row(name, race, [run_race(part, seconds) for part in race.parts()])
        except Failure as failure:
            failures += 1
            print(f"{name:16}FAILED\n{textwrap.indent(str(failure).rstrip(), '    ')}", flush=True)
    table.print_summary()
    return failures


def all_groups(bench: Bench) -> dict[str, Group]:
    """Those of groups.py, and what `groups(bench)` gives in each module named *_groups.py."""
    groups = bench.groups()
    for module in sorted(Path(__file__).parent.glob("*_groups.py")):
        groups |= importlib.import_module(f".{module.stem}", __package__).groups(bench)
    return groups


def main() -> int:
    parser = argparse.ArgumentParser(description="Times Quern beside its peers. A ratio below 1 is in Quern's favour.")
    parser.add_argument("selection", nargs="*", metavar="GROUP[/NAME]", help="what to run; by default everything")
    parser.add_argument("-b", "--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("-s", "--seconds", type=float, default=3, help="repeat each race for this long (at least once)")
    parser.add_argument("-l", "--list", action="store_true", help="list the groups and their races")
    parser.add_argument("--commands", action="store_true", help="build and check, then print the commands to profile")
    parser.add_argument("--options", type=shlex.split, default=[], help="more options for Quern's compiler")
    arguments = parser.parse_intermixed_args()

    groups = all_groups(Bench(arguments.build.resolve(), arguments.options))
    if arguments.list:
        for key, group in groups.items():
            print(f"{key:18}{group.title}: {' '.join(group.races)}")
        return 0
    selected: dict[str, list[str]] = {}
    for choice in arguments.selection or groups:
        key, _, name = choice.partition("/")
        if key not in groups or (name and name not in groups[key].races):
            parser.error(f"there is no '{choice}'; see --list")
        selected.setdefault(key, []).extend([name] if name else groups[key].races)
    return int(sum(run_group(groups[key], names, arguments) for key, names in selected.items()) > 0)
