"""Runs a command under limits of time and memory, and keeps what it printed."""

import math
import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# tests/run sets this. A sanitizer reserves terabytes, so it cannot start under a limit on memory.
IS_SANITIZED = "QUERN_SANITIZERS" in os.environ
MEMORY_LIMIT = "unlimited" if IS_SANITIZED else str(8 << 30)
OUTPUT_LIMIT = 1 << 30
TIMED_OUT = -1000
# A limit counts processor time, so that a busy machine changes no verdict. This much more may be spent waiting.
WAITING_TIME = 120


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: bytes
    stderr: str

    @property
    def crashed(self) -> bool:
        """For a compiler: it neither succeeded nor reported errors in the ordinary way."""
        return self.status not in (0, 1) or "internal error" in self.stderr

    def describe_status(self) -> str:
        if self.status == TIMED_OUT:
            return "timeout"
        return signal.Signals(-self.status).name if self.status < 0 else f"status {self.status}"

    def first_error(self) -> str:
        lines = self.stderr.splitlines()
        telling = [line for line in lines if "error" in line or "ssert" in line] or lines or [self.describe_status()]
        return telling[0][:240]


def run(command: list[str], folder: Path, timeout: float) -> Outcome:
    limited = ["prlimit", f"--data={MEMORY_LIMIT}", f"--fsize={OUTPUT_LIMIT}", "--core=0",
               f"--cpu={math.ceil(timeout)}:unlimited", *command]
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        with subprocess.Popen(limited, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr,
                              process_group=0, env=os.environ | {"LC_ALL": "C"}) as process:
            try:
                status = process.wait(timeout + WAITING_TIME)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                status = TIMED_OUT
        stdout.seek(0)
        stderr.seek(0)
        if status == -signal.SIGXCPU:
            status = TIMED_OUT
        return Outcome(status, stdout.read(), stderr.read(1 << 16).decode(errors="replace"))
