"""Vtables, thunks, constructors of virtual bases, casts and handlers, with each function built by either compiler."""

from dataclasses import dataclass, field

from .dice import Dice
from .program import Case, Form, Generator, in_half

METHODS = ["f0", "f1", "f2", "f3", "self"]


@dataclass
class Class:
    name: str
    bases: list[tuple["Class", bool]] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    has_virtual_destructor: bool = False
    member: str = ""

    def subobjects(self, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], "Class"]:
        """Every subobject, by a path that starts at the nearest virtual base."""
        found = {path + (self.name,): self}
        for base, is_virtual in self.bases:
            found |= base.subobjects(("virtual",) if is_virtual else path + (self.name,))
        return found

    def unique_bases(self) -> list["Class"]:
        every = [other.name for other in self.subobjects().values()]
        return [other for other in self.subobjects().values() if every.count(other.name) == 1]

    def declarers(self, method: str) -> list["Class"]:
        return [other for other in self.subobjects().values() if method in other.methods]

    def is_polymorphic(self) -> bool:
        return any(other.methods or other.has_virtual_destructor for other in self.subobjects().values())


def make_class(dice: Dice, name: str, earlier: list[Class]) -> Class:
    while True:
        made = Class(name, member=dice.choice(["", "", "char", "long"]))
        made.bases = [(base, dice.chance(50)) for base in dice.sample(earlier, min(len(earlier), dice.randrange(4)))]
        made.has_virtual_destructor = dice.chance(30)
        unique = [base.name for base in made.unique_bases()]
        if any(base.name not in unique for base, _ in made.bases):
            continue
        if any(other.name not in unique for other in made.declarers("self")):
            continue
        for method in METHODS:
            is_contested = sum(bool(base.declarers(method)) for base, _ in made.bases) > 1
            if is_contested or dice.chance(25):
                made.methods.append(method)
        dice.shuffle(made.methods)
        return made


def probe(cls: Class) -> str:
    """Statements that show what an object of this class looks like through `p`."""
    text = ""
    for base in cls.unique_bases():
        text += f'{{ {base.name}* b = p; printf(" {base.name}@%ld", (char*)b - (char*)p);'
        for method in base.methods:
            text += ' printf("%d", b->self() == b);' if method == "self" else f" b->{method}();"
        if base.is_polymorphic():
            text += f' printf("%s%d", typeid(*b).name, dynamic_cast<{cls.name}*>(b) == p);'
            text += ' printf("%ld", (char*)dynamic_cast<void*>(b) - (char*)p);'
        text += " }\n"
    return text + 'printf("\\n");'


class Hierarchies(Generator):
    languages = ("c++",)
    usual_cases = 8
    form = Form.HALVES
    prelude = "namespace std { class type_info { public: virtual ~type_info(); const char* name; }; }"

    def define(self, cls: Class, number: int) -> tuple[str, list[str]]:
        """The class, and the functions that are defined outside it."""
        name = cls.name
        bases = ", ".join(("virtual " if is_virtual else "") + base.name for base, is_virtual in cls.bases)
        lines = [f"struct {name}{' : ' if bases else ''}{bases} {{",
                 f"  {name}(); {'virtual ' if cls.has_virtual_destructor else ''}~{name}();",
                 f"  {cls.member} m{name};" if cls.member else ""]
        setup = f"m{name} = {number};" if cls.member else ""
        functions = [f"void probe({name}* p) {{ {probe(cls)} }}", f"{name}::{name}() {{ {setup} probe(this); }}",
                     f"{name}::~{name}() {{ probe(this); }}"]
        for method in cls.methods:
            result, ending = (f"{name}*", "return this;") if method == "self" else ("void", "")
            value = f"(int)m{name}" if cls.member else "0"
            body = f'{{ printf(" {name}::{method}=%d", {value}); {ending} }}'
            is_inline = self.dice.chance(30)
            lines.append(f"  virtual {result} {method}(){body if is_inline else ';'}")
            functions += [] if is_inline else [f"{result} {name}::{method}() {body}"]
        return "\n".join([*lines, f"}};\nvoid probe({name}* p);"]), functions

    def case(self) -> Case:
        dice = self.dice
        classes: list[Class] = []
        declarations, body = [], []
        for number in dice.times(5, 9):
            cls = make_class(dice, self.fresh("C"), classes)
            classes.append(cls)
            definition, functions = self.define(cls, number + 1)
            declarations += [definition, *(in_half(dice.randrange(2), function) for function in functions)]
            owner = dice.choice([base for base in cls.unique_bases() if base.has_virtual_destructor] or [cls])
            caught = dice.choice(cls.unique_bases())
            body += [f"{{ show(sizeof({cls.name})); {owner.name}* p = new {cls.name}; delete p; }}",
                     f"try {{ throw {cls.name}(); }} catch ({caught.name}& caught) {{ probe(&caught); }}"]
        return Case("\n".join(body), "\n".join(declarations))
