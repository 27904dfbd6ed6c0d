"""The programs that are compiled and run: what their sources are, and how to compile them by hand."""

from dataclasses import dataclass
from pathlib import Path

from .store import ROOT, Command, execute, stored

OWN = ROOT / "bench" / "workloads"


@dataclass(frozen=True)
class Project:
    name: str
    package: str  # the Debian source package, or nothing for a program of our own
    patterns: str  # the sources
    options: str = ""
    excluded: str = ""  # words in the names of sources that are left out
    prepare: str = ""  # a script that generates sources and headers
    is_cxx: bool = False

    def unpack(self, folder: Path) -> None:
        execute([str(ROOT / "tools" / "debian-source"), self.package, str(folder)], folder.parent)

    def tree(self) -> Path:
        def make(folder: Path) -> None:
            self.unpack(folder)
            execute(["bash", "-ec", self.prepare], folder)

        return stored(self.package, self.prepare, make) if self.package else OWN

    def sources(self) -> list[str]:
        tree = self.tree()
        names = [str(path.relative_to(tree)) for glob in self.patterns.split() for path in sorted(tree.glob(glob))]
        return [name for name in names if not any(word in name for word in self.excluded.split())]

    def compile_commands(self, compiler: Command, scratch: Path, more_sources: list[str]) -> list[Command]:
        """One command for each source. Each ends with the name of its output."""
        return [[*compiler, "-w", *self.options.split(), source, "-o", str(scratch / f"{number}-{Path(source).stem}.o")]
                for number, source in enumerate(self.sources() + more_sources)]


SQLITE = Project("sqlite", "sqlite3", "sqlite3.c", "-I. -D_GNU_SOURCE", prepare="./configure; make sqlite3.c")
LUA = Project("lua", "lua5.4", "src/*.c", "-DLUA_USE_LINUX", excluded="luac.c")
ZLIB = Project("zlib", "zlib", "*.c", "-I. -DHAVE_UNISTD_H")
BZIP2 = Project("bzip2", "bzip2", "blocksort.c bzlib.c *compress.c *table.c huffman.c", "-I.")
LZ4 = Project("lz4", "lz4", "lib/lz4.c lib/lz4hc.c lib/xxhash.c", "-Ilib")
PCRE2 = Project("pcre2", "pcre2", "src/pcre2_*.c", "-Isrc -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE",
                excluded="dftables fuzzsupport jit_match jit_misc jit_test printint ucptables",
                prepare="cd src; cp config.h.generic config.h; cp pcre2.h.generic pcre2.h; "
                        "cp pcre2_chartables.c.dist pcre2_chartables.c")
JQ = Project("jq", "jq", "src/*.c",
             "-I. -D_GNU_SOURCE -DIEEE_8087 -DHAVE_MEMMEM -DHAVE_ISATTY -DHAVE_FLOOR -DHAVE_SQRT",
             excluded="inject_errors",
             prepare=r"""echo '#define JQ_VERSION "1.6"' >src/version.h
                         sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' src/builtin.jq >src/builtin.inc""")
NUMERIC = Project("numeric", "", "numeric.c")

CONTAINERS = Project("containers", "", "containers.cpp", is_cxx=True)
TINYXML2 = Project("tinyxml2", "tinyxml2", "tinyxml2.cpp xmltest.cpp", is_cxx=True)
PUGIXML = Project("pugixml", "pugixml", "src/pugixml.cpp", "-Isrc", is_cxx=True)
NINJA = Project("ninja", "ninja-build", "src/*.cc", excluded="test bench win32 .in.cc browse", is_cxx=True)
RE2 = Project("re2", "re2", "re2/*.cc util/rune.cc util/strutil.cc", "-I.", is_cxx=True,
              prepare="patch -p1 -i debian/patches/debian-unicode-data.patch; export PATH=/usr/bin:$PATH; "
                      "make REBUILD_TABLES=1 re2/perl_groups.cc re2/unicode_casefold.cc re2/unicode_groups.cc")
LEVELDB = Project("leveldb", "leveldb", "db/*.cc table/*.cc util/*.cc", "-I. -Iinclude -DLEVELDB_PLATFORM_POSIX",
                  excluded="test windows", is_cxx=True)
GOOGLETEST = Project("googletest", "googletest", "googletest/src/gtest-all.cc googletest/src/gtest_main.cc "
                     "googletest/test/gtest_unittest.cc", "-Igoogletest -Igoogletest/include", is_cxx=True)
FMT = Project("fmt", "fmtlib", "src/format.cc src/os.cc", "-Iinclude", is_cxx=True)
CXX_PROJECTS = [TINYXML2, PUGIXML, NINJA, RE2, LEVELDB, GOOGLETEST, FMT]


@dataclass(frozen=True)
class Workload:
    name: str
    project: Project
    main: str = ""  # a source with main(), if the project has none
    arguments: str = ""  # {own} is the folder of our workloads, and {text} a large text file
    checked: str = ""  # if the output holds timings: the words on the lines that must agree with gcc's

    def main_sources(self) -> list[str]:
        return [self.main.format(own=OWN)] if self.main else []

    def command(self, program: Path) -> Command:
        text = SQLITE.tree() / "sqlite3.c" if "{text}" in self.arguments else None
        return [str(program)] + [word.format(own=OWN, text=text) for word in self.arguments.split()]


WORKLOADS = [
    Workload("sqlite", SQLITE, "test/speedtest1.c", "--size 15 --verify --memdb", checked="Verification Hash"),
    Workload("lua-compute", LUA, arguments="{own}/compute.lua"),
    Workload("lua-objects", LUA, arguments="{own}/objects.lua"),
    Workload("zlib", ZLIB, "{own}/zlib_round_trip.c", "{text}"),
    Workload("bzip2", BZIP2, "{own}/bzip2_round_trip.c", "{text}"),
    Workload("lz4", LZ4, "{own}/lz4_round_trip.c", "{text}"),
    Workload("pcre2", PCRE2, "{own}/pcre2_search.c", "{text}"),
    Workload("jq", JQ, arguments="-n -c -f {own}/orders.jq"),
    Workload("numeric", NUMERIC),
    Workload("containers", CONTAINERS),
    Workload("re2", RE2, "{own}/re2_search.cpp", "{text}"),
    Workload("pugixml", PUGIXML, "{own}/pugixml_query.cpp"),
]
