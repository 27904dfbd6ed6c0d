"""Checks what gdb shows of an optimized program against the same program at -O0.

Both stop at each call of probe(). The frames and their lines must be the same, and so must every number that the
optimized program does not show as optimized out. Run it as `gdb -batch -x compare_states.py -ex 'compare O0 O2'`.
"""

from typing import Any, Iterator

import gdb

MOST_STOPS = 40
MOST_ELEMENTS = 8

Frame = tuple[str, int, dict[str, str]]


def numbers(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """The parts of a value that are numbers. Addresses differ between the builds, and a union has stale members."""
    kind = value.type.strip_typedefs()
    try:
        if kind.code == gdb.TYPE_CODE_ARRAY:
            for index in range(min(kind.range()[1] + 1, MOST_ELEMENTS)):
                yield from numbers(f"{name}[{index}]", value[index])
        elif kind.code == gdb.TYPE_CODE_STRUCT:
            for field in kind.fields():
                if hasattr(field, "bitpos") and not field.is_base_class:
                    yield from numbers(f"{name}.{field.name}", value[field])
        elif kind.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_FLT):
            if not value.is_optimized_out:
                yield name, str(value)
    except gdb.error:
        pass


def describe(frame: Any) -> Frame:
    values: dict[str, str] = {}
    frame.select()  # the length of an array is read there
    line = frame.find_sal().line
    block = frame.block()
    while True:
        for symbol in block:
            # One that is declared further down, or is being initialized, has no value yet.
            if symbol.is_argument or (symbol.is_variable and symbol.line < line):
                try:
                    values.update(numbers(f"{symbol.name}@{symbol.line}", symbol.value(frame)))
                except gdb.error:
                    pass
        if block.function:
            return frame.name(), line, values
        block = block.superblock


def states(program: str) -> list[list[Frame]]:
    gdb.execute(f"file {program}", to_string=True)
    stop = gdb.Breakpoint("probe", internal=True)
    stop.silent = True
    found: list[list[Frame]] = []
    gdb.execute("run > /dev/null", to_string=True)
    while gdb.selected_inferior().pid and len(found) < MOST_STOPS:
        found.append([])
        frame = gdb.newest_frame().older()
        while frame:
            found[-1].append(describe(frame))
            frame = frame.older()
        gdb.execute("continue", to_string=True)
    if gdb.selected_inferior().pid:
        gdb.execute("kill", to_string=True)
    stop.delete()
    return found


class Compare(gdb.Command):
    def invoke(self, arguments: str, _from_terminal: bool) -> None:
        plain, optimized = (states(program) for program in arguments.split())
        wrong = [] if len(plain) == len(optimized) else [f"{len(optimized)} stops, not {len(plain)}"]
        shown = total = 0
        for stop, (expected, actual) in enumerate(zip(plain, optimized)):
            if [frame[:2] for frame in expected] != [frame[:2] for frame in actual]:
                wrong.append(f"stop {stop}: frames {[f[:2] for f in actual]}, not {[f[:2] for f in expected]}")
                continue
            for (function, line, right), (_, _, values) in zip(expected, actual):
                total += len(right)
                shown += len(values)
                wrong += [
                    f"stop {stop}: {name} at {function}:{line} is {value}, not {right.get(name)}"
                    for name, value in values.items()
                    if right.get(name) != value
                ]
        print(*wrong[:20], f"{len(plain)} stops, {len(wrong)} wrong, {100 * shown // max(total, 1)}% shown", sep="\n")


Compare("compare", gdb.COMMAND_USER)
