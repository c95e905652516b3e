import json
import runpy
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from comealps_datasets.dataset.folder import write_config
from comealps_datasets.dataset.manifest import ConfigInfo
from comealps_datasets.records.document import Document, Mention, Side, SourceMention


class Browser:
    """One tab, driven through the DevTools protocol: JSON messages that end in a zero byte."""

    def __init__(self, process):
        self.process, self.numbers, self.events, self.session = process, count(1), [], {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call(
            "Emulation.setDeviceMetricsOverride", width=1100, height=500, deviceScaleFactor=1, mobile=False
        )

    def receive(self):
        message = bytearray()
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has stopped"
            message += byte
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        request = {"id": next(self.numbers), "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != request["id"]:
            pass
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, address):
        self.events.clear()
        self.call("Page.navigate", url=address)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map((node) => node.textContent)")

    def style(self, selector, name, pseudo=""):
        return self.value(f"getComputedStyle(document.querySelector({selector!r}), {pseudo!r}).{name}")

    def point(self, selector, click=False):
        box = self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        where = {"x": box["right"] - 4, "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **where)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **where)

    def press(self, key, code):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/screenshot.py"))
    command = [*script["chromium_command"](tmp_path_factory.mktemp("profile")), "--remote-debugging-pipe"]
    # Chromium takes the protocol on descriptors 3 and 4, and exits when they close.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    with subprocess.Popen([*shell, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Browser(process)


def annotated(doc_id, lang, pairs, mentions, **fields):
    def place(side, segment, text):
        start = pairs[segment][side].index(text)
        span = {"start": start, "end": start + len(text), "head_start": start, "head_end": start + len(text)}
        return {"segment": segment, "sentence": segment, "text": text, **span}

    sources, targets = [], []
    for number, (chain, segment, text, translation, confidence) in enumerate(mentions):
        shared = {"mention_id": f"{doc_id}{number}", "cluster_id": doc_id + chain, "confidence": confidence}
        status = "projected" if translation else "function_word"
        sources.append(SourceMention(**shared, **place(0, segment, text), projection=status))
        if translation:
            targets.append(Mention(**shared, **place(1, segment, translation)))
    source, target = zip(*pairs, strict=True)
    sides = {"source": Side("en", source), "target": Side(lang, target)}
    return Document(
        doc_id=doc_id, **sides, source_mentions=tuple(sources), target_mentions=tuple(targets), **fields
    )


@pytest.fixture
def documents():
    french = annotated(
        "lamp",
        "fr",
        [
            ("😀 Ida lit her lamp.", "😀 Ida a allumé sa lampe."),
            ("It broke, and she sighed.", "Elle s'est cassée. Soupir."),
            (
                "</script><script>window.ran = 1</script> <!-- &amp; <mention>",
                "<img src=x onerror='ran = 1'>",
            ),
        ],
        [
            ("ida", 0, "Ida", "Ida", 0.9),
            ("lamp", 0, "her lamp", "sa lampe", 0.9),
            ("ida", 0, "her", "sa", None),
            ("lamp", 1, "It", "Elle", 0.3),
            ("ida", 1, "she", None, 0.9),
        ],
        segment_flags={2: ("poor_alignment",)},
    )
    arabic = annotated(
        '"></script><b>&',
        "ar",
        [("NASA said that it won.", "NASA قالت إنها فازت بالجائزة.")],
        [("nasa", 0, "NASA", "NASA", 0.9), ("nasa", 0, "it", "إنها", 0.9)],
    )
    return [french, arabic]


@pytest.fixture
def folder(tmp_path, documents):
    info = ConfigInfo(name="talks", corpus="custom", source_lang="en", target_lang="fr")
    write_config(tmp_path / "comealps", info, {"test": documents})
    return tmp_path / "comealps"
