"""How to build for a target and run its programs on this machine."""

import platform
from dataclasses import dataclass

HOST_TRIPLE = f"{platform.machine()}-linux-gnu"


@dataclass(frozen=True)
class Target:
    triple: str = HOST_TRIPLE

    @property
    def is_host(self) -> bool:
        return self.triple == HOST_TRIPLE

    @property
    def processor(self) -> str:
        return self.triple.split("-")[0]

    def gnu_tool(self, name: str) -> str:
        return name if self.is_host else f"{self.triple}-{name}"

    @property
    def quern_options(self) -> list[str]:
        return [] if self.is_host else [f"--target={self.triple}"]

    @property
    def emulator(self) -> list[str]:
        """The words that go before a program's own."""
        return [] if self.is_host else [f"qemu-{self.processor}", "-L", f"/usr/{self.triple}"]
