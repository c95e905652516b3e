"""Headless Chromium with no network, for the viewer's tests, its picture and its benchmark."""

import json
import os
import subprocess
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

OFFLINE_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-smooth-scrolling",  # whose animation a busy machine may drop
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
_KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    " ": 32,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
}
_KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
_SHIFT = 8


class Browser:
    """One tab, driven through the DevTools protocol: JSON messages that end in a zero byte."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._replies, self._numbers = process.stdin, process.stdout, count(1)
        self._unread = b""
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            if not (more := os.read(self._replies.fileno(), 1 << 20)):
                raise RuntimeError("Chromium has stopped")
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        request = {"id": next(self._numbers), "method": method, "params": params, **self._session}
        self._requests.write(json.dumps(request).encode() + b"\0")
        self._requests.flush()
        while (reply := self._receive()).get("id") != request["id"]:
            pass
        return reply["result"]

    def seen(self, method: str) -> list[dict[str, Any]]:
        return [event["params"] for event in self.events if event.get("method") == method]

    def load(self, method: str, **params: Any) -> None:
        loads = len(self.seen("Page.loadEventFired"))
        self.call(method, **params)
        while len(self.seen("Page.loadEventFired")) == loads:
            self._receive()

    def open(self, address: str) -> None:
        """As in a new window: nothing is kept of the page that was there, even if it is the same one."""
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=address)

    def emulate(self, width: int, height: int, scheme: str = "light", scale: float = 1) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.call("Emulation.setDeviceMetricsOverride", **size, mobile=width < 500)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def draw(self) -> None:
        """Waits until the page has been drawn again."""
        self.value("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def point(self, selector: str, *, click: bool = False) -> None:
        """At the element's end, where a mention has its number and nothing that is nested in it."""
        box = self.value(f"[...document.querySelector({selector!r}).getClientRects()].at(-1).toJSON()")
        where = {"x": box["right"] - 5, "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **where)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **where)

    def click(self, selector: str) -> None:
        self.point(selector, click=True)

    def press(self, *keys: str, shift: bool = False, **event: Any) -> None:
        """A capital letter is pressed with Shift."""
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            code = _KEY_CODES.get(key, ord(key.upper()) if len(key) == 1 and key.isalpha() else 0)
            pressed = {
                "key": key,
                "windowsVirtualKeyCode": code,
                "modifiers": _SHIFT * (shift or key.isupper()),
            }
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **pressed | event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **pressed)

    def screenshot(self) -> bytes:
        return b64decode(self.call("Page.captureScreenshot")["data"])


@contextmanager
def chromium() -> Iterator[Browser]:
    as_root = os.geteuid() == 0  # Chromium's sandbox does not start as root
    # Chromium takes the protocol on descriptors 3 and 4, and exits when they close.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [f"--user-data-dir={profile}", "--remote-debugging-pipe", *["--no-sandbox"] * as_root]
        command = [*shell, "chromium", *OFFLINE_FLAGS, *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            yield Browser(process)
