import re
import shutil
from dataclasses import asdict, replace
from itertools import count

import pytest

from comealps_datasets.cli.main import main
from comealps_datasets.dataset.schema.features import antecedent_ids
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.records.document import Document, Mention, Side, SourceMention, Zero
from tests.support.chromium import chromium

VISITS = count()


class Tab:
    """The browser, and what a reader sees in it."""

    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def __getattr__(self, name):
        return getattr(self.browser, name)

    def go(self, place=""):
        """Loads the page anew, which an address that differs only after the `#` would not."""
        self.load("Page.navigate", url=f"{self.address}?{next(VISITS)}#{place}")
        for _ in range(2):  # the first frame finds the blocks in sight, and the second lays them out
            self.draw()

    def each(self, selector, expression):
        return self.value(f"[...document.querySelectorAll({selector!r})].map((node) => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def read(self, selector):
        """What is drawn of one element, on one line."""
        (text,) = self.each(selector, "node.checkVisibility() ? node.innerText : ''")
        return " ".join(text.replace("\u2068", "").replace("\u2069", "").split())

    def style(self, selector, name, pseudo=""):
        return self.value(f"getComputedStyle(document.querySelector({selector!r}), {pseudo!r}).{name}")

    def box(self, selector):
        return self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def sees(self, selector):
        """Whether the element is in the window, with nothing over it."""
        test = "node.contains(document.elementFromPoint(box.right - 4, box.y + box.height / 2))"
        return self.each(selector, f"((box) => Boolean(box) && {test})([...node.getClientRects()].at(-1))")[0]

    def until(self, condition):
        """Whether it comes true within ten seconds, as after a smooth scroll or a timer of the page's."""
        return self.value(f"""new Promise((done) => {{
            const check = () => ({condition} ? done(true) : setTimeout(check, 10));
            check();
            setTimeout(done, 10000, false);
        }})""")

    def scroll_to(self, segment):
        """As with the wheel, which moves no focus: the segment comes to the top, under the languages."""
        for _ in range(2):  # the blocks on the way get their real heights
            by = self.box(f"[data-segment='{segment}']")["top"] - self.box("#languages")["bottom"]
            self.value(f"document.querySelector('#text').scrollTop += {by} + 3")
            self.draw()

    def first_segment(self):
        """The one just under the languages."""
        x, y = (self.box("#languages")[edge] for edge in ("left", "bottom"))
        return int(
            self.value(f"document.elementFromPoint({x + 9}, {y + 3}).closest('.pair').dataset.segment")
        )

    def drawn(self, side):
        return self.texts(f".{side} .mention:not(.filtered)")

    def search(self, query):
        self.click("#search")
        self.value("document.querySelector('#search').select()")
        self.call("Input.insertText", text=query)
        return self.texts("#pairs mark")

    def slide(self, name, value):
        self.value(f"document.querySelector('#{name}').focus()")
        tens, ones = divmod(round(100 * value), 10)
        self.press("Home", *["PageUp"] * tens, *["ArrowRight"] * ones)

    def show(self, kind):
        self.value(
            f"{{ const list = document.querySelector('#show'); list.value = {kind!r};"
            "list.dispatchEvent(new Event('input')) }"
        )

    def back(self):
        self.value("new Promise((done) => { onpopstate = () => done(); history.back() })")


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as opened:
        yield opened


@pytest.fixture
def tab(browser, page):
    """A desktop window, with no page yet. No test may raise an error in the page, or use the network."""
    browser.events.clear()
    browser.emulate(1280, 640)
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
    yield Tab(browser, page.as_uri())
    assert browser.seen("Runtime.exceptionThrown") == []
    requests = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    assert [url for url in requests if not re.fullmatch(r"file:.*\.html(\?\d+)?", url)] == []


def annotated(doc_id, lang, pairs, mentions, *, speakers=(), **fields):
    """A mention is its chain, segment, source text, target and other fields.

    The target is a text, the position of a zero, or None. A mention without a source text is target-only.
    Its id is the document's and its index.
    """

    def place(side, segment, text):
        start = pairs[segment][side].index(text)
        span = {"start": start, "end": start + len(text), "head_start": start, "head_end": start + len(text)}
        return {"segment": segment, "sentence": segment, "text": text, **span}

    sources, targets, zeros, added = [], [], [], []
    for number, (chain, segment, text, target, others) in enumerate(mentions):
        ids = {"mention_id": f"{doc_id}{number}", "cluster_id": doc_id + chain}
        others = {"type": "pronoun" if "pronoun_type" in others else "nominal"} | others
        on_target = {"type": others["type"], **others.pop("target", {})}
        if isinstance(target, int):
            zeros.append(Zero(**ids, segment=segment, position=target, confidence=0.55))
        elif target:
            (targets if text else added).append(Mention(**ids, **place(1, segment, target), **on_target))
        if text:
            status = {"projection": "dropped" if isinstance(target, int) else "projected"}
            sources.append(SourceMention(**ids, **place(0, segment, text), **status | others))
    links = antecedent_ids(map(asdict, sources), poor=())
    source, target = zip(*pairs, strict=True)
    return Document(
        doc_id=doc_id,
        source=Side("en", source, speakers=speakers),
        target=Side(lang, target),
        source_mentions=tuple(replace(m, **ids) for m, ids in zip(sources, links, strict=True)),
        target_mentions=tuple(targets),
        target_zeros=tuple(zeros),
        target_only_mentions=tuple(added),
        **fields,
    )


@pytest.fixture(scope="session")
def documents():
    personal, possessive = {"pronoun_type": "personal"}, {"pronoun_type": "possessive"}
    french = annotated(
        "lamp",
        "fr",
        [
            ("😀 Ida lit her lamp.", "😀 Ida a allumé sa lampe."),
            ("Was the summer over?", "L’été était-il fini\u202f? « Mon cœur »"),
            *[("Rain fell.", "Il pleuvait.")] * 18,
            ("It broke, and she sighed.", "Elle s'est cassée. Soupir."),
            *[("Wind rose.", "Le vent se levait.")] * 300,
            ("Ida left with it.", "Ida est partie, elle, avec ça."),
        ],
        [
            ("ida", 0, "Ida", "Ida", {"type": "name", "confidence": 0.9}),
            ("lamp", 0, "her lamp", "sa lampe", {"confidence": 0.9, "target": {"amended": True}}),
            ("ida", 0, "her", "sa", possessive | {"reliability": 0.95}),
            (
                "lamp",
                20,
                "It",
                "Elle",
                personal | {"reliability": 0.7996, "confidence": 0.2996, "target": {"confidence": 0.9}},
            ),
            ("ida", 20, "she", None, personal | {"reliability": 0.4, "projection": "function_word"}),
            ("ida", 321, "Ida", "Ida", {"type": "name", "reliability": 0.99}),
            ("ida", 321, None, "elle", {"type": "pronoun"}),
        ],
        title="The lamp",
        subset="tales",
        segment_flags={1: ("poor_alignment",)},
    )
    chinese = annotated(
        "key",
        "zh",
        [
            ("My brother's key fits the old door lock.", "我哥哥的钥匙 能开 旧门锁。"),
            ("I lost it.", "弄丢了𠮷， 很可惜。"),
            ("Ida has one.", "艾达有一把。"),
        ],
        [
            ("key", 0, "My brother's key", "我哥哥的钥匙", {}),
            ("brother", 0, "My brother", "我哥哥", {}),
            ("me", 0, "My", "我", possessive),
            ("inner", 0, "key", None, {"projection": "collision"}),
            ("door", 0, "the old door", "旧门", {}),
            ("lock", 0, "door lock", "门锁", {}),
            ("me", 1, "I", 0, personal | {"reliability": 0.9}),
            ("key", 1, "it", 4, personal | {"reliability": 0.6}),
        ],
        speakers=("Marta", "Marta", "Joel"),
    )
    markup = "</script><script>window.ran = 1</script> <!-- &amp; <mention> {{ 7 }}"
    arabic = annotated(
        '"></script><b>&#=',
        "ar",
        [
            ("NASA said that it won.", "NASA قالت إنها فَازت بالجائزة الكبرى هذا العام."),
            (markup, "<img src=x onerror='ran = 1'>"),
        ],
        [("nasa", 0, "NASA", "NASA", {}), ("nasa", 0, "it", "إنها", personal)],
        title=markup,
        speakers=(markup, None),
    )
    return [french, chinese, arabic]


@pytest.fixture
def view(tab, tmp_path):
    """Puts these documents in the tab, in place of `documents`."""

    def load(*documents, place=""):
        tab.address = write_talks(tmp_path, documents).as_uri()
        tab.go(place)

    return load


def write_talks(folder, documents):
    """The dataset `comealps` and its page, both in `folder`."""
    info = ConfigInfo(name="talks", corpus="custom", source_lang="en", target_lang="fr")
    write_config(folder / "comealps", info, {"test": documents})
    assert main(["view", "talks", "--dataset", str(folder / "comealps"), "--output", str(folder)]) == 0
    return folder / "talks.html"


@pytest.fixture(scope="session")
def page(tmp_path_factory, documents):
    return write_talks(tmp_path_factory.mktemp("viewer"), documents)
