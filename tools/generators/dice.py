"""Random choices, and the integer types that every generator draws from."""

import random
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Integer:
    name: str
    bits: int
    is_signed: bool

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def greatest(self) -> int:
        return (1 << self.bits - self.is_signed) - 1

    @property
    def unsigned(self) -> "Integer":
        return next(other for other in INTEGERS if other.bits == self.bits and not other.is_signed)

    def narrowed(self, width: int) -> "Integer":
        """The values of a bit-field."""
        return Integer(self.name, width, self.is_signed)

    def literal(self, value: int) -> str:
        if -1 << 31 < value < 1 << 63:
            return f"({self.name}){value}"
        high, low = divmod(value % (1 << 128), 1 << 64)
        if self.bits <= 64:
            return f"({self.name}){low:#x}ul"
        return f"({self.name})((unsigned __int128){high:#x}ul << 64 | {low:#x}ul)"


INTEGERS = [Integer("signed char", 8, True), Integer("unsigned char", 8, False), Integer("short", 16, True),
            Integer("unsigned short", 16, False), Integer("int", 32, True), Integer("unsigned", 32, False),
            Integer("long", 64, True), Integer("unsigned long", 64, False), Integer("__int128", 128, True),
            Integer("unsigned __int128", 128, False)]
WORDS = [kind for kind in INTEGERS if kind.bits <= 64]


class Dice(random.Random):
    def chance(self, percent: int) -> bool:
        return self.random() * 100 < percent

    def pick(self, *items: Item) -> Item:
        return self.choice(items)

    def maybe(self, percent: int, text: str) -> str:
        return text if self.chance(percent) else ""

    def times(self, least: int, most: int) -> range:
        return range(self.randint(least, most))

    def value(self, kind: Integer) -> int:
        """Mostly small, at the ends of the range, or near a sum of two powers of two, where rounding has its ties."""
        power = 1 << self.randrange(kind.bits)
        tie = power + (power >> self.pick(11, 24, 53, 64, 113))
        value = self.pick(self.randint(-3, 9), kind.least, kind.greatest, self.pick(power, tie) + self.randint(-1, 1),
                          -tie - self.randint(-1, 1), self.getrandbits(kind.bits), self.randrange(power + 1))
        return (value - kind.least) % (1 << kind.bits) + kind.least

    def literal(self, kind: Integer) -> str:
        return kind.literal(self.value(kind))
