"""The layout of structs, unions and class hierarchies: sizes, offsets, and the bytes of static objects."""

from collections import Counter
from dataclasses import dataclass, field

from .dice import INTEGERS
from .program import Case, Generator

OTHER_SCALARS = ["float", "double", "long double", "loose_long", "strict_short"]
PRELUDE = """\
typedef long loose_long __attribute__((aligned(2)));
typedef short strict_short __attribute__((aligned(8)));
"""


@dataclass(eq=False)
class Record:
    name: str
    key: str = "struct"
    bases: list[tuple["Record", bool]] = field(default_factory=list)  # with whether each is virtual
    lines: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)  # those whose address can be taken
    numbers: list[str] = field(default_factory=list)  # those that a number initializes
    bit_fields: int = 0
    weight: int = 1  # roughly, the number of subobjects

    def virtual_bases(self) -> set["Record"]:
        direct = {base for base, virtual in self.bases if virtual}
        return direct.union(*(base.virtual_bases() for base, _ in self.bases))

    def may_be_shared(self) -> bool:
        """g++ lets the next member overlap a last bit-field that starts within a byte. Whether it keeps that member off
        an empty virtual base depends on the largest empty class so far in the file."""
        return self.bit_fields < 2 and all(base.numbers for base in self.virtual_bases())

    def non_virtual_parts(self) -> Counter["Record"]:
        return sum((base.non_virtual_parts() for base, virtual in self.bases if not virtual), Counter([self]))

    def unambiguous_bases(self) -> list[str]:
        parts = sum((base.non_virtual_parts() for base in self.virtual_bases()), self.non_virtual_parts())
        return sorted(part.name for part, count in parts.items() if count == 1 and part is not self)


class Layouts(Generator):
    usual_cases = 100
    prelude = PRELUDE
    records: list[Record]  # those of the case being made
    sharing: int  # how likely its members are to be classes, and to be [[no_unique_address]]

    def attributes(self, may_align: bool = True) -> str:
        packed = " __attribute__((packed))" if self.dice.chance(3 if self.is_cxx else 12) else ""
        aligned = f" __attribute__((aligned({1 << self.dice.randrange(6)})))" if self.dice.chance(6) else ""
        return packed + aligned * may_align

    def light_records(self) -> list[Record]:
        return [record for record in self.records if record.weight < 25]

    def add_field(self, record: Record, name: str) -> None:
        if self.dice.chance(20 if self.is_cxx else 45):
            kind = self.dice.choice(INTEGERS)
            named = self.dice.chance(80)
            width = self.dice.randint(1, kind.bits) if named or self.dice.chance(50) else 0
            record.lines.append(f"{kind.name} {name if named else ''} : {width}{self.attributes()};")
            record.numbers += [name] if named else []
            record.bit_fields += 1
            return
        record.members.append(name)
        if self.light_records() and self.dice.chance(self.sharing) and not (self.is_cxx and record.key == "union"):
            inner = self.dice.choice(self.light_records())
            record.weight += inner.weight
            bound = f"[{self.dice.randint(1, 3)}]" if self.dice.chance(15) else ""
            may_share = self.is_cxx and not bound and inner.may_be_shared()
            shared = self.dice.maybe(self.sharing, "[[no_unique_address]] ") if may_share else ""
            # g++ lets `aligned` lower the alignment of an empty member that may overlap.
            record.lines.append(f"{shared}{inner.name} {name}{bound}{self.attributes(may_align=not shared)};")
        elif self.dice.chance(15):
            record.lines.append(f"{self.dice.choice(INTEGERS).name} {name}[{self.dice.randint(0, 5)}];")
        else:
            scalar = self.dice.choice([integer.name for integer in INTEGERS] + OTHER_SCALARS)
            record.lines.append(f"{scalar} {name}{self.attributes()};")
            record.numbers.append(name)

    def add_class_features(self, record: Record) -> None:
        classes = [base for base in self.light_records() if base.key == "struct"]
        for base in self.dice.sample(classes, min(len(classes), self.dice.choice([0, 0, 1, 1, 2, 3]))):
            record.bases.append((base, self.dice.chance(30)))
            record.weight += base.weight
        if self.dice.chance(20):
            record.lines.append(f"virtual void in_{record.name}() {{}}")
        if self.dice.chance(30):
            record.lines.append(f"{record.name}() {{}}")

    def define(self) -> str:
        record = Record(self.fresh("T"), "union" if self.dice.chance(10) else "struct")
        if self.is_cxx and record.key == "struct":
            self.add_class_features(record)
        for index in range(self.dice.choice([0, 0, 0, 1, 1, 2, 3]) if self.is_cxx else self.dice.randint(1, 7)):
            self.add_field(record, f"m{index}")
        self.records.append(record)
        bases = ", ".join(("virtual " if virtual else "") + base.name for base, virtual in record.bases)
        head = f"{record.key}{self.attributes()} {record.name}{' : ' + bases if bases else ''}"
        text = f"typedef {head} {{ {' '.join(record.lines)} }} {record.name};\n"
        if self.dice.chance(4 if self.is_cxx else 15):
            return f"#pragma pack(push, {1 << self.dice.randrange(5)})\n{text}#pragma pack(pop)\n"
        return text

    def report(self, record: Record) -> str:
        name = record.name
        values = "" if self.is_cxx else ", ".join(f".{m} = {self.dice.randint(-99, 99)}" for m in record.numbers)
        text = f"  {{ static {name} x{f' = {{{values}}}' if values else ''};\n"
        text += f'    printf("{name} %zu %zu", sizeof x, __alignof__({name}));\n'
        places = [f"&x.{member}" for member in record.members] + [f"({base}*)&x" for base in record.unambiguous_bases()]
        text += "".join(f'    printf(" %td", (char*){place} - (char*)&x);\n' for place in places)
        return text + ('    printf("\\n"); }\n' if self.is_cxx else '    dump(&x, sizeof x); printf("\\n"); }\n')

    def case(self) -> Case:
        self.records, self.sharing = [], self.dice.pick(40, 80)
        definitions = "".join(self.define() for _ in self.dice.times(4, 14))
        return Case("".join(map(self.report, self.records)), definitions)
