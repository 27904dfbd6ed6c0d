"""The ways in which tools/half-typed damages a program."""

import random
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .tokens import Span, find_parts

SOURCE = Path(__file__).parents[2] / "src"
# A token is most often replaced by one of its kin, since the checker then goes furthest.
FAMILIES = [family.split() for family in (
    "void bool char short int long unsigned float double __int128 _Float16 _Complex auto decltype(nullptr) typename",
    "const volatile static extern inline typedef register constexpr consteval constinit virtual friend explicit "
    "mutable __thread _Atomic __restrict __extension__ template<class> template<>",
    "struct class union enum namespace using", "public private protected virtual",
    "if while switch for sizeof __alignof__ __typeof__ decltype noexcept typeid requires static_assert",
    "return break continue goto throw delete new case co_return co_await co_yield",
    "static_cast dynamic_cast const_cast reinterpret_cast",
    "+ - * / % & | ^ << >> < > <= == != <=> && || , = += <<= /= .* ->*", "! ~ - * & && ++ -- ...", ". -> ::",
    "0 1 -1 2 3 64 65536 2147483647 4294967296 0x7fffffffffffffff -1ul 1.5 1e999 2.0L 1i 'a' \"\" L\"ab\" true "
    "nullptr this {} ({}) ({0;}) (void)0 []{} __func__")]
LITERALS = FAMILIES[-1]


def quoted_words(table: str) -> list[str]:
    return re.findall(r'^\w+\((?:\w+, )?"([^"]+)"', (SOURCE / table).read_text(), re.MULTILINE)


SPELLINGS = quoted_words("pp/tokens.def")
ATTRIBUTES = quoted_words("front/sema/attributes.def")
BUILTINS = [name if name.startswith("__") else f"__builtin_{name}" for name in quoted_words("ast/builtins.def")]
KIN = {token: family for family in (ATTRIBUTES, *FAMILIES) for token in family}


def is_name(token: str) -> bool:
    return token.isidentifier() and token not in SPELLINGS


@dataclass
class Program:
    options: list[str]
    tokens: list[str]
    start: int  # where the library ends

    @cached_property
    def parts(self) -> dict[str, list[Span]]:
        return {kind: [span for span in spans if span[0] >= self.start] or spans or [(0, 0)]
                for kind, spans in find_parts(self.tokens).items()}

    @cached_property
    def names(self) -> list[str]:
        return [token for token in self.tokens[self.start:] if is_name(token)] or ["x"]


class Mutator:
    """Each change returns a span of the program, and the tokens to put in its place."""

    def __init__(self, program: Program, other: Program, chooser: random.Random) -> None:
        self.program, self.other, self.chooser = program, other, chooser
        self.tokens = program.tokens

    def mutate(self) -> list[str]:
        changes = [self.delete, self.swap, self.duplicate, self.insert, self.replace, self.cut_short, self.splice,
                   self.replace_by_kin, self.delete_part, self.replace_part, self.insert_part]
        count = self.chooser.choice([1, 1, 1, 2, 2, 3, 6])
        edits = [change() for change in self.chooser.choices(changes, [8, 4, 2, 6, 4, 1, 1, 24, 6, 14, 8], k=count)]
        tokens = list(self.tokens)
        for (first, end), replacement in sorted(edits, reverse=True):
            tokens[first:end] = replacement
        return tokens

    def position(self) -> int:
        return self.chooser.randrange(self.program.start if self.chooser.random() < 0.95 else 0, len(self.tokens))

    def any_token(self) -> str:
        return self.chooser.choice(self.chooser.choice([SPELLINGS, self.program.names, self.tokens, *FAMILIES[:2]]))

    def part(self, kind: str) -> Span:
        return self.chooser.choice(self.program.parts[kind])

    def text_of_part(self, kind: str) -> list[str]:
        donor = self.other if self.chooser.random() < 0.2 else self.program
        first, end = self.chooser.choice(donor.parts[kind])
        return donor.tokens[first:end]

    def delete(self) -> tuple[Span, list[str]]:
        at = self.position()
        return (at, at + self.chooser.choice([1, 1, 1, 2, 3, 5])), []

    def swap(self) -> tuple[Span, list[str]]:
        at = self.position()
        return (at, at + 2), self.tokens[at:at + 2][::-1]

    def duplicate(self) -> tuple[Span, list[str]]:
        at = self.position()
        return (at, at), self.tokens[at:at + self.chooser.choice([1, 1, 2, 4])]

    def insert(self) -> tuple[Span, list[str]]:
        at = self.position()
        return (at, at), [self.any_token()]

    def replace(self) -> tuple[Span, list[str]]:
        at = self.position()
        return (at, at + 1), [self.any_token()]

    def cut_short(self) -> tuple[Span, list[str]]:
        return (self.position(), len(self.tokens)), []

    def splice(self) -> tuple[Span, list[str]]:
        tail = self.other.tokens[self.chooser.randrange(self.other.start, len(self.other.tokens)):]
        return (self.position(), len(self.tokens)), tail

    def replace_by_kin(self) -> tuple[Span, list[str]]:
        at = next((at for at in (self.position() for _ in range(8)) if self.tokens[at] not in "(){};,"), 0)
        token = self.tokens[at]
        kin = KIN.get(token, self.program.names if is_name(token) else LITERALS)
        if token in BUILTINS:
            kin = BUILTINS
        elif self.chooser.random() < 0.2:
            kin = self.chooser.choice([self.program.names, self.program.names, FAMILIES[0], LITERALS])
        return (at, at + 1), [self.chooser.choice(kin)]

    def delete_part(self) -> tuple[Span, list[str]]:
        return self.part(self.chooser.choice(";;,({")), []

    def replace_part(self) -> tuple[Span, list[str]]:
        kind = self.chooser.choice(";,,,,(({[")
        return self.part(kind), self.text_of_part(kind)

    def insert_part(self) -> tuple[Span, list[str]]:
        kind = self.chooser.choice(";;;;,({[")
        at = self.part(kind)[0] if kind in ";," else self.position()
        return (at, at), self.text_of_part(kind) + [","] * (kind == ",")
