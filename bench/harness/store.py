"""Things that are slow to make and do not depend on Quern: source trees, and what the peers build from them."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from oracle.cache import CACHE

ROOT = Path(__file__).resolve().parents[2]
Command = list[str]


class Failure(Exception):
    """A command failed, or a result was wrong. The benchmark is reported as failed and the others go on."""


def execute(command: Command, folder: Path) -> subprocess.CompletedProcess[bytes]:
    try:
        result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False,
                                env=os.environ | {"MAKEFLAGS": ""})
    except FileNotFoundError as error:
        raise Failure(str(error)) from None
    if result.returncode != 0:
        raise Failure(f"cd {folder}; {shlex.join(command)[:600]}\n{result.stderr.decode(errors='replace')[:1200]}")
    return result


def stored(name: str, recipe: object, make: Callable[[Path], object]) -> Path:
    """The path that `make` fills the first time that this name is asked for with this recipe."""
    folder = CACHE / "bench" / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder / name)
            (folder / "complete").touch()
    return folder / name
