"""Counted loops over arrays, for the vectorizer, the unroller and the passes on induction variables.

A loop is called with several trip counts, and with pointers that overlap at short distances unless they are restrict.
"""

from .dice import WORDS, Integer
from .expressions import COMPARISONS, expression
from .program import Case, Generator

LENGTH = 400
ELEMENTS = [kind.name for kind in WORDS if not kind.is_signed] + ["float", "double"]
PRELUDE = f"""\
static unsigned long state;
static unsigned long next(void) {{
  state = state * 6364136223846793005ul + 1;
  return state >> 61 ? state ^ state >> 33 : 0;
}}
#define ARRAY(n, type, value, bits) \\
  static type data##n[{3 * LENGTH}]; \\
  static void fill##n(void) {{ for (int i = 0; i < {3 * LENGTH}; ++i) data##n[i] = value; }} \\
  static void hash##n(void) {{ for (int i = 0; i < {3 * LENGTH}; ++i) state = state * 31 + bits(data##n[i]); }}
#define FIXED_POINT(x) (x > -1e9 && x < 1e9 ? (long)(x * 4096) : 1)
""" + "".join(f"ARRAY({index}, {name}, {'next(),' if 'unsigned' in name else 'next() % 201 / 4.0 - 25, FIXED_POINT'})\n"
              for index, name in enumerate(ELEMENTS))
FLOATS = [Integer("float", 32, True), Integer("double", 64, True)]


def array_of(kind: Integer) -> int:
    return ELEMENTS.index(kind.name if kind in FLOATS else kind.unsigned.name)


