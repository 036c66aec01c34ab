"""Drives headless Chromium through its DevTools pipe, which needs no port and no other package."""

import base64
import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
         "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-dev-shm-usage"]

# Resolves once the page has drawn what it had been asked to.
SETTLE = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    def __init__(self, profile: Path) -> None:
        program = shutil.which("chromium")
        assert program, "chromium is not on the PATH"
        # It refuses to start as root with its sandbox.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        commands, to_browser = os.pipe()
        from_browser, answers = os.pipe()

        def take_pipes() -> None:
            spare = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, answers)]
            os.dup2(spare[0], 3)
            os.dup2(spare[1], 4)

        profile.mkdir(exist_ok=True)
        self._log = profile / "log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [program, *flags, f"--user-data-dir={profile}", "about:blank"], stdout=log,
                stderr=log, close_fds=False, preexec_fn=take_pipes,
                env={"PATH": os.environ["PATH"], "HOME": str(profile)})
        os.close(commands)
        os.close(answers)
        self._out = open(to_browser, "wb")
        self._in = open(from_browser, "rb", buffering=0)
        self._unread = b""
        self._session: dict[str, str] = {}
        self._events: list[dict[str, Any]] = []

        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self._out.close()
        self._in.close()
        self._process.terminate()
        self._process.wait()

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            more = self._in.read(1 << 20)
            assert more, f"chromium has ended:\n{self._log.read_text()}"
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        command = {"id": 1, "method": method, "params": params} | self._session
        self._out.write(json.dumps(command).encode() + b"\0")
        self._out.flush()
        while "id" not in (answer := self._receive()):
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def events(self, *methods: str) -> list[Any]:
        """Those since the page was opened."""
        return [event["params"] for event in self._events if event["method"] in methods]

    def open(self, page: Path, size: tuple[int, int] = (1280, 720), scheme: str = "light",
             scale: float = 1) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                  deviceScaleFactor=scale, mobile=False)
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.events("Page.loadEventFired"):
            self._receive()

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=f"{SETTLE}.then(() => ({expression}))",
                           awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, *keys: str, shift: bool = False) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, modifiers=8 * shift)

    def mouse(self, action: str, x: float, y: float, **more: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{action}", x=x, y=y, **more)

    def drag(self, x: float, y: float, by: float) -> None:
        """A click, if `by` is 0."""
        self.mouse("Pressed", x, y, button="left", buttons=1, clickCount=1)
        self.mouse("Moved", x + by, y, button="left", buttons=1)
        self.mouse("Released", x + by, y, button="left", clickCount=1)

    def screenshot(self, picture: Path) -> None:
        self.evaluate("0")
        picture.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
