"""Makes each target's first inputs from our tests, and its dictionary from our tables.

The last byte of an input picks one of the target's commands in tests/fuzz/targets.cpp.
"""

import ctypes
import hashlib
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEEDS = ROOT / "tests" / "fuzz" / "seeds"
X86_64, AARCH64 = "--target=x86_64-linux-gnu", "--target=aarch64-linux-gnu"
# Other headers would take longer to read than many inputs do.
LIGHT_HEADERS = "stddef.h|stdarg.h|stdbool.h|stdalign.h|stdatomic.h|float.h|initializer_list|new|typeinfo"
# The tables, and what finds the words in them.
QUOTED, ROW_NAME = r'"([^"\s|]{2,24})"', r"(?m)^\s*[A-Z_]+\((\w+)"
C_WORDS = [("src/pp/tokens.def", QUOTED), ("src/front/sema/attributes.def", QUOTED), ("src/ast/builtins.def", QUOTED)]
WORDS = {
    "preprocessor": [("src/pp/*.def", QUOTED), ("src/pp/pragmas.cpp", QUOTED), ("src/pp/includes.cpp", QUOTED)],
    "c": C_WORDS,
    "c++": C_WORDS,
    "assembler": [("src/mc/**/*.def", QUOTED), ("src/mc/*/*_instructions.def", ROW_NAME),
                  ("src/mc/**/*parser.cpp", QUOTED), ("src/mc/parser/*_directives.cpp", QUOTED)],
    "objects": [("src/link/**/*", r'"([._][\w.-]{2,24})"')],
    "scripts": [("src/link/script.cpp", QUOTED), ("src/link/option_table.def", r'(?:\("|\|)([\w -]+)(?=[|"])'),
                ("src/driver/options.def", r'["|](-[\w+=,-]+)')],
    "bytecode": [("src/ir/*.def", QUOTED), ("src/ir/spelling.h", QUOTED), ("src/ir/type.h", QUOTED)],
}

Seed = tuple[bytes, int]


def dictionary(target: str) -> str:
    words = {word.lower() if pattern == ROW_NAME else word
             for files, pattern in WORDS[target] for path in ROOT.glob(files) if path.is_file()
             for word in re.findall(pattern, path.read_text())}
    return "".join(f'"{word}"\n' for word in sorted(words) if "\\" not in word)


def tests(*suffixes: str, folder: str = "") -> list[Path]:
    return sorted(path for path in (ROOT / "tests" / folder).glob("**/cases/**/*") if path.suffix in suffixes)


def pieces(text: bytes, most: int) -> Iterator[bytes]:
    """Cuts a text at empty lines outside braces, or failing that at any line."""
    while len(text) > most:
        cuts = [found.end() for found in re.finditer(rb"\n\n(?=\S)", text[:most])]
        cut = cuts[-1] if cuts else text.rfind(b"\n", 0, most) + 1 or most
        yield text[:cut]
        text = text[cut:]
    yield text


def bare(path: Path) -> bytes:
    text = re.sub(rb"(?m)(^|[ \t]+)// .*", b"", path.read_bytes())
    return re.sub(rb"(?m)^#include <(?!(%s)>).*\n" % LIGHT_HEADERS.encode(), b"", text)


def unpack_module(file: bytes) -> bytes:
    """The file has one module, which is a zstd frame at its end."""
    frame, module = file[file.index(b"\x28\xb5\x2f\xfd"):], ctypes.create_string_buffer(1 << 24)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_decompress(module, ctypes.c_size_t(len(module)), frame,
                                                       ctypes.c_size_t(len(frame)))
    return module[:size]  # type: ignore[return-value]


