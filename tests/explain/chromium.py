"""Drives headless Chromium through its debugging pipe, with a real mouse and keyboard, on local files only."""

import base64
import fcntl
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from types import TracebackType
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-extensions", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39,
             "ArrowDown": 40}


class Chromium:
    """One browser with one tab, the size of a laptop's screen."""

    def __init__(self, width: int = 1366, height: int = 768) -> None:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
        if not program:
            raise RuntimeError("chromium is not on PATH; CHROMIUM may name it")
        self.profile = tempfile.TemporaryDirectory(prefix="quern-chromium-", ignore_cleanup_errors=True)
        (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)]
        # Chromium cannot use its sandbox as root. It takes its commands on descriptor 3 and answers on 4.
        command = [program, *FLAGS, f"--user-data-dir={self.profile.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        self.process = subprocess.Popen(["bash", "-c", f'exec "$@" 3<&{ends[0]} 4>&{ends[1]}', "bash", *command],
                                        pass_fds=ends, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for end in (its_input, its_output, *ends):
            os.close(end)
        self.output, self.input = open(our_output, "wb"), open(our_input, "rb", buffering=0)
        self.pending = b""
        self.count = 0
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(width, height)

    def __enter__(self) -> "Chromium":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.output.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.profile.cleanup()

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.pending:
            more = self.input.read(1 << 20)
            if not more:
                raise RuntimeError("Chromium has stopped")
            self.pending += more
        text, _, self.pending = self.pending.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self.count += 1
        request = {"id": self.count, "method": method, "params": parameters, **self.session}
        self.output.write(json.dumps(request).encode() + b"\0")
        self.output.flush()
        while (message := self.receive()).get("id") != self.count:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def evaluate(self, function: str, *arguments: Any) -> Any:
        """Calls a JavaScript function in the page."""
        reply = self.call("Runtime.evaluate", expression=f"({function})(...{json.dumps(arguments)})",
                          returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise AssertionError(f"{arguments}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.receive()
        self.check()

    def check(self) -> None:
        """The page has thrown nothing, shown no dialog, and asked for no other file."""
        methods = ["Runtime.exceptionThrown", "Page.javascriptDialogOpening", "Log.entryAdded"]
        faults = [event["params"] for event in self.events if event["method"] in methods]
        assert not faults, faults
        assert sum(event["method"] == "Network.requestWillBeSent" for event in self.events) == 1

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def set_theme(self, theme: str) -> None:
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}])

    def texts(self, selector: str) -> list[str]:
        """Of each element that matches, with single spaces between the texts of its children."""
        texts: list[str] = self.evaluate("""(selector) => [...document.querySelectorAll(selector)].map((element) =>
            [...element.childNodes].map((child) => child.textContent).join(" ").replace(/\\s+/g, " ").trim())""",
                                         selector)
        return texts

    def click(self, selector: str, text: str = "") -> None:
        """On the first element that matches and holds the text."""
        x, y = self.evaluate("""(selector, text) => {
            const element = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
            element.scrollIntoView({block: "nearest"});
            const box = element.getBoundingClientRect();
            return [box.left + Math.min(box.width / 2, 120), box.top + box.height / 2];
        }""", selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.check()

    def press(self, *keys: str) -> None:
        for key in keys:
            text = key if len(key) == 1 else "\r" * (key == "Enter")
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text * (kind == "keyDown"),
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))
        self.check()

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot", format="png")["data"]))
