"""Splits C and C++ into tokens, closely enough for tools that rearrange them."""

import re

# A match without the group `token` is a comment or a directive.
PIECE = re.compile(r"""//[^\n]*|/\*.*?\*/|(?P<directive>^[ \t]*\#(?:\\\n|[^\n])*)
                     |(?P<token>(?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?P<word>[A-Za-z_]\w*)
                       |\.?\d(?:[eEpP][-+]|[\w.'])*|\.\.\.|<=>|<<=|>>=|->\*?|\.\*|::|\+\+|--|<<|>>|&&|\|\|
                       |[-+*/%&|^<>=!]=|\S)""",
                   re.VERBOSE | re.DOTALL | re.MULTILINE)
OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")
Span = tuple[int, int]


def split(text: str) -> list[str]:
    """A directive is one token, with the line breaks around it."""
    return [piece["token"] or f"\n{piece[0]}\n" for piece in PIECE.finditer(text)
            if piece["token"] or piece["directive"]]


def join(tokens: list[str]) -> str:
    return " ".join(tokens).replace(" ; ", " ;\n") + "\n"


def find_parts(tokens: list[str]) -> dict[str, list[Span]]:
    """The stretches with balanced brackets: statements and declarations under ";", the items of lists under ",", and
    whole groups under their opening bracket."""
    parts: dict[str, list[Span]] = {kind: [] for kind in (";", ",", *OPENING)}
    outer: list[tuple[int, int, int]] = []
    statement = item = 0
    for index, token in enumerate(tokens):
        after = index + 1
        if token in (",", ";", *CLOSING) and item < index:
            parts[","].append((item, index))
        if token in OPENING:
            outer.append((index, statement, item))
            statement = item = after
        elif token in CLOSING and outer:
            opening, statement, item = outer.pop()
            parts[tokens[opening]].append((opening, after))
        elif token in (",", "=", "return"):
            item = after
        following = tokens[after] if after < len(tokens) else ""
        if token == ";" or (token == "}" and following not in (";", ",", ".", "(", "else", "catch", *CLOSING[:2])):
            parts[";"].append((statement, after))
            statement = item = after
    return parts