class Maker:
    """Runs an ordinary build of Quern in the scratch folder."""

    def __init__(self, quern: Path, folder: Path) -> None:
        self.quern, self.folder = quern, folder

    def make(self, output: str, tool: str, *arguments: str | Path) -> bytes:
        """Gives nothing if the command fails, as it does for the tests of errors."""
        path = self.folder / output
        path.unlink(missing_ok=True)
        words = [arguments[0], output, *arguments[1:]] if tool == "ar" else [*arguments, "-o", output]
        subprocess.run([self.quern, tool, *words], cwd=self.folder, capture_output=True, check=False)
        return path.read_bytes() if path.exists() else b""

    def companions(self) -> None:
        """The files that the commands name besides the input."""
        shutil.copy(SEEDS / "versions.map", self.folder)
        self.make("x86_64.o", "as", X86_64, SEEDS / "main.s")
        self.make("aarch64.o", "as", AARCH64, SEEDS / "main.s")
        self.make("peer.o", "cc", X86_64, "-c", "-fPIC", SEEDS / "peer.c")
        self.make("libpeer.a", "ar", "rcs", "peer.o")
        self.make("libpeer.so", "ld", "-shared", "-z", "noseparate-code", "--version-script=versions.map",
                  "--defsym=start_here=function", "peer.o")

    def compiled(self, most: int, *options: str) -> Iterator[bytes]:
        """What the smaller tests compile to."""
        for source in [SEEDS / "peer.c", *tests(".c", ".cpp", ".ir", ".s")]:
            if source.stat().st_size < most and b"#include <" not in source.read_bytes():
                yield self.make("made", "cc", *options, source)

    def assembler(self) -> Iterator[Seed]:
        for path in tests(".s", ".S", ".inc"):
            yield from ((piece, int("aarch64" in str(path))) for piece in pieces(path.read_bytes(), 600))
        for choice, options in enumerate([[X86_64, "-O2", "-masm=intel"], [AARCH64, "-O2"], [X86_64, "-g"]]):
            yield from ((text, choice % 2) for text in self.compiled(1500, "-S", *options))

    def objects(self) -> Iterator[Seed]:
        files = [(self.folder / name).read_bytes() for name in ("libpeer.a", "libpeer.so")]
        files += [self.make("made.a", "ar", "rcsT", "peer.o"), self.make("made", "ld", "x86_64.o", "libpeer.so", "-N")]
        shutil.copy(self.folder / "peer.o", self.folder / "a member with a long name.o")
        files.append(self.make("made.a", "ar", "rcS", "a member with a long name.o"))
        for target in X86_64, AARCH64:
            for options in ["-fno-pic", "-fcommon", "-g"], ["-fPIC", "-O2", "-ffunction-sections", "-g"]:
                files.append(self.make("made.o", "cc", target, "-c", *options, SEEDS / "peer.c"))
            files.append(self.make("made", "ld", "-r", "--compress-debug-sections=zlib", "made.o"))
            files.append(self.make("made", "ld", "-shared", "-z", "max-page-size=16", "made.o"))
        yield from ((file, choice) for file in files for choice in range(14))
        for target in X86_64, AARCH64:
            for index, file in enumerate(self.compiled(3500, "-c", "-O1", target)):
                yield from ((file, choice) for choice in (index % 7, 7 + index % 5))

    def bytecode(self) -> Iterator[Seed]:
        for choice, options in enumerate([["-O0"], ["-O1", "-g"], ["-O0", "-g"], ["-O2"], [AARCH64]]):
            for file in filter(None, self.compiled(3500, "--emit-bytecode", *options)):
                yield unpack_module(file), choice
        yield from ((path.read_bytes()[16:], 6) for path in tests(".qbc"))
        yield from ((piece, 7) for path in tests(".ir") for piece in pieces(re.sub(rb";.*\n", b"", bare(path)), 2000))

    def seeds(self, target: str, most: int) -> Iterator[Seed]:
        if target == "preprocessor":
            texts = [path.read_bytes() for path in tests(".c", ".cpp", ".S", ".h", ".sh", folder="pp")]
            return ((piece, choice) for text in texts for piece in pieces(text, 800) for choice in range(8))
        if target in ("c", "c++"):
            paths = tests(".c" if target == "c" else ".cpp")
            return ((piece, choice) for path in paths for piece in pieces(bare(path), most - 1) for choice in (0, 1))
        if target == "scripts":
            return ((path.read_bytes(), choice) for path in sorted(SEEDS.iterdir()) for choice in range(8))
        return {"assembler": self.assembler, "objects": self.objects, "bytecode": self.bytecode}[target]()

    def fill(self, corpus: Path, target: str, most: int) -> None:
        for contents, choice in self.seeds(target, most):
            if 0 < len(contents) < most:
                seed = contents + bytes([choice])
                (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
