"""Floating point: each expression is folded by the front end, left to the optimizer, and computed at run time.

Results are compared bit for bit, apart from the sign and payload of a NaN, which nothing defines.
"""

from dataclasses import dataclass

from oracle.target import Target

from .dice import INTEGERS, Integer
from .program import Case, Generator


@dataclass(frozen=True)
class Real:
    name: str
    suffix: str
    precision: int
    max_exponent: int
    library_suffix: str | None  # as in sqrtf


FLOAT = Real("float", "f", 24, 127, "f")
DOUBLE = Real("double", "", 53, 1023, "")
HALF = Real("_Float16", "f16", 11, 15, None)
QUAD = Real("_Float128", "f128", 113, 16383, "f128")
EXACT_UNARY = ["sqrt", "fabs", "floor", "ceil", "trunc", "round", "rint", "nearbyint"]
EXACT_BINARY = ["fmod", "remainder", "fdim", "nextafter"]
# The library may be off by a bit, so these are compared only where both compilers must fold them.
ROUNDED = ["sin", "cos", "tan", "asin", "acos", "atan", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "cbrt",
           "sinh", "cosh", "tanh", "erf", "erfc", "tgamma"]
TESTS = ["isnan", "isinf", "isfinite", "isnormal"]
QUIET_COMPARISONS = ["isgreater", "isgreaterequal", "isless", "islessequal", "islessgreater", "isunordered"]