class Loops(Generator):
    languages = ("c",)
    prelude = PRELUDE
    options = ("-ffp-contract=off",)
    kinds: dict[str, Integer]  # the element of each pointer
    is_plain: bool

    def header(self, count: str) -> tuple[str, str]:
        """What goes before and after a body, in which `i` stays between 0 and 70."""
        dice = self.dice
        counter = dice.pick("int", "int", "long", "unsigned", "unsigned long", dice.pick("short", "unsigned char"))
        start, step = dice.pick(0, 0, 0, 1, 3), dice.pick(1, 1, 1, 1, 1, 2, 3, 4)
        forward = (f"for ({counter} i = {start}; i {dice.pick('<', '<', '<=')} {count}; i += {step}) {{", "}")
        return dice.pick(forward, forward, forward, (f"for ({counter} i = 0; i != {count}; ++i) {{", "}"),
                         (f"for ({counter} i = {count}; i-- > 0;) {{", "}"),
                         (f"for ({dice.pick('int', 'long')} i = {count}; i >= {start}; i -= {step}) {{", "}"),
                         (f"{{ {counter} i = {start}; do {{", f"}} while (++i < {count}); s ^= i; }}"),
                         (f"{{ {counter} i = 0; for (; i < {count}; i += {step}) {{", "} s += i; }"),
                         (f"for ({counter} left = {count}, i = 0; left; --left, ++i) {{", "}"),
                         (f"for (__auto_type end = b + {count}; b {dice.pick('<', '!=')} end; "
                          "++a, ++b, ++c) { int i = 0;", "}"),
                         (f"for (unsigned w = -9u, i = 0; w + 9 != {count}; ++w, ++i) {{ s += w;", "}"))

    def element(self, pointers: str) -> str:
        dice = self.dice
        index = dice.pick("i", "i", "i", "i", f"i + {dice.randint(1, 17)}", f"(int)i - {dice.randint(1, 5)}")
        if not self.is_plain and dice.chance(35):
            index = dice.pick("2 * i", "70 - i", "0", "(int)i + m", "i * m", "i & 7", "i / 2",
                              "(unsigned char)(i + 250) % 64")
        return f"{dice.choice(pointers)}[{index}]"

    def real(self, depth: int) -> str:
        dice = self.dice
        if depth == 0:
            return dice.pick(*[self.element("abc")] * 5, "k", "(int)i", "2", "0.5f")
        a, b = self.real(depth - 1), self.real(dice.randrange(depth))
        return dice.pick(*[f"({a} {dice.choice('+-*')} {b})"] * 3, f"({a} {dice.choice(COMPARISONS)} {b} ? {a} : {b})",
                         f"(-{a})", f"({a} / 3)")

    def value(self, kind: Integer) -> str:
        depth = self.dice.pick(0, 1, 1, 2, 2, 3)
        if kind in FLOATS:
            return self.real(depth)
        operands = [self.element("abc"), self.element("bc"), self.element("bc"), self.dice.pick("k", "i", "k", "t")]
        return expression(self.dice, kind, operands, depth, self.is_plain)

    def statement(self, total: Integer) -> str:
        dice = self.dice
        kind = self.kinds["a"]
        value = self.value(kind)
        store = f"{self.element('aaab')} = {value};"
        test = f"{self.element('abc')} {dice.choice(COMPARISONS)} {dice.pick('k', '0', self.element('abc'))}"
        if kind in FLOATS:
            return dice.pick(store, store, store, f"s += {test};", f"t += {value};")
        common = [store, store, store, f"s {dice.choice('++-^|&')}= {self.value(total)};",
                  f"{self.element('a')} ^= {value};"]
        if self.is_plain:
            return dice.choice(common)
        return dice.pick(*common, f"if ({test}) {store}", f"if ({test}) {dice.pick('break', 'continue')};",
                         f"t = {value};",
                         f"if ({value} > t) t = {value};", f"s = s * 33u + {value};", f"s += {dice.randint(1, 9)};",
                         f"for (int j = 0; j < {dice.pick('m', '3', '(i & 3)')}; ++j) "
                         f"a[i + j] ^= b[j] {dice.choice('|^')} {value};")

    def case(self) -> Case:
        dice = self.dice
        self.is_plain = dice.chance(55)
        first = dice.choice(WORDS + FLOATS)
        family = FLOATS if first in FLOATS else WORDS
        self.kinds = {name: dice.choice(family) if name != "a" and dice.chance(8 if self.is_plain else 35) else first
                      for name in "abc"}
        total = first.unsigned if dice.chance(75) else dice.choice(WORDS).unsigned
        # The restrict pointers get a third of the array each, and the others share the first.
        restricted = dice.pick("", "", "", "abc", "bc", "c", "b")
        loops = []
        for _ in range(dice.pick(1, 1, 1, 2)):
            before, after = self.header(dice.pick("n", "n", "n", str(dice.randint(1, 17)), str(dice.randint(1, 40))))
            body = " ".join(self.statement(total) for _ in range(dice.pick(1, 1, 2, 3)))
            loops.append(f"  {before} {body} {after}\n")

        name = self.fresh("loop")
        parameters = [f"{kind.name}*{' restrict' * (pointer in restricted)} {pointer}" for pointer,
                      kind in self.kinds.items()]
        result = "s" if first in FLOATS else "s * 3ul + t"
        function = (f"{dice.pick('__attribute__((noinline))', '', 'static')} "
                    f"unsigned long {name}({', '.join(parameters)}, "
                    f"{dice.pick('int', 'int', 'long', 'unsigned')} n, int m, {first.name} k) {{\n"
                    f"  {total.name} s = {dice.literal(total)}; {first.name} t = k;\n{''.join(loops)}"
                    f"  {'c[0] = t;' * (first in FLOATS)} return {result};\n}}")
        arrays = sorted({array_of(kind) for kind in self.kinds.values()})
        lines = ["state = 1;", *(f"fill{array}();" for array in arrays)]
        for _ in range(4):
            pointers = [f"({kind.name}*)data{array_of(kind)} + "
                        f"{30 + dice.pick(0, 0, 1, 2, 3, dice.randint(0, 17))} + "
                        f"{LENGTH * index * (pointer in restricted)}"
                        for index, (pointer, kind) in enumerate(self.kinds.items())]
            count = dice.pick(dice.randint(0, 9), dice.randint(14, 19), dice.randint(30, 66))
            constant = dice.randint(-9, 9) if first in FLOATS else dice.literal(first)
            lines.append(f"show({name}({', '.join(pointers)}, {count}, {dice.randint(0, 3)}, {constant}));")
        return Case("\n".join([*lines, *(f"hash{array}();" for array in arrays), "show(state);"]), function)
