"""write.py deep|too-deep|growth: writes sources into the current folder, and prints a line for each.

The line has the file's name and, if it is to be refused, some words of the message.
"""

import sys
from collections.abc import Callable
from pathlib import Path


def each(count: int, text: Callable[[int], str]) -> str:
    return "".join(map(text, range(count)))


def function(body: str) -> str:
    return f"int g(int); int f(int x) {{ {body} return x; }}\n"


def nested(n: int) -> dict[str, str]:
    return {
        "parentheses.c": function(f"x = {'x + (' * n}x{')' * n};"),
        "conditionals.c": function(f"x = {'x ? 1 : ' * n}0;"),
        "subscripts.c": "int a[1];" + function(f"x = {'a[' * n}x{']' * n};"),
        "calls.cpp": function(f"{'g(' * n}x{')' * n};"),
        "statements.cpp": function(f"{'if (int y = g(x)) {' * n}++x;{'}' * n}"),
        "loops.c": function(f"{'for (int i = 0; i < x; ++i)' * n} g(i);"),
        "constant.c": f"int v = {'1 + (' * n}1{')' * n};",
        "dimensions.c": f"int v{'[1]' * n} = {'{' * n}1{'}' * n};",
        "declarators.cpp": f"void f({'void (*)(' * n}int{')' * n}) {{}}",
        "arguments.cpp": f"template <class> struct A; void f({'A<' * n}int{'>' * n}*) {{}}",
        "records.c": f"{'struct {' * n}int x;{'} m;' * n}",
        "condition.c": f"#if {'!(' * n}1{')' * n}\n#endif\n",
        "expression.s": f".long {'-(' * n}1{')' * n}\n",
        "symbols.s": each(n, lambda i: f".set s{i}, s{i + 1} + 1\n") + f".set s{n}, 1\n.long s0\n",
    }


def growing() -> dict[str, tuple[str, str]]:
    def doubling(first: str) -> str:
        return f"#define M0 {first}\n" + each(40, lambda i: f"#define M{i + 1} M{i} M{i}\n")

    def diamonds(how: str) -> str:
        return "struct S0 { virtual void f(); };" + each(40, lambda i: (
            f"struct A{i} : {how} S{i} {{}}; struct B{i} : {how} S{i} {{}}; struct S{i + 1} : A{i}, B{i} {{}};"))

    pair = "template <class, class> struct P {};"
    twice = "#include __FILE__\n" * 2
    return {
        "macro-in-if.c": (doubling("1 +") + "#if M40 1\n#endif\n", "the limit is 67108864 tokens"),
        "macro-argument.c": (doubling("1 +") + "#define F(x) x\nF(M40)\n", "the limit is 67108864 tokens"),
        "includes.c": (f"#if __INCLUDE_LEVEL__ < 40\n{twice}#endif\n/*{' ' * 100000}*/\n", "more than 128 MiB"),
        "depth.cpp": (pair + "template <class T> struct R : R<P<T, T>> {}; R<int> r;", "-ftemplate-depth"),
        "classes.cpp": (pair + "template <int N, class T> struct R : R<N - 1, P<T, int>>, R<N - 1, P<T, char>> {};"
                        "template <class T> struct R<0, T> {}; R<40, int> r;", "-ftemplate-work-limit"),
        "bodies.cpp": (pair + "template <int N, class T> void f() { if constexpr (N > 0) {"
                       "f<N - 1, P<T, int>>(); f<N - 1, P<T, char>>(); } } void g() { f<40, int>(); }",
                       "-ftemplate-work-limit"),
        "aliases.cpp": (pair + "template <class T> using A0 = P<T, T>;"
                        + each(40, lambda i: f"template <class T> using A{i + 1} = A{i}<A{i}<T>>;")
                        + "A40<int> a;", "-ftemplate-work-limit"),
        "pack.cpp": ("template <class... T> struct R : R<T..., T...> {}; R<int> r;", "1048576 elements"),
        "bases.cpp": (diamonds(""), "the limit is 65536"),
        "virtual-bases.cpp": (diamonds("virtual"), ""),
        "members.cpp": ("struct S0 { int x; };" + each(26, lambda i: f"struct S{i + 1} {{ S{i} a, b; }};")
                        + "S26 zero{}; const void* p = &zero;", ""),
        "member-chain.c": ("struct S0 { int x; };" + each(66000, lambda i: f"struct S{i + 1} {{ struct S{i} m; }};"),
                           "the limit is 65536"),
        "inlining.c": ("#define F static inline __attribute__((always_inline)) void\nvoid f0(void);\n"
                       + each(40, lambda i: f"F f{i + 1}(void) {{ f{i}(); f{i}(); }}") + "void g(void) { f40(); }", ""),
        "namespaces.cpp": ("namespace n {" * 1100, "the limit is 1024"),
        "chain.c": ("struct S { struct S* p; }* p;" + function(f"p{'->p' * 140000};"), "the limit is 131072"),
        "range.c": ("char v[] = {[0 ... 1L << 40] = 1};", "at most 1 GiB"),
        "frame.c": (function("char v[1L << 40]; g(v[x]);"), "limit of 1 GiB"),
        "repeat.s": (".rept 1000000000\nnop\n.endr\n", "more than 256 MiB"),
        "fill.s": (".fill 100000000000, 8, 1\n", "larger than 2 GiB"),
    }


def main(kind: str) -> None:
    if kind == "growth":
        files = growing()
    elif kind == "deep":
        files = {name: (text, "") for name, text in nested(20_000).items()}
    else:
        chosen = ["subscripts.c", "statements.cpp", "constant.c", "condition.c", "expression.s"]
        files = {name: (text, "64 MiB of stack") for name, text in nested(1_000_000).items() if name in chosen}
    for name, (text, refusal) in files.items():
        Path(name).write_text(text)
        print(name, refusal)


main(sys.argv[1])
