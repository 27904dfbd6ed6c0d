#!/usr/bin/env python3
"""Prints a random IR program, given a seed, a number of functions and floating-point types. It must exit with 0.

The generator knows every value as it goes, so each function ends by comparing a checksum with the expected one. The
programs keep many values alive across calls, stores and branches, which is where a back end's bookkeeping goes wrong.
"""

import operator
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass

WIDTHS = [8, 16, 32, 32, 32, 64, 64, 64, 128]
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_, "or": operator.or_,
    "xor": operator.xor}
ORDERS: dict[str, Callable[[int, int], bool]] = {
    "lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
ARRAY_LENGTH = 8
ARGUMENT_COUNT = 9


@dataclass
class Value:
    text: str
    width: int
    bits: int

    @property
    def signed(self) -> int:
        return self.bits - (self.bits >> (self.width - 1) << self.width)


class Generator:
    def __init__(self, rng: random.Random, number: int, floats: list[str]) -> None:
        self.rng = rng
        self.floats = floats
        self.count = 0
        self.block = "entry"
        self.live: list[Value] = []
        self.widths = WIDTHS if rng.random() < 0.3 else WIDTHS[:-1]
        self.variables = [self.constant(rng.choice(self.widths)) for _ in range(rng.randint(1, 8))]
        self.array = [0] * ARRAY_LENGTH
        self.array_name = rng.choice(["$array", "@array"])
        self.lines = [f"function @f{number}() -> i32 {{", f"  $array = slot {ARRAY_LENGTH * 8} align 8"]
        self.lines += [f"  $v{index} = slot {value.width // 8} align {value.width // 8}"
                       for index, value in enumerate(self.variables)]
        self.lines += ["entry:", f"  memset {self.array_name}, i8 0, i64 {ARRAY_LENGTH * 8}"]
        self.lines += [f"  store $v{index}, {value.text}" for index, value in enumerate(self.variables)]

    def constant(self, width: int, bits: int | None = None) -> Value:
        if bits is None:
            bits = self.rng.choice([0, 1, 2, 4, 8, -1, self.rng.getrandbits(6), self.rng.getrandbits(31),
                                    self.rng.getrandbits(width)])
        return Value(f"i{width} {bits % 2**width:#x}", width, bits % 2**width)

    def name(self) -> str:
        self.count += 1
        return f"n{self.count}"

    def emit(self, op: str, width: int, operands: str, bits: int) -> Value:
        value = Value("%" + self.name(), width, bits % 2**width)
        self.lines.append(f"  {value.text} = {op} i{width} {operands}")
        return value

    def resize(self, value: Value, width: int) -> Value:
        if value.width == width:
            return value
        op = "trunc" if width < value.width else self.rng.choice(["zext", "sext"])
        return self.emit(op, width, value.text, value.signed if op == "sext" else value.bits)

    def binary(self, op: str, a: Value, b: Value) -> Value:
        return self.emit(op, a.width, f"{a.text}, {b.text}", ARITHMETIC[op](a.bits, b.bits))

    def operands(self, width: int, depth: int, count: int = 2) -> list[Value]:
        values = [self.expression(width, depth - 1) for _ in range(count)]
        self.rng.shuffle(values)
        return values

    def element(self, depth: int) -> tuple[str, int]:
        index = self.binary("and", self.expression(64, depth - 1), self.constant(64, ARRAY_LENGTH // 2 - 1))
        scale = self.rng.choice(["mul i64 {}, 8", "shl i64 {}, 3"]).format(index.text)
        scaled, address = self.name(), self.name()
        terms = self.rng.sample([self.array_name, "%" + scaled], 2)
        self.lines += [f"  %{scaled} = {scale}", f"  %{address} = add i64 {terms[0]}, {terms[1]}"]
        return "%" + address, index.bits

    def shifted(self, op: str, value: Value, count: int) -> Value:
        bits = {"shl": value.bits << count, "lshr": value.bits >> count, "ashr": value.signed >> count}[op]
        return self.emit(op, value.width, f"{value.text}, i8 {count}", bits)

    def masked(self, value: Value, mask: int) -> Value:
        return self.binary("and", value, self.constant(value.width, mask))

    def unary(self, op: str, value: Value) -> Value:
        return self.emit(op, value.width, value.text, -value.bits if op == "neg" else ~value.bits)

    # Short chains of the operations that instruction selection combines.
    def idiom(self, width: int, depth: int) -> Value:
        value = self.expression(self.rng.choice(WIDTHS[:-1]), depth - 1)
        for _ in range(self.rng.randint(2, 4)):
            position = self.rng.choice([0, 1, 2, 3, self.rng.randrange(value.width)])
            ones = 2**self.rng.choice([1, 8, 16, 32, self.rng.randint(1, value.width)]) - 1
            value = self.idiom_step(value, position, ones, depth)
        return self.resize(value, width)

    def idiom_step(self, value: Value, position: int, ones: int, depth: int) -> Value:
        kind = self.rng.choice(["shift", "shift", "mask", "resize", "resize", "unary", "binary", "binary", "insert"])
        if kind == "shift":
            return self.shifted(self.rng.choice(["shl", "lshr", "ashr"]), value, position)
        if kind == "mask":
            return self.masked(value, ones << self.rng.choice([0, position]))
        if kind == "resize":
            return self.resize(value, self.rng.choice(WIDTHS[:-1]))
        if kind == "unary":
            return self.unary(self.rng.choice(["neg", "not"]), value)
        other = self.expression(value.width, depth - 2)
        if kind == "binary":
            return self.binary(self.rng.choice(list(ARITHMETIC)), *self.rng.sample([value, other], 2))
        field = (self.masked(self.shifted("shl", value, position), ones << position) if self.rng.random() < 0.5 else
                 self.shifted("shl", self.masked(value, ones), position))
        return self.binary("or", self.masked(other, ~(ones << position)), field)

    def overflow(self, a: Value, b: Value) -> Value:
        op, sign = self.rng.choice(["add", "sub", "mul"]), self.rng.choice("su")
        exact = ARITHMETIC[op](a.signed, b.signed) + 2**(a.width - 1) if sign == "s" else ARITHMETIC[op](a.bits, b.bits)
        return self.emit(f"{sign}{op}_overflow", 32, f"{a.text}, {b.text}", not 0 <= exact < 2**a.width)

    def condition(self, depth: int) -> Value:
        choice = self.rng.random()
        if choice < 0.15:
            return self.binary(self.rng.choice(["and", "or"]), self.condition(depth - 1), self.condition(depth - 1))
        a, b = self.operands(self.rng.choice(self.widths), depth)
        if choice < 0.25:
            return self.overflow(a, b)
        if choice < 0.4:
            a = self.masked(a, self.rng.choice([1 << self.rng.randrange(a.width), b.bits]))
        if choice < 0.6:
            b = self.constant(a.width, self.rng.choice([0, 0, 0, -1, 5]))
        if self.rng.random() < 0.4:
            is_equal = self.rng.random() < 0.5
            return self.emit(f"icmp {'eq' if is_equal else 'ne'}", 32, f"{a.text}, {b.text}",
                             (a.bits == b.bits) == is_equal)
        order, is_signed = self.rng.choice(list(ORDERS)), self.rng.random() < 0.5
        holds = ORDERS[order](a.signed, b.signed) if is_signed else ORDERS[order](a.bits, b.bits)
        return self.emit(f"icmp {'s' if is_signed else 'u'}{order}", 32, f"{a.text}, {b.text}", holds)

    def shift(self, width: int, depth: int) -> Value:
        a = self.expression(width, depth - 1)
        count = self.constant(8, self.rng.randrange(width))
        if self.rng.random() < 0.5:
            count = self.binary("and", self.expression(32, depth - 1), self.constant(32, width - 1))
        results = {"shl": a.bits << count.bits, "lshr": a.bits >> count.bits, "ashr": a.signed >> count.bits,
                   "rotl": a.bits << count.bits | a.bits >> (width - count.bits)}
        op = self.rng.choice(list(results))
        return self.emit(op, width, f"{a.text}, {count.text}", results[op])

    def division(self, width: int, depth: int) -> Value:
        a, b = self.operands(width, depth)
        if b.signed in (0, -1):
            return a
        quotient = abs(a.signed) // abs(b.signed) * (1 if (a.signed < 0) == (b.signed < 0) else -1)
        results = {"udiv": a.bits // b.bits, "urem": a.bits % b.bits, "sdiv": quotient,
                   "srem": a.signed - quotient * b.signed}
        op = self.rng.choice(list(results))
        return self.emit(op, width, f"{a.text}, {b.text}", results[op])

    def call(self, depth: int) -> Value:
        arguments = self.operands(64, depth - 1, ARGUMENT_COUNT)
        total = sum(value.bits * (index + 2) for index, value in enumerate(arguments))
        signature = ", ".join(["i64"] * ARGUMENT_COUNT)
        return self.emit("call", 64, f"@weigh({', '.join(a.text for a in arguments)}) as ({signature}) -> i64", total)

    # Small integers are exact in every floating-point format.
    def through_floats(self, depth: int) -> Value:
        kind = self.rng.choice(self.floats)
        names = [self.name() for _ in range(3)]
        values = []
        for name in names[:2]:
            values.append(self.expression(8, depth - 1))
            self.lines.append(f"  %{name} = sitof {kind} {values[-1].text}")
        op = self.rng.choice(["add", "sub", "mul"])
        self.lines.append(f"  %{names[2]} = f{op} {kind} %{names[0]}, %{names[1]}")
        return self.emit("ftosi", 32, "%" + names[2], ARITHMETIC[op](values[0].signed, values[1].signed))

    def diamond(self, width: int, depth: int) -> Value:
        taken = self.condition(depth)
        arms, join = [self.name(), self.name()], self.name()
        self.lines.append(f"  branch {taken.text} to {arms[0]}, {arms[1]}")
        inputs = []
        for arm, runs in zip(arms, (taken.bits, not taken.bits)):
            live, variables, array = list(self.live), list(self.variables), list(self.array)
            self.lines.append(f"{arm}:")
            self.block = arm
            value = self.expression(width, depth - 1)
            inputs.append(f"[{self.block}: {value.text}]")
            self.lines.append(f"  jump {join}")
            self.live = live
            if runs:
                result = value.bits
            else:
                self.variables, self.array = variables, array
        self.lines.append(f"{join}:")
        self.block = join
        return self.emit("phi", width, " ".join(inputs), result)

    def leaf(self, width: int) -> Value:
        choice = self.rng.random()
        if choice < 0.25:
            return self.constant(width)
        if choice < 0.5 and self.live:
            return self.rng.choice(self.live)
        index = self.rng.randrange(len(self.variables))
        return self.emit("load", self.variables[index].width, f"$v{index}", self.variables[index].bits)

    def assignment(self, depth: int) -> Value:
        if self.rng.random() < 0.3:
            value = self.expression(64, depth - 1)
            address, index = self.element(depth)
            self.lines.append(f"  store {address}, {value.text} offset 16")
            self.array[index + 2] = value.bits
            return value
        index = self.rng.randrange(len(self.variables))
        value = self.expression(self.variables[index].width, depth - 1)
        self.lines.append(f"  store $v{index}, {value.text}")
        self.variables[index] = value
        return value

    # Neighbouring elements, stored one after the other and then loaded likewise.
    def pair(self, depth: int) -> Value:
        values = self.operands(64, depth)
        first = self.rng.randrange(ARRAY_LENGTH - 1)
        for index, value in zip(self.rng.sample([first, first + 1], 2), values):
            self.lines.append(f"  store {self.array_name}, {value.text} offset {index * 8}")
            self.array[index] = value.bits
        first = self.rng.randrange(ARRAY_LENGTH - 1)
        loaded = [self.emit("load", 64, f"{self.array_name} offset {index * 8}", self.array[index])
                  for index in self.rng.sample([first, first + 1], 2)]
        return self.binary("sub", *loaded)

    def load_element(self, width: int, depth: int) -> Value:
        address, index = self.element(depth)
        return self.emit("load", min(width, 64), f"{address} offset 8", self.array[index + 1])

    def select(self, width: int, depth: int) -> Value:
        a, b = self.operands(width, depth)
        if self.rng.random() < 0.2:
            a = self.binary("add", a, self.constant(width, 1))
        taken = self.condition(depth)
        return self.emit("select", width, f"{taken.text}, {a.text}, {b.text}", (a if taken.bits else b).bits)

    def expression(self, width: int, depth: int) -> Value:
        makers: list[Callable[[], Value]] = [lambda: self.leaf(width)]
        if depth > 0:
            makers += [lambda: self.binary(self.rng.choice(list(ARITHMETIC)), *self.operands(width, depth))] * 5
            makers += [lambda: self.assignment(depth), lambda: self.load_element(width, depth)] * 2
            makers += [lambda: self.idiom(width, depth)] * 4 + [lambda: self.pair(depth)]
            makers += [lambda: self.shift(width, depth), lambda: self.division(width, depth),
                       lambda: self.condition(depth), lambda: self.select(width, depth), lambda: self.call(depth),
                       lambda: self.through_floats(depth), lambda: self.diamond(width, depth)]
        value = self.resize(self.rng.choice(makers)(), width)
        if self.rng.random() < 0.08:
            self.live.append(value)
        return value

    def function(self) -> str:
        for _ in range(self.rng.randint(1, 8)):
            self.assignment(self.rng.randint(1, 5))
        kept = [value for value in self.live if self.rng.random() < 0.7]
        kept += [self.emit("load", value.width, f"$v{index}", value.bits) for index, value in enumerate(self.variables)]
        total = self.constant(64)
        for value in kept:
            total = self.binary("add", self.binary("mul", total, self.constant(64, 31)), self.resize(value, 64))
        wrong = self.emit("icmp ne", 32, f"{total.text}, i64 {total.bits:#x}", 0)
        return "\n".join(self.lines + [f"  return {wrong.text}", "}"])


def main(seed: int, count: int, floats: list[str]) -> None:
    rng = random.Random(seed)
    print(f'variable @array internal size {ARRAY_LENGTH * 8} align 8 = ""')
    print(f"function @weigh({', '.join(['i64'] * ARGUMENT_COUNT)}) -> i64 noipa {{\nentry:")
    for index in range(ARGUMENT_COUNT):
        print(f"  %p{index} = param i64 {index}")
    for index in range(ARGUMENT_COUNT):
        print(f"  %m{index} = mul i64 %p{index}, {index + 2}")
        print(f"  %s{index} = add i64 %m{index}, {f'%s{index - 1}' if index else 0}")
    print(f"  return %s{ARGUMENT_COUNT - 1}\n}}")
    for number in range(count):
        print(Generator(rng, number, floats).function())
    print('variable @message private constant = "f%d is wrong\\0a\\00"\nfunction @main() -> i32 {\nb0:')
    for number in range(count):
        print(f"  %r{number} = call i32 @f{number}() as () -> i32\n  branch %r{number} to wrong, b{number + 1}")
        print(f"b{number + 1}:")
    print("  return i32 0\nwrong:\n  %which = phi i32", *(f"[b{number}: {number}]" for number in range(count)))
    print("  call @printf(@message, %which) as (i64, ..., i32)\n  return i32 1\n}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
