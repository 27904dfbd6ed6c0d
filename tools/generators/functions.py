"""Small functions of the kinds that Csmith does not write: switches, tail calls, block copies, __int128, vectors and
arithmetic on wide bit-fields. Each is called with constants, and with the same values in disguise."""

from .dice import INTEGERS, WORDS, Integer
from .expressions import COMPARISONS, expression
from .program import Case, Generator

PRELUDE = """\
static volatile int zero;
static unsigned char outside[96];
__attribute__((noinline)) static unsigned long digest(const void* memory, int size) {
  unsigned long sum = 0;
  for (int i = 0; i < size; ++i) sum = sum * 131 + ((const unsigned char*)memory)[i];
  return sum;
}
__attribute__((noinline)) static void scramble(void* memory, int size, unsigned long seed) {
  for (int i = 0; i < size; ++i) ((unsigned char*)memory)[i] = (seed = seed * 69069 + 1) >> 9;
}
"""


class Functions(Generator):
    languages = ("c",)
    usual_cases = 250
    prelude = PRELUDE
    kind: Integer  # of the parameters x and y, and of the result
    helpers: list[str]
    inputs: list[int]  # values of x that matter

    def value(self, operands: str | list[str] = "xy", depth: int = 2) -> str:
        return expression(self.dice, self.kind, list(operands), self.dice.randint(0, depth))

    def linkage(self) -> str:
        return self.dice.pick("static", "static inline", "__attribute__((noinline))",
                              "static __attribute__((noinline))")

    def arithmetic(self) -> str:
        self.kind = self.dice.choice(INTEGERS + INTEGERS[-2:] * 3)
        return f"{self.kind.name} z = {self.value()};\nreturn {self.value('xyz', 4)};"

    def switch(self) -> str:
        dice, kind = self.dice, self.kind
        label = dice.pick(0, dice.value(kind), kind.least, kind.greatest - 9)
        is_table, stride = dice.chance(40), dice.pick(1, 1, 2, 9, 1 << kind.bits - 4)
        arms, tests = [], []
        for _ in dice.times(1, 14):
            last = label + dice.randint(1, 3) * dice.chance(15)
            if last > kind.greatest:
                break
            self.inputs += [label, last, label - 1, last + 1]
            action = dice.pick(f"y = {dice.literal(kind)}; break;", "") if is_table else dice.pick(
                f"y = {self.value()}; break;", f"y = {self.value()};", f"return {self.value()};", "", "break;")
            arms.append(f"case {kind.literal(label)}{f' ... {kind.literal(last)}' * (last > label)}: {action}")
            tests.append(f"x == {kind.literal(label)}" if last == label else
                         f"(x >= {kind.literal(label)} && x <= {kind.literal(last)})")
            label = last + dice.randint(1, stride)
        arms.insert(dice.randint(0, len(arms)), dice.maybe(70, f"default: y = {dice.literal(kind)}; break;"))
        switch = f"switch (x) {{ {' '.join(arms)}; }}"
        return dice.pick(switch, switch, f"for (int i = 0; i < 4; ++i, x ^= y & 3) {switch}",
                         f"if ({dice.maybe(30, '!')}({' || '.join(tests or ['x'])})) y = ~y;") + "\nreturn y;"

    def tail_calls(self) -> str:
        """Functions that call one another until `n` runs out. Some pass the address of a local, or a struct."""
        dice = self.dice
        box = self.fresh("Box")
        self.helpers.append(f"typedef struct {{ {self.kind.name} m[{dice.randint(1, 5)}]; }} {box};")
        shapes = [[dice.choice(INTEGERS).name for _ in dice.times(1, dice.pick(3, 9))] for _ in range(2)]
        functions = [(self.fresh("g"), dice.choice(INTEGERS) if dice.chance(30) else self.kind, dice.choice(shapes),
                      dice.chance(30)) for _ in dice.times(1, 3)]

        def call(names: list[str], depth: str, pointer: str, boxed: str) -> str:
            name, _, shape, takes_box = dice.choice(functions)
            arguments = [dice.choice(names) if dice.chance(65) else self.value(names, 1) for _ in shape]
            return f"{name}({', '.join([depth, pointer, *arguments, *[boxed] * takes_box])})"

        definitions = []
        for name, result, shape, takes_box in functions:
            names = [f"p{index}" for index in range(len(shape))]
            parameters = [f"{kind} {parameter}" for kind, parameter in zip(shape, names)] + [f"{box} box"] * takes_box
            head = f"{self.linkage()} {result.name} {name}(int n, unsigned long* at, {', '.join(parameters)})"
            names += ["*at", *["box.m[0]"] * takes_box]
            boxed = dice.pick("box" if takes_box else f"({box}){{{{1}}}}", f"({box}){{{{{dice.choice(names)}}}}}")
            pointer = dice.pick("at", "at", "&local")
            first, second = (call(names, "n - 1", pointer, boxed) for _ in range(2))
            wrap = dice.pick("", "", "", "(unsigned __int128)p0 + ", "(unsigned __int128)3 * ", "(short)")
            total = " ^ ".join(f"(unsigned long){operand} * {2 * index + 3}" for index, operand in enumerate(names))
            self.helpers.append(f"{head};")
            definitions.append(f"{head} {{\n  if (n <= 0) return {total};\n  unsigned long local = *at + n;\n"
                               f"  {dice.maybe(40, '*at += p0;')} {dice.maybe(40 * takes_box, 'box.m[0] ^= n;')}\n"
                               f"  {dice.maybe(50, f'if ({self.value(names, 1)} & 1) return {first};')} "
                               f"return {wrap}{second};\n}}")
        self.helpers += definitions
        start = call(["x", "y"], dice.pick("x & 3", "1", "2"), "&cell", f"({box}){{{{y}}}}")
        return f"unsigned long cell = y;\n{self.kind.name} result = {start};\nreturn result ^ cell;"

    def copies(self) -> str:
        """The structs have no padding, so every byte is known."""
        dice = self.dice
        inner, outer = self.fresh("Inner"), self.fresh("Outer")
        count = dice.pick(1, 2, 3)
        size = 16 + 16 * count
        self.helpers += [f"typedef struct {{ unsigned char c[2]; short h; unsigned i; }} {inner};",
                         f"typedef struct {{ unsigned long w; {inner} one, many[{2 * count}]; }} {outer};",
                         f"{self.linkage()} {outer} pass{outer}({outer} a, const {outer}* b) "
                         f"{{ a.one = b->many[1]; a.many[1].h ^= b->one.c[1]; return a; }}",
                         f"static {outer} kept{outer};"]
        objects = ["a", "b", f"kept{outer}", "(*p)"]

        def part() -> str:
            return dice.choice(objects) + dice.pick(".one", ".many[0]", ".many[1]", ".many[x & 1]")

        def scalar() -> str:
            return dice.pick(f"{dice.choice(objects)}.w", part() + dice.pick(".c[0]", ".c[1]", ".h", ".i"), "y")

        def place(length: int, name: str) -> str:
            room = size - length
            offset = dice.pick(0, dice.randint(0, room), dice.randint(0, room) & -4, f"(x & {dice.randint(0, room)})")
            return f"(char*)&{name} + {offset}"

        lines = [f"{outer} a = {{x, {{{{1}}, y}}}}, b = {{}}, "
                 f"*p = {dice.pick('&a', '&b', 'x & 2 ? &a : &b', f'&kept{outer}')};",
                 dice.maybe(40, "scramble(&b, sizeof b, y);"), "scramble(outside, sizeof outside, 5);"]
        for _ in dice.times(2, 9):
            length = dice.pick(1, 2, 4, 8, 16, dice.randint(0, size), size)
            amount = dice.pick(length, length, length, f"(y & {length})")
            to, source = dice.sample(["a", "b", f"kept{outer}", "outside"], 2)
            a, b, c = dice.choices(objects, k=3)
            line = dice.pick(f"__builtin_memcpy({place(length, to)}, {place(length, source)}, {amount});",
                             f"__builtin_memmove({place(length, a)}, {place(length, dice.pick(a, b))}, {amount});",
                             f"__builtin_memset({place(length, a)}, {dice.pick(0, 0, 255, 0x1a5, 'x')}, {amount});",
                             f"y ^= !__builtin_memcmp({place(length, a)}, {place(length, b)}, {amount});",
                             f"{a} = {b};", f"{part()} = {part()};", f"{a} = pass{outer}({b}, &{c});",
                             # gcc fills the target in place, and misses that a pointer may lead to it.
                             f"{a} = ({outer}){{{scalar()}, {part()}, {{{part()}}}}};".replace("(*p)", "a"),
                             f"{scalar()} = {self.value([scalar(), scalar(), 'x'], 1)};", f"y ^= {scalar()};")
            lines.append(dice.pick(*[""] * 6, "if (x & 4) ", "for (int i = 0; i < (x & 3); ++i) ") + line)
        seen = [dice.pick(f"digest(&{name}, {size})", scalar(), scalar()) for name in objects[:3]]
        return "\n".join([*lines, f"show({'), show('.join(seen)}), show(digest(outside, {size}));", "return y;"])

    def vectors(self) -> str:
        dice = self.dice
        lane = dice.choice(WORDS)
        is_real = lane.bits >= 32 and dice.chance(35)
        size = max(dice.pick(4, 8, 16, 16, 16, 32), lane.bits // 4)
        lanes, name = size * 8 // lane.bits, self.fresh("V")
        element = ("float" if lane.bits == 32 else "double") if is_real else lane.name
        for suffix, kind in ("", element), ("u", lane.unsigned.name), ("s", WORDS[WORDS.index(lane.unsigned) - 1].name):
            self.helpers.append(f"typedef {kind} {name}{suffix} __attribute__((vector_size({size})));")
        self.helpers.append(f"{self.linkage()} {name} pass{name}({name} a, {name} b) {{ b[0] = a[1]; return b; }}")

        def scalar() -> str:
            value = dice.pick("x", "y", dice.literal(lane))
            return f"({element})({f'(signed char){value} | 1' if is_real else value})"

        def vector(depth: int) -> str:
            if depth == 0:
                return dice.pick("a", "b", "a", "b", f"({name}){{{', '.join(scalar() for _ in dice.times(1, lanes))}}}")
            a, b = vector(depth - 1), vector(dice.randrange(depth))
            order = ", ".join(str(dice.randrange(2 * lanes)) for _ in range(lanes))
            mask = f"({name}u)({a} {dice.choice(COMPARISONS)} {b})"
            choices = [f"__builtin_shuffle({a}, {dice.maybe(50, f'{b}, ')}"
                       f"({name}u){{{order}}}{dice.maybe(30, ' + (unsigned char)x')})",
                       f"__builtin_shufflevector({a}, {b}, {order})", f"({mask} & ({name}u){b})",
                       f"pass{name}({a}, {b})",
                       f"__builtin_convertvector(({name}{dice.choice('us')}){mask}, {name})"]
            if is_real:
                choices += [f"{a} {dice.choice('+-*')} {dice.pick(b, scalar())}"] * 3 + [f"-{a}", f"{a} / {scalar()}"]
            else:
                choices += [f"({name}u){a} {dice.choice('+-*&|^')} ({name}u){b}"] * 3
                choices += [f"~{a}", f"{a} {dice.choice('/%')} (({b} & 61) | 1)",
                            f"{a} {dice.choice('/%')} {dice.pick(2, 7, 16)}",
                            f"{a} >> {dice.pick(dice.randrange(lane.bits), f'({b} & 7)', f'({element})(y & 7)')}",
                            f"({name}u){a} << {dice.pick(dice.randrange(lane.bits), f'(({name}u){b} & 7)')}",
                            f"{a} ^ {scalar()}"]
            return f"(({name})({dice.choice(choices)}))"

        return (f"{name} a = {{{', '.join(scalar() for _ in range(lanes))}}}, b;\n"
                f"{'b = a * a - 3;' if is_real else 'scramble(&b, sizeof b, y);'}\na = {vector(2)};\n"
                f"b[{dice.pick(dice.randrange(lanes), f'x & {lanes - 1}')}] = "
                f"a[{dice.pick(dice.randrange(lanes), f'y & {lanes - 1}')}];\n"
                f"b = {vector(dice.randint(1, 2))};\ndump(&b, sizeof b);\nreturn 0;")

    def bit_fields(self) -> str:
        """In gcc's C, a bit-field wider than int has a type of its own width. A signed one must not overflow there."""
        dice = self.dice
        self.kind = dice.choice(INTEGERS[6:])
        wide = dice.pick(INTEGERS[7], INTEGERS[7], INTEGERS[9])
        widths = [dice.pick(31, 32, 33, 40, wide.bits - 1, dice.randint(1, wide.bits)) for _ in range(3)]
        signed = INTEGERS[INTEGERS.index(wide) - 1].name

        def operand(depth: int) -> str:
            if depth == 0:
                return dice.pick("s.a", "s.b", "s.a", "s.b", "s.c", "3", "-5", "(unsigned)y", "(unsigned long)x")
            a, b = operand(depth - 1), operand(dice.randrange(depth))
            # With this among its operands, arithmetic is never signed and narrow.
            return dice.pick(f"(s.u {dice.choice('+-*')} {a})", f"({a} {dice.choice('&|^')} {b})", f"(~{a})", "(-s.u)",
                             f"(s.u << {dice.randrange(33)})", f"({a} >> {dice.randrange(32)})",
                             f"({a} / ({b} & 125 | 1))",
                             f"({a} {dice.choice(COMPARISONS)} {b})", f"(x & 1 ? {a} : {b})", f"(0, {a})",
                             f"({a} ?: {b})", f"({{ {a}; }})", "(t.u = y)")

        update = dice.pick(f"t.u {dice.pick('+', '-', '*', '^')}= {operand(1)}", "++t.u", "t.u--",
                           f"t.u /= {operand(0)} | 1",
                           f"t.c %= {operand(0)} & 125 | 2")
        field = f"{wide.name} a : {widths[0]}, b : {widths[1]}, u : {dice.randint(max(33, *widths), wide.bits)}"
        return (f"struct {{ {field}; {signed} c : {widths[2]}; }} s = {{x, y, ~x, y}}, t = s;\n"
                f"show({operand(1)}), show({operand(1)} + 0.0 > 1e12), show(({update}) - 9);\nreturn {operand(2)};")

    def case(self) -> Case:
        dice = self.dice
        self.kind, self.helpers, self.inputs = dice.choice(INTEGERS), [], []
        body = dice.pick(self.arithmetic, self.switch, self.tail_calls, self.copies, self.copies, self.vectors,
                         self.bit_fields)()
        name, kind = self.fresh("f"), self.kind
        inputs = [value for value in self.inputs if kind.least <= value <= kind.greatest] + [dice.value(kind)
                                                                                             for _ in range(5)]
        table = ", ".join(f"{{{kind.literal(x)}, {dice.literal(kind)}}}" for x in inputs)
        return Case(f"static const {kind.name} in[][2] = {{{table}}};\nshow({name}(in[0][0], in[0][1]));\n"
                    f"for (int i = zero; i < {len(inputs)}; ++i) show({name}(in[i][0], in[i][1]));",
                    "\n".join([*self.helpers,
                               f"{self.linkage()} {kind.name} {name}({kind.name} x, {kind.name} y) {{\n{body}\n}}"]))
