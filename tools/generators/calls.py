"""How arguments and results are passed: one compiler builds the callers, and the other the callees."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from oracle.target import Target

from .dice import INTEGERS as INTEGER_RANGES
from .dice import Integer
from .program import Case, Form, Generator, in_half

PRELUDE = """\
#include <stdarg.h>
#define CHECK(condition) ((condition) || printf("%s is not so\\n", #condition))
typedef int v2i __attribute__((vector_size(8)));
typedef float v2f __attribute__((vector_size(8)));
typedef short v4s __attribute__((vector_size(8)));
typedef short v8s __attribute__((vector_size(16)));
typedef float v4f __attribute__((vector_size(16)));
typedef int v8i __attribute__((vector_size(32)));
typedef signed char v4c __attribute__((vector_size(4)));
typedef double v2d __attribute__((vector_size(16)));
"""


@dataclass(frozen=True)
class Leaf:
    """A number inside an object, where `{}` is the object."""

    path: str
    values: Integer | None = None  # none for a floating type


@dataclass
class Type:
    name: str
    leaves: list[Leaf] = field(default_factory=list)
    is_promoted: bool = False  # it cannot be a variable argument
    is_empty_class: bool = False


def vector(name: str, lanes: int, values: Integer | None = None) -> Type:
    return Type(name, [Leaf(f"{{}}[{lane}]", values) for lane in range(lanes)])


def complex_of(part: str) -> Type:
    return Type(f"_Complex {part}", [Leaf("(__real__ {})"), Leaf("(__imag__ {})")])


INTEGERS = [Type(kind.name, [Leaf("{}", kind)], kind.bits < 32) for kind in INTEGER_RANGES]
BYTE, SHORT, INT = INTEGER_RANGES[0:6:2]
FLOATING = [Type("float", [Leaf("{}")], True), Type("double", [Leaf("{}")]), Type("long double", [Leaf("{}")]),
            complex_of("float"), complex_of("double"), complex_of("long double"), vector("v2i", 2, INT),
            vector("v2f", 2), vector("v8s", 8, SHORT), vector("v4f", 4), vector("v2d", 2), vector("v8i", 8, INT),
            vector("v4c", 4, BYTE), vector("v4s", 4, SHORT)]
C_ONLY = [Type("_Float16", [Leaf("{}")]), Type("_Float128", [Leaf("{}")])]


class Calls(Generator):
    usual_cases = 60
    form = Form.HALVES
    flaw = "is not so"
    prelude = PRELUDE

    def __init__(self, seed: int, target: Target) -> None:
        super().__init__(seed, target)
        self.records: list[Type] = []
        self.floating = FLOATING + ([] if self.is_cxx else C_ONLY)
        for _ in range(40):
            self.add_record()
        if self.is_cxx:
            self.add_class_with_destructor()

    def any_type(self, records: int) -> Type:
        if self.records and self.dice.chance(records):
            return self.dice.choice(self.records)
        return self.dice.choice(self.dice.choice([INTEGERS, FLOATING[:2], self.floating]))

    def member(self, name: str, kind: Type) -> tuple[str, list[Leaf]]:
        values = kind.leaves[0].values if kind in INTEGERS[:8] else None
        if values and self.dice.chance(15):
            if self.dice.chance(25):
                return f"{kind.name} : {self.dice.pick(0, values.bits // 2)};", []
            width = self.dice.randint(2, values.bits)
            return f"{kind.name} {name} : {width};", [Leaf(f"{{}}.{name}", values.narrowed(width))]
        count = self.dice.pick(1, 2, 3, 7) if self.dice.chance(20) and len(kind.leaves) < 4 else 0
        places = [f"{{}}.{name}[{index}]" for index in range(count)] or [f"{{}}.{name}"]
        leaves = [Leaf(leaf.path.format(place), leaf.values) for place in places for leaf in kind.leaves]
        overlaps = "[[no_unique_address]] " if kind.is_empty_class and not count and self.dice.chance(50) else ""
        aligned = " __attribute__((aligned(16)))" if self.dice.chance(4) else ""
        return f"{overlaps}{kind.name} {name}{f'[{count}]' if count else ''}{aligned};", leaves

    def add_record(self) -> None:
        name = f"R{len(self.records)}"
        key = "union" if self.dice.chance(12) else "struct"
        # Members of one floating type make the homogeneous aggregates.
        only = self.dice.choice(FLOATING[:3] + self.floating) if self.dice.chance(40) else None
        count = 0 if self.dice.chance(6) else self.dice.randint(1, 4)
        kinds = [only if only and self.dice.chance(93) else self.any_type(25) for _ in range(count)]
        members = [self.member(f"m{index}", kind) for index, kind in enumerate(kinds) if len(kind.leaves) < 12]
        lines = [line for line, _ in members]
        used = [self.dice.choice(members)] if key == "union" and members else members
        record = Type(name, [leaf for _, leaves in used for leaf in leaves])
        record.is_empty_class = self.is_cxx and key == "struct" and not members
        empties = [other.name for other in self.records if other.is_empty_class]
        base = f" : {self.dice.choice(empties)}" if empties and key == "struct" and self.dice.chance(20) else ""
        attribute = self.dice.choice([""] * 18 + ["__attribute__((aligned(16))) ", "__attribute__((aligned(32))) "])
        if not self.is_cxx and self.dice.chance(5):
            attribute = "__attribute__((packed)) "
        self.prelude += f"typedef {key} {attribute}{name}{base} {{ {' '.join(lines)} }} {name};\n"
        self.records.append(record)

    def add_class_with_destructor(self) -> None:
        """It is passed by address, so no other record gets one as a member."""
        self.prelude += "struct Owner { int m; ~Owner() {} };\n"
        self.records.append(Type("Owner", [Leaf("{}.m", INT)], is_promoted=True))

    def values(self, variable: str, kind: Type) -> Iterator[tuple[str, str]]:
        for leaf in kind.leaves:
            value = self.dice.literal(leaf.values) if leaf.values else str(self.dice.randint(-2000, 2000) / 8)
            yield leaf.path.format(variable), value

    def pass_value(self, variable: str, kind: Type) -> tuple[str, str]:
        """The code that makes a value, and the code that checks it."""
        pairs = list(self.values(variable, kind))
        return (f"  static {kind.name} {variable};\n" + "".join(f"  {place} = {value};\n" for place, value in pairs),
                "".join(f"  CHECK({place} == {value});\n" for place, value in pairs))

    def case(self) -> Case:
        name = self.fresh("f")
        kinds = [self.any_type(45) for _ in range(self.dice.randint(0, self.dice.choice([3, 8, 16])))]
        named = self.dice.randint(1, len(kinds)) if kinds and self.dice.chance(30) else None
        if named and not kinds[named - 1].is_promoted:
            kinds[named:] = [kind for kind in kinds[named:] if not kind.is_promoted]
        else:
            named = None
        result = self.any_type(60)
        parameters = [f"{kind.name} a{index}" for index, kind in enumerate(kinds[:named])] + ["..."] * bool(named)
        head = f"{result.name} {name}({', '.join(parameters) or 'void'})"
        arguments = [self.pass_value(f"a{index}", kind) for index, kind in enumerate(kinds)]
        make_result, check_result = self.pass_value("r", result)

        fetch = ""
        if named:
            fetch = f"  va_list list;\n  va_start(list, a{named - 1});\n"
            fetch += "".join(f"  {kind.name} a{index} = va_arg(list, {kind.name});\n"
                             for index, kind in enumerate(kinds) if index >= named) + "  va_end(list);\n"
        callee = f"{head} {{\n{fetch}{''.join(check for _, check in arguments)}{make_result}  return r;\n}}"
        call = f"  {result.name} r = {name}({', '.join(f'a{index}' for index in range(len(kinds)))});\n"
        return Case("".join(make for make, _ in arguments) + call + check_result, f"{head};\n{in_half(1, callee)}")
