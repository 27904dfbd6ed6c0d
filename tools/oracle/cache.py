"""Remembers gcc's answers between runs, since they do not change when Quern does."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "quern"
FOLDER = CACHE / "oracle"


def digest(*parts: bytes | str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def remembered(key: str, compute: Callable[[], str]) -> str:
    path = FOLDER / key[:2] / key[2:]
    if not path.exists():
        answer = compute()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
            file.write(answer)
        os.replace(file.name, path)
    return path.read_text()