class Floats(Generator):
    languages = ("c", "c", "c++")
    options = ("-ffp-contract=off",)

    def __init__(self, seed: int, target: Target) -> None:
        super().__init__(seed, target)
        extended = Real("long double", "L", 64 if target.processor == "x86_64" else 113, 16383, "l")
        self.reals = [FLOAT, DOUBLE, extended] * 2 + ([] if self.is_cxx else [QUAD])
        self.reals += [HALF] if not self.is_cxx or target.processor == "x86_64" else []
        self.operands: list[tuple[str, str]] = []  # the type and value of each {} of the expression being made
        self.is_constant = True
        for kind in dict.fromkeys(self.reals):
            size = 10 if kind.precision == 64 else "sizeof x"
            self.prelude += (f'static void show{kind.suffix}_real({kind.name} x) {{\n'
                             f'  if (x != x) printf(" nan"); else dump(&x, {size});\n}}\n')

    def literal(self, kind: Real) -> str:
        dice, bits, top = self.dice, kind.precision, kind.max_exponent
        sign = dice.maybe(35, "-")
        if dice.chance(8):
            return f"{sign}({kind.name})" + dice.pick("__builtin_inf()", '__builtin_nan("")')
        # Without a cast, gcc may keep more digits of a constant than _Float16 has.
        sign += f"({kind.name})" * (kind == HALF)
        if dice.chance(35):
            return sign + dice.pick("0.0", "0.0", "1.0", "1.0", "2.0", "0.5", "2.5", "3.0", "0.1", "1.5") + kind.suffix
        if dice.chance(25):
            exponent = dice.pick(0, dice.randint(-top - bits, top) * 3 // 10 - 1)
            return f"{sign}{dice.randrange(10)}.{dice.getrandbits(dice.pick(8, 60, 130))}e{exponent}{kind.suffix}"
        digits = 1 << bits - 1 | dice.pick(0, 1, (1 << bits) - 1, dice.getrandbits(bits), dice.getrandbits(bits))
        exponent = dice.pick(top, 1 - top, dice.randint(1 - top - bits, 1 - top), dice.randint(-4, 12), 0,
                             dice.pick(7, 8, 15, 23, 30, 31, 32, 52, 62, 63, 64, 126, 127), dice.randint(-top, top))
        return f"{sign}{digits:#x}p{min(exponent, top) - bits + 1}{kind.suffix}"

    def operand(self, name: str, value: str) -> str:
        self.operands.append((name, value))
        return f"{{{len(self.operands) - 1}}}"

    def leaf(self, kind: Real) -> str:
        same = [index for index, (name, _) in enumerate(self.operands) if name == kind.name]
        return f"{{{self.dice.choice(same)}}}" if same and self.dice.chance(20) else self.operand(kind.name,
                                                                                                  self.literal(kind))

    def near(self, kind: Real) -> Real:
        return self.dice.choice(self.reals) if self.dice.chance(15) else kind

    def real(self, kind: Real, depth: int) -> str:
        """Its type is mostly `kind`."""
        dice = self.dice
        if depth == 0:
            return self.leaf(kind)

        def inner() -> str:
            return self.real(self.near(kind), dice.randrange(depth))

        match dice.randrange(12):
            case 0:
                return f"(-{inner()})"
            case 1:
                return f"({kind.name}){self.real(dice.choice(self.reals), depth - 1)}"
            case 2:
                return f"({kind.name}){self.integer(dice.choice(INTEGERS), depth - 1)}"
            case 3:
                return f"({self.condition(kind, depth - 1)} ? {inner()} : {inner()})"
            case 4:
                a, b = self.leaf(kind), self.leaf(kind)
                arms = dice.pick(f"{a} : {b}", f"{b} : {a}", f"-{a} : {a}")
                return f"({a} {dice.pick('<', '>', '<=', '>=')} {b} ? {arms})"
            case 5 | 6 if kind.library_suffix is not None:
                return self.call(kind, inner())
            case 7:
                return f"({inner()} {dice.choice('+-*/')} {self.integer(dice.choice(INTEGERS), 0)})"
        return f"({inner()} {dice.choice('+-*/')} {inner()})"

    def call(self, kind: Real, first: str) -> str:
        dice = self.dice
        self.is_constant = False  # gcc folds no call that might set errno
        name, rest = dice.pick((dice.choice(EXACT_UNARY), ""), (dice.choice(EXACT_UNARY), ""), ("copysign", "y"),
                               (dice.choice(EXACT_BINARY), "y"), (dice.pick("fmin", "fmax"), "y"), ("fma", "yz"),
                               (dice.pick("ldexp", "scalbn"), "n"))
        arguments = [self.operand("int", str(dice.randint(-70, 70))) if letter == "n" else self.leaf(kind)
                     for letter in rest]
        has_builtin = kind != QUAD or name in EXACT_UNARY + ["copysign", "fmin", "fmax", "fma"]
        call = f"__builtin_{name}{kind.library_suffix if has_builtin else 'l'}({', '.join([first, *arguments])})"
        # Which of two zeros is the lesser is left open.
        return f"({call} + 0)" if name in ("fmin", "fmax") else call

    def condition(self, kind: Real, depth: int) -> str:
        dice = self.dice
        a = self.real(kind, depth)
        match dice.randrange(9):
            case 0:
                return f"!{a}"
            case 1:
                # gcc takes any converted integer for finite, though _Float16 has no room for most.
                test = dice.choice(TESTS)
                return f"!!__builtin_{'isnan' if kind == HALF else test}({a})"
            case 2:
                return f"__builtin_{dice.choice(QUIET_COMPARISONS)}({a}, {self.leaf(self.near(kind))})"
            case 3:
                return dice.pick(f"__builtin_fpclassify(0, 1, 2, 3, 4, {a})", f"__builtin_isinf_sign({a})")
            case 4:
                return f"({a} {dice.pick('&&', '||')} {dice.maybe(50, '!')}{self.condition(kind, 0)})"
            case 5:
                return f"({a} == {a} && __builtin_signbit({a}))"
        other = self.integer(dice.choice(INTEGERS), 0) if dice.chance(15) else self.leaf(self.near(kind))
        return f"{dice.maybe(25, '!')}({a} {dice.pick('<', '>', '<=', '>=', '==', '!=')} {other})"

    def integer(self, kind: Integer, depth: int) -> str:
        if depth == 0:
            return self.operand(kind.name, self.dice.literal(kind))
        source = self.dice.choice(self.reals)
        if self.dice.chance(40):
            return f"({kind.name}){self.condition(source, depth - 1)}"
        x = self.real(source, depth - 1)
        above = f">= -0x1p{kind.bits - 1}" if kind.is_signed else "> -1.0"
        return f"({x} {above} && {x} < 0x1p{kind.bits - kind.is_signed} ? ({kind.name}){x} : ({kind.name})7)"

    def complex(self, kind: Real, depth: int) -> str:
        dice = self.dice
        if depth == 0:
            parts = [f"({kind.name}){self.literal(kind)}" for _ in "xy"]
            if self.is_cxx:
                return self.operand(f"_Complex {kind.name}", f"complex{kind.suffix}{{{', '.join(parts)}}}")
            return self.operand(f"_Complex {kind.name}", f"__builtin_complex({', '.join(parts)})")
        a = self.complex(kind, depth - 1)
        match dice.randrange(7):
            case 0:
                return f"({dice.choice('-~')}{a})"
            case 1:
                return f"(_Complex {kind.name}){self.complex(self.complex_part(), depth - 1)}"
            case 2:
                return f"({a} {dice.pick('==', '!=')} {self.complex(kind, 0)} ? {a} : -{a})"
            case 3 if not self.is_cxx:
                # gcc folds these as if the real operand were complex, which changes the signs of zeros.
                self.is_constant = False
                x = self.leaf(kind)
                return dice.pick(f"({a} {dice.choice('+-*/')} {x})", f"({x} {dice.choice('+-*')} {a})")
            case 4 | 5:
                # gcc rounds a folded product only once, and libgcc several times.
                self.is_constant = False
                return f"({a} {dice.choice('*/')} {self.complex(kind, 0)})"
        return f"({a} {dice.choice('+-')} {self.complex(kind, 0)})"

    def complex_part(self) -> Real:
        return self.dice.choice([kind for kind in self.reals if kind != HALF or not self.is_cxx])

    def rounded_call(self) -> Case:
        kind = self.dice.choice(self.reals[:3])
        name, count = self.dice.choice([*((name, 1) for name in ROUNDED + EXACT_UNARY + ["logb", "ilogb", "lround"]),
                                        *((name, 2) for name in EXACT_BINARY + ["pow", "atan2", "hypot"]), ("fma", 3)])
        arguments = [f"{self.dice.uniform(0.01, 0.99)}{kind.suffix}" for _ in range(count)]
        return Case(f"static {kind.name} folded = __builtin_{name}{kind.library_suffix}({', '.join(arguments)});\n"
                    f"show{kind.suffix}_real(folded);")

    def case(self) -> Case:
        dice = self.dice
        if dice.chance(6):
            return self.rounded_call()
        self.operands, self.is_constant = [], True
        is_complex = dice.chance(15)
        kind = self.complex_part() if is_complex else dice.choice(self.reals)
        shown = f"show{kind.suffix}_real(r);"
        if is_complex:
            name, text = f"_Complex {kind.name}", self.complex(kind, dice.randint(1, 2))
            shown = f"show{kind.suffix}_real(__real__ r), show{kind.suffix}_real(__imag__ r);"
        elif dice.chance(35):
            integer = dice.choice(INTEGERS)
            name, text, shown = integer.name, self.integer(integer, dice.randint(1, 2)), "show(r);"
        else:
            name, text = kind.name, self.real(kind, dice.randint(1, 3))

        values = [f"({value})" for _, value in self.operands]
        known = [f"k{index}" for index in range(len(values))]
        # Constants among unknown operands invite the rules of algebra, few of which hold.
        unknown = [values[index] if index and dice.chance(35) and not is_complex else f"v{index}"
                   for index in range(len(values))]
        lines = [f"{type_name} k{index} = {value}; volatile {type_name} u{index} = k{index}; "
                 f"{type_name} v{index} = u{index};"
                 for index, (type_name, value) in enumerate(self.operands)]
        lines += [f"{{ static {name} r = {text.format(*values)}; {shown} }}"] * self.is_constant
        update = f"r {dice.choice('+-*/')}= {unknown[0]}; {shown} r{dice.pick('++', '--')}; {shown}"
        update = dice.maybe(20, update) if name == kind.name and "Complex" not in self.operands[0][0] else ""
        lines += [f"{{ {name} r = {text.format(*known)}; {shown} }}",
                  f"{{ {name} r = {text.format(*unknown)}; {shown} {update} }}"]
        typedefs = "".join(f"typedef _Complex {part.name} complex{part.suffix}; " for part in self.reals[:3])
        return Case((typedefs if is_complex and self.is_cxx else "") + "\n".join(lines))
