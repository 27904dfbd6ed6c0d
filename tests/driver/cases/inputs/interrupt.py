"""Stops each tool at each call that changes a file, and looks at what is left. The argument is interrupt.c, built."""
import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

# A command, its outputs, and those of them that must never be missing. Such a one is never older than the first output.
CASES: list[tuple[str, list[str], list[str]]] = [
    ("cc -MD -c a.c", ["a.o", "a.d"], ["a.d"]),
    ("cc -MD -E a.c -o a.i", ["a.i", "a.d"], ["a.d"]),
    ("cc -MD -save-temps -c a.c", ["a.o", "a.d", "a.i", "a.s"], ["a.d"]),
    ("cc -MD a.c b.c -o p -Wl,-Map=p.map", ["p", "p.d", "p.map"], ["p.d"]),
    ("cc --emit-bytecode a.c", ["a.qbc"], []),
    ("cc -S a.c", ["a.s"], []),
    ("cc -fsyntax-only -fdiagnostics-format=sarif-file a.c", ["a.c.sarif"], []),
    ("as c.s -o c.o", ["c.o"], []),
    ("ld -r b.o -o r.o --dependency-file=r.d", ["r.o", "r.d"], ["r.d"]),
    ("ar r lib.a b.o", ["lib.a"], ["lib.a"]),
    ("ranlib lib.a", ["lib.a"], ["lib.a"]),
]
OLD = b"!<arch>\n"
FAULTS = [(signal.SIGKILL, False), (0, False), (signal.SIGINT, False), (signal.SIGTERM, True), (0, True)]


def run(command: str, outputs: list[str], call: int, number: int, named: bool) -> tuple[int, bool]:
    """Returns the exit status, and whether the tool came as far as that call."""
    for name in outputs:
        Path(name).unlink(missing_ok=True)
        Path(name).write_bytes(OLD)
    settings = {"LD_PRELOAD": sys.argv[1], "FAULT_AT": str(call), "FAULT_SIGNAL": str(int(number))}
    settings["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    if named:
        settings["NO_UNNAMED"] = "1"
    done = subprocess.run(["quern", *command.split()], env=os.environ | settings, capture_output=True)
    return done.returncode, b"reached" in done.stderr


def contents(outputs: list[str]) -> dict[str, bytes | None]:
    return {name: Path(name).read_bytes() if Path(name).exists() else None for name in outputs}


def check(command: str, outputs: list[str], gapless: list[str]) -> None:
    assert run(command, outputs, 0, 0, False) == (0, False), command
    new = contents(outputs)
    known = set(os.listdir())
    for number, named in FAULTS:
        for call in itertools.count(1):
            status, reached = run(command, outputs, call, number, named)
            if not reached:
                assert call > 1 and status == 0, command
                break
            left = contents(outputs)
            place = (command, call, number, named)
            assert status == -number if number else status == 1 or left == new, place
            assert all(left[name] in (None, OLD, new[name]) for name in outputs), place
            assert all(left[name] for name in gapless), place
            assert left[outputs[0]] != new[outputs[0]] or all(left[name] == new[name] for name in gapless), place
            for litter in set(os.listdir()) - known:
                assert number == signal.SIGKILL, place
                os.unlink(litter)


Path("a.c").write_text("int main(void) { return 0; }\n")
Path("b.c").write_text("int b;\n")
Path("c.s").write_text(".long 1\n")
subprocess.run(["quern", "cc", "-c", "b.c"], check=True)
for case in CASES:
    check(*case)
