"""Macro expansion and the arithmetic of #if. Only the tokens that come out are compared."""

from dataclasses import dataclass

from .program import Case, Form, Generator

PRELUDE = """\
#define EMPTY
#define NOTHING()
#define OPEN (
#define CLOSE )
#define COMMA ,
#define SAME(...) __VA_ARGS__
#define QUOTE(...) #__VA_ARGS__
#define SPELL(...) QUOTE(__VA_ARGS__)
#define LATER(name) name NOTHING()
#define ONE 1
"""
WORDS = ["p", "q", "L", "e", "1", "20", "EMPTY"]
OTHER_TOKENS = ["+", "-", "<", "=", ">", "&", "/", "*", ".", '"s"', '"\\\\\\n"', "'\"'", "COMMA"]
NUMBERS = ["0", "1", "2", "7", "63", "0u", "1u", "010", "0x7fffffff", "0x80000000", "4294967296", "0xffffffffffffffff",
           "9223372036854775807", "0x8000000000000000", "3ll", "5UL", "0b101", "'a'", "'\\377'", "'\\0'", "L'\\xff'",
           "u'x'", "U'x'", "'ab'", "ONE", "missing", "true", "defined ONE", "defined(missing)", "SAME(2)"]
OPERATORS = ["+", "-", "*", "&", "|", "^", "<", ">", "<=", ">=", "==", "!=", "&&", "||"]


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: list[str] | None  # an object-like macro has none
    rest: str = ""  # the name of its variable arguments


class Macros(Generator):
    usual_cases = 600
    form = Form.TEXT
    prelude = PRELUDE
    asks_clang = True
    macros: list[Macro]

    def joined(self, pieces: list[str]) -> str:
        """Blanks vary where they may, since # shows them."""
        text = ""
        for piece in pieces:
            is_needed = text and piece and text[-1] not in "()," and piece[0] not in "(),"
            text += (self.dice.pick(" ", " ", " /**/ ") if is_needed or self.dice.chance(30) else "") + piece
        return text

    def invocation(self, owner: Macro | None, depth: int) -> str:
        dice = self.dice
        macro = dice.choice(self.macros)
        if macro.parameters is None or dice.chance(12):
            return macro.name
        count = len(macro.parameters) + (dice.randint(0, 2) if macro.rest else 0)
        arguments = ",".join(self.sequence(owner, depth - 1, 2) for _ in range(count))
        return dice.pick(*[f"{macro.name}{dice.maybe(20, ' ')}({arguments})"] * 8, f"LATER({macro.name})({arguments})",
                         f"SAME({macro.name} OPEN {arguments} CLOSE)", f"SAME({macro.name})({arguments})",
                         f"{macro.name} EMPTY ({arguments})",
                         f"{macro.name[0]} ## {macro.name[1:]}({arguments})" if owner else "")

    def piece(self, owner: Macro | None, depth: int) -> str:
        dice = self.dice
        rest = owner.rest if owner else ""
        parameters = [*(owner and owner.parameters or []), *filter(None, [rest])]

        def optional() -> str:
            return f"__VA_OPT__({self.sequence(owner and Macro(owner.name, parameters), depth - 1, 3)})"

        def operand() -> str:
            if rest == "__VA_ARGS__" and dice.chance(20):
                return optional()
            return dice.choice(parameters if parameters and dice.chance(70) else WORDS)

        match dice.randrange(14):
            case 0 | 1 | 2 if parameters:
                return operand()
            case 3 if parameters:
                return "#" + (optional() if rest == "__VA_ARGS__" and dice.chance(30) else dice.choice(parameters))
            case 4 if owner:
                return " ## ".join(operand() for _ in dice.times(2, 3))
            case 5 if rest:
                return f"(p , ## {rest})"
            case 6 | 7 | 8 | 9 if depth > 0:
                return self.invocation(owner, depth)
            case 10 if depth > 0:
                return f"{dice.pick('', '', 'SAME', 'SPELL', 'QUOTE')}({self.sequence(owner, depth - 1, 3)})"
            case 11:
                return dice.choice(OTHER_TOKENS)
            case 12:
                return dice.choice(self.macros).name
        return dice.choice(WORDS)

    def sequence(self, owner: Macro | None, depth: int, most: int) -> str:
        return self.joined([self.piece(owner, depth) for _ in self.dice.times(0, most)])

    def expansion_case(self) -> Case:
        dice = self.dice
        self.macros = []
        for _ in dice.times(1, 4):
            parameters = None if dice.chance(25) else list("abc"[:dice.randint(0, 3)])
            rest = "" if parameters is None else dice.pick("", "", "", "__VA_ARGS__", "__VA_ARGS__", "rest")
            self.macros.append(Macro(self.fresh("M"), parameters, rest))
        lines = []
        for macro in self.macros:
            dots = [macro.rest.replace("__VA_ARGS__", "") + "..."] * bool(macro.rest)
            head = "" if macro.parameters is None else f"({', '.join(macro.parameters + dots)})"
            lines.append(f"#define {macro.name}{head} {self.sequence(macro, 2, 4)}")
        uses = [dice.pick("{}", "{}", "SAME({})", "SPELL({})").format(self.invocation(None, 2)) for _ in range(3)]
        return Case("".join(f"; {use} ;\n" for use in uses), "\n".join(lines))

    def expression(self, depth: int) -> str:
        dice = self.dice
        if depth == 0:
            return dice.choice(NUMBERS)
        a, b = self.expression(depth - 1), self.expression(dice.randrange(depth))
        text = dice.pick(*[f"{a} {dice.choice(OPERATORS)} {b}"] * 4, f"{dice.choice('-~!+')} {a}", f"- {a}",
                         f"{a} ? {b} : {self.expression(0)}", f"{a} {dice.choice('/%')} (({b}) | 1)",
                         f"(({a}) {dice.pick('<<', '>>')} (({b}) & 63))", f"(0 && 1 / 0 || {a})", f"(1 ? {a} : 0u % 0)")
        return f"({text})" if dice.chance(60) else text

    def condition_case(self) -> Case:
        value = f"({self.expression(self.dice.randint(1, 4))})"
        tests = [value, f"{value} < 0", f"{value} * 0 - 1 < 0", f"{value} % 3", f"{value} % 1021 & 1"]
        tests += [f"{value} >> {bit} & 1" for bit in (0, 1, self.dice.randrange(64), 63)]
        return Case("".join(f"#if {test}\nyes\n#else\nno\n#endif\n" for test in tests))

    def case(self) -> Case:
        return self.condition_case() if self.dice.chance(20) else self.expansion_case()
