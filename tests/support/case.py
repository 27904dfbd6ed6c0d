"""Reads what a test case expects out of its comments, and writes golden text back into them."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

KEYWORDS = ("MODE", "OPTIONS", "LEVELS", "WITH", "WITH-GCC", "COMMAND", "ARGUMENTS", "STATUS", "OUTPUT", "STDERR",
            "CONTAINS", "LACKS", "SKIP-ENGINE", "TARGET")
DIRECTIVE = re.compile(rf"(?P<opener>\s*(?://|/\*|#|;)) (?P<keyword>{'|'.join(KEYWORDS)}): ?(?P<text>.*)")
MARKER = re.compile(r"(?://|/\*|#|;) (?P<severity>error|warning|note)(?:@(?P<offset>[-+]\d+|\*))?:")


@dataclass(frozen=True)
class Marker:
    """A diagnostic that the case expects. Without a line it may be anywhere, in any file."""

    line: int | None
    severity: str
    text: str


def read_lines(path: Path) -> list[str]:
    return path.read_bytes().decode(errors="surrogateescape").split("\n")


def markers_on(line: str, number: int) -> list[Marker]:
    matches = list(MARKER.finditer(line))
    ends = [match.start() for match in matches[1:]] + [len(line)]
    markers = []
    for match, end in zip(matches, ends):
        offset = match["offset"]
        text = line[match.end():end].split("*/")[0].strip()
        markers.append(Marker(None if offset == "*" else number + int(offset or 0), match["severity"], text))
    return markers


@dataclass
class Case:
    path: Path
    directives: dict[str, list[str]] = field(default_factory=dict)
    markers: list[Marker] = field(default_factory=list)

    @staticmethod
    def read(path: Path) -> "Case":
        case = Case(path)
        for number, line in enumerate(read_lines(path), start=1):
            if match := DIRECTIVE.fullmatch(line):
                text = match["text"].rstrip()
                if match["opener"].endswith("/*"):
                    text = text.removesuffix("*/").rstrip()
                case.directives.setdefault(match["keyword"], []).append(text)
            else:
                case.markers += markers_on(line, number)
        return case

    def lines(self, keyword: str) -> list[str]:
        return self.directives.get(keyword, [])

    def words(self, keyword: str) -> list[str]:
        return shlex.split(" ".join(self.lines(keyword)))

    @property
    def skipped(self) -> set[str]:
        """A line names an engine, `run` for all those of `quern run`, or `sanitized`, and then gives the reason."""
        return {line.split()[0] for line in self.lines("SKIP-ENGINE")}

    def skips(self, engine: str) -> bool:
        return engine.removeprefix("hot-") in self.skipped or ("run" in self.skipped and engine != "built")

    @property
    def expects_errors(self) -> bool:
        return any(marker.severity == "error" for marker in self.markers)

    @property
    def mode(self) -> str:
        return " ".join(self.words("MODE")) or ("compile" if self.markers else "run")

    @property
    def is_program(self) -> bool:
        return self.mode == "run" and not self.lines("COMMAND")

    @property
    def status(self) -> int:
        return int(self.lines("STATUS")[0]) if self.lines("STATUS") else int(self.expects_errors)

    @property
    def golden_file(self) -> Path:
        return self.path.with_suffix(".expected")

    def golden(self, keyword: str) -> list[str] | None:
        """The lines that a stream must equal, or None if the case does not say."""
        if keyword == "OUTPUT" and self.golden_file.exists():
            return significant_lines("\n".join(read_lines(self.golden_file)))
        return significant_lines("\n".join(self.lines(keyword))) if keyword in self.directives else None

    def update_golden(self, keyword: str, golden: list[str]) -> None:
        if keyword == "OUTPUT" and self.golden_file.exists():
            self.golden_file.write_text("".join(line + "\n" for line in golden), errors="surrogateescape")
            return
        updated: list[str] = []
        pending = golden or [""]
        for line in read_lines(self.path):
            match = DIRECTIVE.fullmatch(line)
            if not match or match["keyword"] != keyword:
                updated.append(line)
                continue
            closer = " */" if match["opener"].endswith("/*") else ""
            updated += [f"{match['opener']} {keyword}: {text}".rstrip() + closer for text in pending]
            pending = []
        self.path.write_text("\n".join(updated), errors="surrogateescape")


def significant_lines(text: str) -> list[str]:
    """Golden text ignores white space at the end of a line, and blank lines at either end."""
    return [line.rstrip() for line in text.rstrip().lstrip("\n").split("\n")] if text.strip() else []
