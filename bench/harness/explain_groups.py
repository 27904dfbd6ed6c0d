"""What a report of quern explain costs, beside the plain build of the same program."""

from functools import partial

from .groups import Bench, Group
from .projects import LUA
from .race import Race


def report_on_lua(bench: Bench, level: str) -> Race:
    quern, arguments = str(bench.bin / "quern"), [level, "-w", *LUA.options.split(), *LUA.sources(), "-lm", "-o"]
    return Race(LUA.tree(), {"explain": [[quern, "explain", *arguments, str(bench.scratch / f"lua{level}.html")]],
                             "cc": [[quern, "cc", *arguments, str(bench.scratch / "lua")]]})


def groups(bench: Bench) -> dict[str, Group]:
    return {"explain": Group("A report, beside the plain build",
                             {f"lua{level}": partial(report_on_lua, bench, level) for level in ("-O0", "-O2")})}
