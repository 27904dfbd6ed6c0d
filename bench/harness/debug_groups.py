"""What -g adds to an optimized compile."""

from functools import partial

from .groups import Bench, Group
from .projects import GOOGLETEST, LUA, SQLITE, Project
from .race import Race


def optimized_debug_cost(bench: Bench, project: Project) -> Race:
    return bench.compile_race(project, ["-c", "-O2", "-g"], {"without -g": [*bench.quern(project.is_cxx), "-c", "-O2"]})


def groups(bench: Bench) -> dict[str, Group]:
    races = {project.name: partial(optimized_debug_cost, bench, project) for project in (SQLITE, LUA, GOOGLETEST)}
    return {"debug-O2": Group("The cost of -g at -O2", dict(races))}
