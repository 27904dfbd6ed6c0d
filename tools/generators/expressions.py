"""Integer expressions whose behaviour is defined whatever their operands hold."""

from .dice import INTEGERS, Dice, Integer

COMPARISONS = ["<", ">", "<=", ">=", "==", "!="]


def expression(dice: Dice, kind: Integer, operands: list[str], depth: int, is_plain: bool = False) -> str:
    """It has the type `kind`, apart from promotion. A plain one keeps to what vector instructions can do."""
    if depth <= 0:
        return f"({kind.name}){dice.choice(operands)}" if dice.chance(85) else dice.literal(kind)
    a, b = (expression(dice, kind, operands, inner, is_plain) for inner in (depth - 1, dice.randrange(depth)))
    wrapping = f"({kind.unsigned.name if kind.bits > 32 else 'unsigned'})"
    shift = dice.randrange(1, kind.bits)
    match dice.randrange(9 if is_plain else 16):
        case 0 | 1 | 2:
            text = f"{wrapping}{a} {dice.choice('+-*')} {b}"
        case 3 | 4:
            text = f"{a} {dice.choice('&|^')} {b}"
        case 5:
            text = dice.pick(f"{a} >> {shift}", f"{wrapping}{a} << {shift}")
        case 6:
            text = dice.pick(f"~{a}", f"-{wrapping}{a}", f"{a} < 0 ? -{wrapping}{a} : {a}")
        case 7:
            text = f"{a} {dice.choice(COMPARISONS)} {b}{dice.pick('', f' ? {a} : {b}')}"
        case 8:
            text = f"{a} {dice.choice(COMPARISONS)} {dice.literal(kind)} ? {b} : {expression(dice, kind, operands, 0)}"
        case 9:
            divisor = dice.value(kind)
            text = f"{a} {dice.choice('/%')} {kind.literal(divisor if divisor not in (0, -1) else 7)}"
        case 10:
            text = f"{a} {dice.choice('/%')} (({b} & ~2) | 1)"
        case 11:
            text = dice.pick(f"{a} >> ({b} & {kind.bits - 1})", f"{wrapping}{a} << ({b} & {kind.bits - 1})")
        case 12:
            text = f"{wrapping}{a} << {shift} | ({kind.unsigned.name}){a} >> {kind.bits - shift}"
        case 13:
            other = expression(dice, dice.choice(INTEGERS), operands, 0)
            text = dice.pick(f"__builtin_{dice.pick('add', 'sub', 'mul')}_overflow_p({a}, {other}, ({kind.name})0)",
                             f"__builtin_{dice.pick('popcountl', 'parityl', 'ffsl')}({a})",
                             f"__builtin_bswap{dice.pick(16, 32, 64)}({a})",
                             f"__builtin_{dice.pick('clzl', 'ctzl')}({a} | {1 << shift % 63})",
                             f"(unsigned __int128){a} * {other} >> {dice.pick(32, 64, 65)}")
        case _:
            text = expression(dice, dice.choice(INTEGERS), operands, depth - 1)
    return f"({kind.name})({text})"
