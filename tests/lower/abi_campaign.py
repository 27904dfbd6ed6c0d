#!/usr/bin/env python3
"""Checks the C++ ABI against g++ with generated programs.

Each program has random class hierarchies, signatures and names, and is split over two files. It is built by g++
alone, and then with each file in turn built by Quern. All three must print the same, and both
compilers must define the same thunks.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

PRELUDE = 'extern "C" int printf(const char*, ...);\nnamespace std { class type_info { public: virtual ~type_info(); ' \
    'const char* name; }; }\n'
SCALARS = ["char", "short", "int", "long", "float", "double", "long double", "unsigned __int128", "bool"]
METHODS = ["f0", "f1", "f2", "f3", "self"]
NAMES = """
template <class...> struct List { struct In; template <class> struct Deep; };
namespace std { template <class> struct allocator; struct plain; }
namespace outer {
struct Nest { typedef Nest type; template <class> struct Member; static const int value = 3; enum E {}; };
namespace inner { struct Leaf; template <class, long> struct Pair; }
inline namespace v2 __attribute__((abi_tag("v2"))) { struct Tagged; }
}
template <class T> using Pointer = T*;
template <class T> using ToConst = const T*;
template <class T> using ToArray = T (*)[3];
template <class R, class... A> using ToFunction = R (*)(A&...);
template <class R, class A> using ToMethod = R (outer::Nest::*)(A*) const;
template <class T> using ToField = T outer::inner::Leaf::*;
"""
LEAVES = ["int", "char", "outer::Nest", "outer::Nest::E", "outer::inner::Leaf*", "std::plain*", "outer::Tagged*"]
DEPENDENT_LEAVES = ["T", "T", "typename T::type", "List<P...>", "List<P*..., T>", "outer::inner::Pair<T, N>*",
                    "outer::inner::Pair<int, N + T::value>*", "typename T::template Member<T>*", "decltype(T())"]
COMPOUNDS = ["Pointer<@>", "ToConst<@>", "ToArray<@>", "ToFunction<@*, @, @>", "ToMethod<@*, @>", "ToField<@>",
             "List<>", "List<@, @>", "typename List<@>::In*", "typename List<@>::template Deep<@>*",
             "std::allocator<@>*", "outer::inner::Pair<@, -1>*"]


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


def make_class(rng: random.Random, earlier: list[Class]) -> Class:
    while True:
        made = Class(f"C{len(earlier)}", member=rng.choice(["", "", "char", "long"]))
        made.bases = [(base, rng.random() < 0.5) for base in rng.sample(earlier, min(len(earlier), rng.randrange(4)))]
        made.has_virtual_destructor = rng.random() < 0.3
        unique = [base.name for base in made.unique_bases()]
        if any(base.name not in unique for base, _ in made.bases):
            continue
        if any(other.name not in unique for other in made.declarers("self")):
            continue
        for method in METHODS:
            is_contested = sum(bool(base.declarers(method)) for base, _ in made.bases) > 1
            if is_contested or rng.random() < 0.25:
                made.methods.append(method)
        rng.shuffle(made.methods)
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


def add_hierarchy(rng: random.Random, header: list[str], files: list[list[str]], main: list[str]) -> None:
    classes: list[Class] = []
    for _ in range(rng.randrange(5, 10)):
        cls = make_class(rng, classes)
        classes.append(cls)
        name = cls.name
        bases = ", ".join(("virtual " if is_virtual else "") + base.name for base, is_virtual in cls.bases)
        header.append(f"struct {name}{' : ' if bases else ''}{bases} {{")
        header.append(f"  {name}(); {'virtual ' if cls.has_virtual_destructor else ''}~{name}();")
        header.append(f"  {cls.member} m{name};" if cls.member else "")
        for method in cls.methods:
            result, ending = (f"{name}*", "return this;") if method == "self" else ("void", "")
            value = f"(int)m{name}" if cls.member else "0"
            body = f'{{ printf(" {name}::{method}=%d", {value}); {ending} }}'
            is_inline = rng.random() < 0.3
            header.append(f"  virtual {result} {method}(){body if is_inline else ';'}")
            if not is_inline:
                rng.choice(files).append(f"{result} {name}::{method}() {body}")
        header.append(f"}};\nvoid probe({name}* p);")
        setup = f"m{name} = {len(classes)};" if cls.member else ""
        rng.choice(files).append(f"void probe({name}* p) {{ {probe(cls)} }}")
        rng.choice(files).append(f"{name}::{name}() {{ {setup} probe(this); }}")
        rng.choice(files).append(f"{name}::~{name}() {{ probe(this); }}")
        owners = [base for base in cls.unique_bases() if base.has_virtual_destructor] or [cls]
        main.append(f'{{ printf("%zu", sizeof({name})); {rng.choice(owners).name}* p = new {name}; delete p; }}')
        caught = rng.choice(cls.unique_bases()).name
        main.append(f"try {{ throw {name}(); }} catch ({caught}& caught) {{ probe(&caught); }}")


def add_signatures(rng: random.Random, header: list[str], files: list[list[str]], main: list[str]) -> None:
    members = {scalar: [""] for scalar in SCALARS}
    for index in range(6):
        name = f"S{index}"
        types = rng.choices(list(members), k=rng.randrange(4))
        extra = rng.choice(["", "", "", f"~{name}() {{}}"])
        header.append(f"struct {name} {{ {' '.join(f'{t} m{i};' for i, t in enumerate(types))} {extra} }};")
        members[name] = [f".m{i}{path}" for i, t in enumerate(types) for path in members[t]]

    def fill(variable: str, kind: str) -> str:
        stores = "".join(f"{variable}{path} = {rng.randrange(99)}; " for path in members[kind])
        return f"{kind} {variable}{{}}; {stores}"

    def show(variable: str, kind: str) -> str:
        return "".join(f'printf(" %d", (int){variable}{path}); ' for path in members[kind])

    for index in range(8):
        result, *params = rng.choices(list(members), k=rng.randrange(1, 11))
        head = f"{result} g{index}({', '.join(f'{t} a{i}' for i, t in enumerate(params))})"
        header.append(head + ";")
        shown = "".join(show(f"a{i}", t) for i, t in enumerate(params))
        files[0].append(f"{head} {{ {shown}{fill('r', result)}return r; }}")
        filled = "".join(fill(f"a{i}", t) for i, t in enumerate(params))
        call = f"g{index}({', '.join(f'a{i}' for i in range(len(params)))})"
        main.append(f'{{ {filled}{result} r = {call}; {show("r", result)}printf("\\n"); }}')


def random_type(rng: random.Random, leaves: list[str], depth: int) -> str:
    """An object type. The aliases of NAMES keep the spelling free of declarators."""
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(leaves)
    return re.sub("@", lambda _: random_type(rng, leaves, depth - 1), rng.choice(COMPOUNDS))


def add_names(rng: random.Random, header: list[str], files: list[list[str]], main: list[str]) -> None:
    """Functions that one file defines and the other refers to, so that a difference in mangling fails to link."""
    header.append(NAMES)
    for index in range(20):
        is_template = rng.random() < 0.5
        leaves = LEAVES + (DEPENDENT_LEAVES if is_template else [])
        result, *params = (random_type(rng, leaves, 3) for _ in range(rng.randrange(2, 6)))
        scope = rng.choice(["outer", "outer::inner", "std"])
        template = "template <class T, int N, class... P> " if is_template else ""
        head = f"{template}{result}* n{index}({', '.join(param + rng.choice(['&', '*', '&&']) for param in params)})"
        header.append(f"namespace {scope} {{ {head}; }}")
        name = f"{scope}::n{index}" + ("<outer::Nest, 2, int, outer::Nest>" if is_template else "")
        files[0].append(f"namespace {scope} {{ {head} {{ return 0; }} }}\nauto kept{index} = &{name};")
        main.append(f"{{ auto volatile used = &{name}; }}")


def write_program(seed: int, folder: Path) -> None:
    rng = random.Random(seed)
    header = [PRELUDE]
    files = [['#include "program.h"'], ['#include "program.h"']]
    main: list[str] = []
    add_hierarchy(rng, header, files, main)
    add_signatures(rng, header, files, main)
    add_names(rng, header, files, main)
    files[1] += ["int main() {", *main, "}"]
    for name, lines in [("program.h", header), ("0.cpp", files[0]), ("1.cpp", files[1])]:
        (folder / name).write_text("\n".join(lines) + "\n")


def run(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True, timeout=120).stdout


def thunks(folder: Path, name: str) -> set[str]:
    return {line.split()[2] for line in run(folder, "nm", name).splitlines() if re.search(" T _ZT[chv]", line)}


def check(seed: int, folder: Path, quern: list[str]) -> str:
    """What went wrong, or nothing."""
    write_program(seed, folder)
    run(folder, "g++", "-w", "-c", "0.cpp", "1.cpp")
    run(folder, "g++", "0.o", "1.o", "-o", "expected")
    try:
        expected = run(folder, "./expected")
    except subprocess.CalledProcessError:
        return ""  # g++ leaves some covariant slots of construction vtables empty
    run(folder, *quern[:2], "-w", "-c", "0.cpp", "-o", "ours.o")
    if thunks(folder, "ours.o") != thunks(folder, "0.o"):
        return "0.cpp gets other thunks"
    for ours, theirs in [("0", "1"), ("1", "0")]:
        run(folder, *quern, "-w", f"{ours}.cpp", f"{theirs}.o", "-o", f"mixed{ours}")
        if run(folder, f"./mixed{ours}") != expected:
            return f"the output differs when Quern builds {ours}.cpp"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-b", "--build", type=Path, default=Path("build"), help="build folder")
    parser.add_argument("-n", "--count", type=int, default=100, help="how many programs")
    parser.add_argument("--seed", type=int, default=1, help="that of the first program")
    parser.add_argument("--level", default="-O0", help="Quern's optimization option, as in --level=-O2")
    parser.add_argument("--keep", type=Path, help="write the files into this folder, and stop at the first failure")
    options = parser.parse_args()
    quern = [str(options.build.resolve() / "bin/quern"), "c++", options.level]
    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                problem = check(seed, options.keep or Path(scratch), quern)
            except subprocess.CalledProcessError as error:
                problem = f"{' '.join(error.cmd)} ended with status {error.returncode}\n{error.stderr[:500]}"
        if problem:
            failures += 1
            print(f"seed {seed}: {problem}")
            if options.keep:
                break
    print(f"{failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
