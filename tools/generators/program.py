"""A generated program is a list of independent cases, so that one run of gcc checks hundreds of them.

Each case prints after a marker with its number. A difference is reduced by writing the program with that case alone.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from oracle import tokens
from oracle.target import Target

from .dice import Dice

COMMON = """\
#ifdef __cplusplus
extern "C" {
#endif
int printf(const char*, ...);
int fflush(struct _IO_FILE*);
#ifdef __cplusplus
}
#endif
static void dump(const void* object, unsigned long size) {
  printf(" ");
  for (unsigned long i = 0; i < size; ++i) printf("%02x", ((const unsigned char*)object)[i]);
}
static void show(unsigned __int128 value) {
  if (value >> 64) printf(" %lx:", (unsigned long)(value >> 64));
  printf(" %lx", (unsigned long)value);
}
static void begin(int number) { printf("\\n@%d\\n", number), fflush(0); }
"""


class Form(Enum):
    WHOLE = auto()
    HALVES = auto()  # compiled with -DHALF=0 and with -DHALF=1, by different compilers; main is in half 0
    TEXT = auto()  # only preprocessed


@dataclass(frozen=True)
class Case:
    body: str
    declarations: str = ""


@dataclass(frozen=True)
class Program:
    prelude: str
    cases: list[Case]
    form: Form = Form.WHOLE
    options: tuple[str, ...] = ()

    def pieces(self, numbers: list[int]) -> Iterable[tuple[int | None, str]]:
        """The text with these cases, in pieces that end with a new line, and the case that each belongs to."""
        is_text = self.form == Form.TEXT
        yield None, f"{'' if is_text else COMMON}{self.prelude}\n"
        for number in numbers:
            case = self.cases[number]
            function = self.in_half(0, f"void case{number}(void) {{\n{case.body}\n}}")
            code = f"@{number}\n{case.body}" if is_text else function
            yield number, f"{case.declarations}\n{code}\n"
        if not is_text:
            calls = "".join(f"  begin({number}), case{number}();\n" for number in numbers)
            yield None, self.in_half(0, f"int main(void) {{\n{calls}  return 0;\n}}") + "\n"

    def in_half(self, half: int, text: str) -> str:
        return in_half(half, text) if self.form == Form.HALVES else text

    def text(self, numbers: list[int]) -> str:
        return "".join(piece for _, piece in self.pieces(numbers))

    def case_of_each_line(self, numbers: list[int]) -> list[int | None]:
        return [number for number, piece in self.pieces(numbers) for _ in range(piece.count("\n"))]

    def results(self, output: str) -> dict[int, list[str]]:
        """What each case printed: its lines, or for a text one line of its tokens."""
        parts = re.split(r"^@(\d+)$", output, flags=re.MULTILINE)
        if self.form == Form.TEXT:
            # Nothing says whether # shows a blank after a comma that ## kept.
            parts[2::2] = [" ".join(tokens.split(text.replace(", ", ","))) for text in parts[2::2]]
        return {int(number): text.strip().splitlines() for number, text in zip(parts[1::2], parts[2::2])}


def in_half(half: int, text: str) -> str:
    return f"#if HALF == {half}\n{text}\n#endif"


class Generator:
    """Makes one program. A subclass writes `case`, and may add to `prelude` as it does."""

    languages: tuple[str, ...] = ("c", "c++")  # taken in turn, by the seed
    usual_cases = 200
    form = Form.WHOLE
    options: tuple[str, ...] = ()
    prelude = ""
    # Whether clang's answer is as good as gcc's: where gcc has known faults, or the standard leaves the answer open.
    asks_clang = False
    # How a line ends if the program finds it wrong.
    flaw = ""

    def __init__(self, seed: int, target: Target) -> None:
        self.dice = Dice(seed)
        self.target = target
        self.is_cxx = self.languages[(seed - 1) % len(self.languages)] == "c++"
        self.names = 0

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def case(self) -> Case:
        raise NotImplementedError

    def program(self, count: int | None) -> Program:
        cases = [self.case() for _ in range(count or self.usual_cases)]
        return Program(self.prelude, cases, self.form, ("-std=gnu++20" if self.is_cxx else "-std=gnu17", *self.options))
