"""Very large programs. Each is valid as C and as C++, checks its own answer, and exits with status 0 if it is right."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Input:
    size: int
    # Returns the source for a size. It may write other files into the folder.
    make: Callable[[int, Path], str]
    options: list[str] = field(default_factory=list)


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(index) + "\n" for index in range(count))


def checked(definitions: str, body: str, expected: int) -> str:
    """`body` adds to `sum`. `zero` hides values from the optimizer."""
    return (f"volatile unsigned zero;\n{definitions}\nint main(void) {{\nunsigned sum = 0;\n{body}\n"
            f"return sum != {expected % 2**32}u;\n}}\n")


def switch(size: int, _: Path) -> str:
    cases = lines(size, lambda i: f"case {i * 3}: return x * {i % 97} + {i};")
    return checked(f"unsigned f(unsigned x) {{ switch (x) {{\n{cases}}} return 1; }}",
                   f"for (unsigned x = zero; x < {size * 3}; ++x) sum += f(x);",
                   sum(i * 3 * (i % 97) + i + 2 for i in range(size)))


def long_sum(size: int, _: Path) -> str:
    terms = lines(size, lambda i: f"+ (x ^ {i})")
    return checked(f"unsigned f(unsigned x) {{ return x\n{terms}; }}", "sum = f(zero + 5);",
                   5 + sum(5 ^ i for i in range(size)))


def else_if(size: int, _: Path) -> str:
    tests = lines(size, lambda i: f"if (x == {i * 7}) y = zero + {i % 1009}; else")
    return checked(f"unsigned f(unsigned x) {{ unsigned y;\n{tests}y = 1; return y; }}",
                   f"for (unsigned x = zero; x < {size * 7}; x += 701) sum += f(x);",
                   sum(1 if x % 7 else x // 7 % 1009 for x in range(0, size * 7, 701)))


def functions(size: int, _: Path) -> str:
    definitions = lines(size, lambda i: f"unsigned f{i}(unsigned x) {{ return x * {i % 97} + {i}; }}")
    called = range(0, size, 997)
    return checked(definitions, "".join(f"sum += f{i}(zero + 3);\n" for i in called),
                   sum(3 * (i % 97) + i for i in called))


def add_up(table: str) -> str:
    return f"for (unsigned i = zero; i < sizeof {table} / sizeof *{table}; ++i) sum += {table}[i];"


def initializer(size: int, _: Path) -> str:
    row = [i * 7919 % 100003 for i in range(100)]
    text = ",".join(map(str, row)) + ",\n"
    return checked(f"unsigned table[] = {{\n{text * (size // 100)}}};", add_up("table"), sum(row) * (size // 100))


def embed(size: int, folder: Path) -> str:
    row = bytes(range(250))
    (folder / "data").write_bytes(row * (size // 250))
    return checked('const unsigned char data[] = {\n#embed "data"\n};', add_up("data"), sum(row) * (size // 250))


INPUTS = {
    "switch": Input(100_000, switch),
    "sum": Input(100_000, long_sum),
    "else-if": Input(20_000, else_if),
    "functions": Input(200_000, functions),
    "initializer": Input(10_000_000, initializer),
    "embed": Input(100_000_000, embed),
    "sections": Input(70_000, functions, ["-ffunction-sections"]),
}
OBJECT_COUNT = 20_000


def write_input(name: str, size: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "large.c").write_text(INPUTS[name].make(size, folder))


def write_chain(count: int, folder: Path) -> list[str]:
    """The sources of one program, in which each file calls the next. Returns their names."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = {f"{i}.c": f"unsigned f{i + 1}(void);\nunsigned f{i}(void) {{ return f{i + 1}() * 3 + {i}; }}\n"
               for i in range(count - 1)}
    sources["main.c"] = checked(f"unsigned f0(void);\nunsigned f{count - 1}(void) {{ return 0; }}", "sum = f0();",
                                sum(i * pow(3, i, 2**32) for i in range(count - 1)))
    for name, text in sources.items():
        (folder / name).write_text(text)
    return list(sources)
