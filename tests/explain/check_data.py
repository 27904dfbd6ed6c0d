#!/usr/bin/env python3
"""check_data.py TOOL ARGUMENT...  compares the data of quern explain with a plain `quern TOOL` build of the same."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def check_addresses(report: Any, program: Path) -> None:
    listed = {(name.split("@")[0], int(address, 16))
              for address, name in re.findall(r"^([0-9a-f]{16}) . (.*)", output_of("nm", str(program)), re.MULTILINE)}
    placed = [symbol for symbol in report["link"]["symbols"] if "address" in symbol and symbol["state"] != "provided"]
    assert placed
    for symbol in placed:
        assert (symbol["name"].split("@")[0], int(symbol["address"], 16)) in listed, symbol


def check_code(report: Any, program: Path) -> None:
    """Observing changes no byte of the code, and every function's instructions have lines."""
    image = program.read_bytes()
    for unit in report["units"]:
        placed = {section["index"]: section for section in unit["placement"]}
        for section in unit["object"]["sections"]:
            if section.get("code") and section["index"] in placed:
                code = bytes.fromhex(placed[section["index"]].get("bytes", section["bytes"]))
                assert code in image, (unit["name"], section["name"])
                assert sum(section["code"][0::3]) == section["size"]
        assert any(any(section.get("code", [])[2::3]) for section in unit["object"]["sections"]) or \
            not unit["middle"]["functions"], unit["name"]


def renumbered(lines: list[str]) -> list[str]:
    """Without slots, and with values, blocks and unnamed globals numbered as they come."""
    numbers: dict[str, str] = {}

    def number(found: re.Match[str]) -> str:
        return numbers.setdefault(found[0], f"#{len(numbers)}")

    return [re.sub(r"(?:[%$]|\bb|@\.)\d+", number, line) for line in lines if not re.match(r"  \$\d+ = slot", line)]


def check_history(unit: Any, options: list[str], tool: str) -> None:
    """Replaying the steps ends at the IR that --emit-ir prints."""
    printed = output_of("quern", tool, "--emit-ir", *options, unit["name"])
    printed = re.sub(r" at \d+$| label @\S+$|^  location .*\n", "", printed, flags=re.MULTILINE)
    bodies = dict(re.findall(r"^function @([^(]+)\(.*?\n(.*?)\n}$", printed, re.MULTILINE | re.DOTALL))
    histories = {function["name"]: function for function in unit["middle"]["functions"]}
    for name, body in bodies.items():
        new, lines = iter(histories[name]["lines"].split("\n")), list[str]()
        for step in histories[name]["steps"]:
            lines = [next(new) if start < 0 else lines[start + offset]
                     for start, count in zip(step["edits"][::2], step["edits"][1::2]) for offset in range(count)]
        for ours, theirs in zip(renumbered(lines[1:]), renumbered(body.split("\n")), strict=True):
            assert ours == theirs, (name, ours, theirs)


def main() -> None:
    tool, *arguments = sys.argv[1:]
    report = json.loads(output_of("quern", "explain", "--json", *arguments))
    output_of("quern", tool, *arguments, "-o", "plain")
    check_addresses(report, Path("plain"))
    check_code(report, Path("plain"))
    for unit in report["units"]:
        check_history(unit, [word for word in arguments if word.startswith("-")], tool)


main()
