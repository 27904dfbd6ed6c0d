"""Initializers of random aggregates: designators, ranges, elided braces, overrides, unions, strings and addresses.

Each is given to a static object and to an automatic one, and in C++ also evaluated as a constant. The generator
follows the current object as a compiler does, so that it knows which member of each union may be read.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from .dice import INTEGERS, WORDS, Integer
from .program import Case, Generator

PRELUDE = """\
static int pool[6] = {11, 12, 13, 14, 15, 16};
static struct { char pad; int a, b[2][2]; } record = {1, 21, {{22, 23}, {24, 25}}};
static volatile int unknown;
__attribute__((noinline)) static void soil(void) {
  volatile long junk[128];
  for (int i = 0; i < 128; ++i) junk[i] = -77;
}
"""
ADDRESSES = ["0", "pool", "&pool[3]", "pool + 5 - 1", "&2[pool]", "&record.a", "record.b[1]", "&(&record)->b[0][1]",
             "*record.b + 1", "1 ? &pool[1] : 0", "&*&pool[4]"]
CHARACTERS = {"char": "", "unsigned char": "", "unsigned short": "u",
              "unsigned": "U"}  # with the prefix of their strings
CXX_CHARACTERS = {"char": "", "char16_t": "u", "wchar_t": "L"}
Path = tuple[int, ...]


@dataclass
class Type:
    """A scalar has no parts. An array has a part for each element."""

    kind: str  # "integer", "character", "real", "address", "text", "array", "struct" or "union"
    name: str = ""
    values: Integer = INTEGERS[0]
    parts: list["Part"] = field(default_factory=list)
    has_bases: bool = False

    def at(self, path: Path) -> "Type":
        return self.parts[path[0]].type.at(path[1:]) if path else self

    def declare(self, name: str) -> str:
        if self.kind == "array":
            return self.parts[0].type.declare(f"{name}[{len(self.parts)}]")
        return f"{self.name} {name}"

    def holds(self, *kinds: str) -> bool:
        return self.kind in kinds or any(part.type.holds(*kinds) for part in self.parts)

    def weight(self) -> int:
        return max(1, sum(part.type.weight() for part in self.parts))


@dataclass
class Part:
    step: str  # ".m" or "[2]"; nothing for an anonymous member or a base
    type: Type


def array_of(element: Type, count: int) -> Type:
    return Type("array", parts=[Part(f"[{index}]", element) for index in range(count)])


class Initializers(Generator):
    languages = ("c", "c", "c++")
    usual_cases = 150
    prelude = PRELUDE
    open_unions = 0  # g++ ignores the default member initializers inside a union that is left out
    definitions: list[str]
    active: dict[Path, int]  # the member that each union holds, if not its first

    @property
    def characters(self) -> dict[str, str]:
        return CXX_CHARACTERS if self.is_cxx else CHARACTERS

    def scalar(self) -> Type:
        integer = self.dice.choice(INTEGERS)
        return self.dice.pick(*[Type("integer", integer.name, integer)] * 5, Type("address", "int*"),
                              Type("real", self.dice.pick("float", "double", "long double")),
                              Type("text", "const char*"))

    def any_type(self, depth: int) -> Type:
        dice = self.dice
        if depth == 0 or dice.chance(35):
            return self.scalar()
        if dice.chance(15):
            return array_of(Type("character", dice.choice(list(self.characters))), dice.randint(1, 6))
        if dice.chance(40):
            element = self.any_type(depth - 1)
            return array_of(element, dice.randint(1, max(1, min(5, 12 // element.weight()))))
        return self.record(depth)

    def record(self, depth: int, is_anonymous: bool = False, may_be_union: bool = True, tail: str = "") -> Type:
        dice = self.dice
        made = Type("union" if may_be_union and dice.chance(50 if is_anonymous else 20) else "struct")
        may_have_class_features = self.is_cxx and made.kind == "struct" and not is_anonymous
        if may_have_class_features and depth > 1 and dice.chance(15):
            made.parts, made.has_bases = [Part("", self.record(depth - 1, may_be_union=False))], True
        lines = []
        self.open_unions += made.kind == "union"
        for _ in dice.times(1, 4):
            name = self.fresh("m")
            if dice.chance(25):
                integer = dice.choice(WORDS)
                width = dice.randint(1, integer.bits)
                lines.append(f"{integer.name} {name} : {width};{dice.maybe(20, f' int : {dice.pick(0, 3)};')}")
                made.parts.append(Part(f".{name}", Type("integer", integer.name, integer.narrowed(width))))
            elif depth > 1 and not self.is_cxx and dice.chance(12):
                made.parts.append(Part("", self.record(depth - 1, is_anonymous=True)))
                lines.append(f"{made.parts[-1].type.name};")
            else:
                member = self.any_type(depth - 1)
                has_default = may_have_class_features and member.kind == "integer" and dice.chance(25)
                has_default &= not self.open_unions
                lines.append(f"{member.declare(name)}{f' = {dice.randrange(99)}' if has_default else ''};")
                made.parts.append(Part(f".{name}", member))
        self.open_unions -= made.kind == "union"
        body = f"{{ {' '.join(lines)}{tail} }}"
        if is_anonymous:
            made.name = f"{made.kind} {body}"
            return made
        made.name = self.fresh("R")
        packed = dice.maybe(0 if self.is_cxx else 10, "__attribute__((packed)) ")
        base = f" : {made.parts[0].type.name}" if made.has_bases else ""
        self.definitions.append(f"typedef {made.kind} {packed}{made.name}{base} {body} {made.name};")
        return made

    def scalar_value(self, kind: Type) -> str:
        """A `$` marks what is zero, but in the automatic object not a constant."""
        dice = self.dice
        if kind.kind == "address":
            return dice.choice(ADDRESSES)
        if kind.kind == "text":
            return dice.pick("0", '"text"', '"text" + 2', '&"text"[3]')
        if kind.kind != "integer":
            return str(dice.randint(1, 120))
        # C converts whatever it is given.
        values = kind.values if self.is_cxx or dice.chance(70) else dice.choice(INTEGERS)
        literal = dice.literal(values)
        return f"({values.name})({literal} + $)" if dice.chance(25) else literal

    def string(self, array: Type) -> str:
        pieces = ["a", "b", "z", "\\000", "\\n", "\\177"]
        text = "".join(self.dice.choices(pieces, k=self.dice.randint(0, len(array.parts) - self.is_cxx)))
        return f'{self.characters[array.parts[0].type.name]}"{text}"'

    def designator(self, kind: Type) -> tuple[str, list[Path], bool]:
        """Its text, the subobjects that it names, and whether an item without a designator may follow it."""
        dice = self.dice
        text, steps, may_continue = "", list[range](), True
        while True:
            first = dice.randrange(len(kind.parts))
            last = dice.randrange(first, len(kind.parts)) if kind.kind == "array" and dice.chance(25) else first
            may_continue &= all(len(step) == 1 for step in steps)
            part = kind.parts[first]
            text += part.step if first == last else f"[{first} ... {last}]"
            steps.append(range(first, last + 1))
            kind = part.type
            if part.step and not (kind.parts and dice.chance(60)):
                return text, list(itertools.product(*steps)), may_continue

    def touch(self, root: Type, path: Path) -> None:
        """Records that the subobject is initialized anew."""
        stale = path
        for length in range(len(path) - 1, -1, -1):
            if root.at(path[:length]).kind == "union" and self.active.get(path[:length], 0) != path[length]:
                stale = path[:length]
        self.active = {union: index for union, index in self.active.items() if union[:len(stale)] != stale}
        self.active |= {path[:length]: path[length] for length in range(len(path))}

    def item(self, root: Type, places: list[Path], elision: int) -> tuple[str, Path]:
        """Initializes the places or, with a chance of `elision`, their first scalars. Also gives the steps there."""
        dice = self.dice
        kind = root.at(places[0])
        is_string = kind.kind == "array" and kind.parts[0].type.kind == "character" and dice.chance(75)
        if kind.parts and not is_string and dice.chance(elision):
            text, steps = self.item(root, [(*place, 0) for place in places], 100)
            return text, (0, *steps)
        for place in places:
            self.touch(root, place)
        if not kind.parts:
            return self.scalar_value(kind), ()
        if is_string:
            return self.string(kind), ()
        text = self.braces(root, places)
        if kind.kind != "array" and kind.name.startswith("R") and dice.chance(15) and self.is_cxx:
            return f"{kind.name}{text}", ()
        return text, ()

    def braces(self, root: Type, places: list[Path]) -> str:
        dice = self.dice
        kind = root.at(places[0])
        items = []
        if self.is_cxx and kind.kind != "array" and not kind.has_bases and dice.chance(35):
            count = 1 if kind.kind == "union" else dice.randint(1, len(kind.parts))
            for index in sorted(dice.sample(range(len(kind.parts)), count)):
                items.append(f"{kind.parts[index].step} = {self.item(root, [(*p, index) for p in places], 0)[0]}")
            return f"{{{', '.join(items)}}}"
        cursor: Path | None = (0,)
        for _ in dice.times(dice.chance(92), min(7, kind.weight() + 2)):
            label, paths, may_continue = "", [cursor or ()], True
            if not self.is_cxx and (not cursor or dice.chance(35)):
                label, paths, may_continue = self.designator(kind)
                label += " = "
            elif not cursor:
                break
            text, steps = self.item(root, [place + path for place in places for path in paths], 35 * (len(paths) == 1))
            # If part of a range's list is overridden, gcc keeps the rest only of one that is constant.
            items.append(label + (text.replace("$", "0") if len(paths) > 1 and kind.at(paths[0]).parts else text))
            # gcc gives a string to the array that designators have just filled, instead of the next one.
            may_continue &= self.is_cxx or len(paths[-1] + steps) == 1 or kind.at(paths[-1] + steps).kind != "character"
            cursor = following(kind, paths[-1] + steps) if may_continue else None
        return f"{{{', '.join(items)}}}"

    def readable(self, kind: Type, path: Path, text: str) -> Iterator[str]:
        """An integer expression for each scalar that has a value."""
        if not kind.parts:
            yield f"({text} ? *{text} : -1)" if kind.kind in ("address", "text") else text
        for index, part in enumerate(kind.parts):
            if kind.kind != "union" or index == self.active.get(path, 0):
                yield from self.readable(part.type, (*path, index), text + part.step)

    def flexible_case(self) -> Case:
        element = self.any_type(1)
        root = self.record(1, may_be_union=False, tail=f" {element.declare('tail[]')};")
        tail = array_of(element, self.dice.randint(1, 4))
        head = self.braces(root, [()])[1:-1]
        values = list(self.readable(root, (), "x"))
        items = []
        for part in tail.parts:
            self.active = {}
            items.append(self.item(element, [()], 0)[0])
            values += self.readable(element, (), f"x.tail{part.step}")
        text = f"{{{head}{', ' if head else ''}.tail = {{{', '.join(items)}}}}}".replace("$", "0")
        shown = " ".join(f"show({value});" for value in values)
        return Case(f"static {root.name} x = {text};\n{shown}", "\n".join(self.definitions))

    def case(self) -> Case:
        dice = self.dice
        self.definitions, self.active = [], {}
        if not self.is_cxx and dice.chance(8):
            return self.flexible_case()
        root = self.record(3) if dice.chance(70) else array_of(self.any_type(2), dice.randint(1, 4))
        text = self.braces(root, [()])
        constant, variable = text.replace("$", "0"), text.replace("$", "unknown")
        name = self.fresh("T")
        values = list(self.readable(root, (), "(*x)"))
        self.definitions += [f"typedef {root.declare(name)};",
                             f"static void show{name}(const {name}* x) {{ {' '.join(f'show({v});' for v in values)} "
                             'printf("\\n"); }',
                             f"static void local{name}(void) {{ {name} x = {variable}; show{name}(&x); }}"]
        body = [f"static {name} x = {constant}; show{name}(&x); soil(); local{name}();"]
        if root.kind == "array" and text != "{}":
            body.append(f"static {root.parts[0].type.declare('open[]')} = {constant}; show(sizeof open);")
        if not self.is_cxx:
            self.definitions.append(f"static {name}* literal{name} = &({name}){constant};")
            body.append(dice.pick(f"show{name}(literal{name});", f"show{name}(&({name}){variable});"))
        # Reading a few members at once leaves the object to the optimizer.
        few = dice.sample(values, min(3, len(values)))
        body.append(f"{{ {dice.maybe(50, 'const ')}{name} y = {dice.pick(constant, variable)}; "
                    f"{' '.join(f'show({value});' for value in few).replace('(*x)', 'y')} }}")
        if self.is_cxx and not root.holds("address"):
            total = " + ".join(f"{index + 1}ul * (unsigned long){value}" for index, value in enumerate(values))
            self.definitions.append(f"constexpr unsigned long sum{name}() {{ {name} y = {constant}; auto x = &y; "
                                    f"return {total}; }}")
            body.append(f"constexpr {name} z = {constant}; show{name}(&z); "
                        f"constexpr auto sum = sum{name}(); show(sum);")
        return Case("\n".join(body), "\n".join(self.definitions))


def following(kind: Type, path: Path) -> Path | None:
    """The subobject that an item without a designator goes to after this one."""
    for length in range(len(path) - 1, -1, -1):
        parent = kind.at(path[:length])
        if parent.kind != "union" and path[length] + 1 < len(parent.parts):
            return (*path[:length], path[length] + 1)
    return None
