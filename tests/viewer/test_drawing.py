"""How documents look: their marks, their contrast, and a phone's width."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

# The worst contrast of text, and of a mention's edge, with what is behind it, by WCAG 2's formula.
# The marks and chips are given one hue after another.
CONTRAST = """(() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const known = new Map();
  const luminance = (colour) => {
    if (!known.has(colour)) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
      const linear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => linear(v / 255));
      known.set(colour, 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05);
    }
    return known.get(colour);
  };
  const ratio = (a, b) => Math.max(luminance(a) / luminance(b), luminance(b) / luminance(a));
  const behind = (node) => {
    const { backgroundColor } = getComputedStyle(node);
    return backgroundColor === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : backgroundColor;
  };
  const [texts, edges] = [[], []];
  for (let turn = 0; turn < 360; turn += 15) {
    for (const node of document.querySelectorAll("[style*='--hue']")) {
      node.style.setProperty("--hue", Number(node.style.getPropertyValue("--hue")) + 15);
    }
    for (const node of document.querySelectorAll(turn ? "#pairs p *, .chip" : "body *:not(option)")) {
      if (!node.checkVisibility()) continue;
      for (const pseudo of ["", "::before", "::after"]) {
        const { color, content } = getComputedStyle(node, pseudo);
        if (!pseudo || content !== "none") texts.push(ratio(color, behind(node)));
      }
      if (!node.matches(".mention")) continue;
      const around = behind(node.parentElement);
      const border = getComputedStyle(node).borderBottomColor;
      edges.push(Math.max(ratio(border, around), ratio(behind(node), around)));
    }
  }
  return [Math.min(...texts), Math.min(...edges)];
})()"""


def test_a_document_has_its_title_and_its_languages_stay_above_the_columns(tab):
    tab.go()
    assert tab.read("#heading") == "The lamp lamptales322 segments1 flagged"
    assert tab.value("document.title") == "The lamp · talks · test"
    tab.value("document.querySelector('#text').scrollTop = 900")
    for name, side, label in (("English", "source", "> :first-child"), ("French", "target", "> :last-child")):
        assert tab.read(f"#languages {label}") == name and tab.sees(f"#languages {label}")
        assert tab.box(f"#languages {label}")["x"] == tab.box(f".{side}")["x"]


def test_speakers_zeros_target_only_and_amended_mentions(tab):
    tab.go("doc=key")
    assert tab.each(".speaker", "node.parentElement.dataset.segment + node.innerText") == ["0Marta", "2Joel"]
    assert tab.each("#pairs .zero", "node.previousSibling?.data ?? ''") == ["", "弄丢了𠮷"]
    assert tab.style("#pairs .zero", "content", "::before") == '"∅"'
    tab.click("#pairs .zero:last-of-type")
    assert "said by Marta English it Chinese ∅ confidence 0.55 The translation leaves" in tab.read("#chosen")
    tab.go("mention=lamp6")
    assert "English none French elle Only the translation has this mention." in tab.read("#chosen")
    assert "in the same segment English Ida French Ida Reliability not rated" in tab.read("#antecedent")
    assert tab.style(".chosen", "content", "::after").endswith('1+"')
    tab.go("mention=lamp1")
    assert "a correction added or changed it in the French." in tab.read("#chosen")
    assert ["✎" in tab.style(f".{s} .chosen", "content", "::after") for s in ("source", "target")] == [
        False,
        True,
    ]


def test_nested_mentions_have_frames_with_room_between_them(tab):
    tab.go("doc=key")
    for side, chains in (("target", (1, 2)), ("target", (2, 3)), ("source", (1, 4))):
        outer, inner = (f".{side} [data-chain='{chain}']" for chain in chains)
        around, inside = tab.box(outer), tab.box(inner)
        assert all(inside[edge] - around[edge] >= 2 for edge in ("left", "top"))
        assert all(around[edge] - inside[edge] >= 2 for edge in ("right", "bottom"))
        assert "0px" not in tab.style(outer, "borderWidth") + tab.style(inner, "borderWidth")
    assert (tab.style(outer, "borderStyle"), tab.style(inner, "borderStyle")) == ("solid", "dashed")
    assert tab.style(outer, "backgroundColor") != tab.style(inner, "backgroundColor")


def test_a_crossing_mention_is_one_mention_in_two_pieces(tab):
    tab.go("doc=key")
    pieces = ".target [data-chain='6']"
    assert tab.texts(pieces) == ["门", "锁"]
    assert tab.each(pieces, "getComputedStyle(node, '::after').content !== 'none'") == [False, True]
    ends = "[getComputedStyle(node).borderLeftWidth, getComputedStyle(node).borderRightWidth]"
    assert tab.each(pieces, ends) == [["1px", "0px"], ["0px", "1px"]]
    for piece in (f"{pieces}.opens", f"{pieces}.closes"):
        tab.click(piece)
        assert "English door lock Chinese 门锁" in tab.read("#chosen")
        assert tab.each(piece, "node.title")[0].startswith("“\u2068门锁\u2069”: chain 6")
        tab.click(".target [data-chain='5']")
        assert "English the old door Chinese 旧门" in tab.read("#chosen")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_hue_meets_wcag_aa(tab, scheme):
    tab.emulate(1280, 640, scheme)
    tab.go("doc=key&mention=key7&q=门&hit=1")
    tab.press("?")
    text, edge = tab.value(CONTRAST)
    assert text >= 4.5 and edge >= 3
    own = tab.style("body", "backgroundColor")
    assert (own == "rgb(255, 255, 255)") == (scheme == "light")
    tab.press("Escape")
    tab.click("[data-action=toggleTheme]")
    assert tab.style("body", "backgroundColor") != own


def test_on_a_phone_the_text_has_the_screen(tab):
    def share():
        box = tab.box("#text")
        assert tab.each("html, #text", "node.scrollWidth - node.clientWidth") == [0, 0]
        return box["width"] * box["height"] / (360 * 700)

    tab.emulate(360, 700)
    tab.go()
    assert share() > 0.9 and tab.read("nav") == ""
    assert tab.box(".target")["top"] >= tab.box(".source")["bottom"] and tab.box(".source")["width"] > 300
    tab.click("[aria-controls=list]")
    tab.click("#documents a:nth-child(2)")
    assert (tab.read("nav"), tab.read("#heading h2")) == ("", "key")
    tab.click("#pairs .zero")
    assert share() > 0.5 and tab.sees(".target .chosen") and tab.sees("#antecedent h3")
    tab.click("[data-action=unpin]")
    tab.click("[aria-controls=filters]")
    assert tab.sees("#confidence")
    tab.press("Escape")
    assert tab.search("门") and share() > 0.8 and tab.sees("[data-action=nextHit]")


def test_any_marks_and_hits_cover_exactly_their_text(tab):
    @given(st.text("ab <>&𠮷", min_size=1), st.data())
    def check(text, data):
        place = st.integers(0, len(text))
        marks = data.draw(st.lists(st.tuples(place, place).map(sorted), max_size=6))
        cuts = sorted(data.draw(st.sets(place, max_size=6)))
        hits = list(zip(cuts[::2], cuts[1::2], strict=False))
        stretches = [[{"start": start, "end": end} for start, end in some] for some in (marks, hits)]
        whole, covered, ends = tab.value(f"""{{
            const [marks, hits] = {json.dumps(stretches)};
            const cell = element("p", {{}});
            const pieces = markUp(cell, {json.dumps(text)}, marks, hits, () => element("span", {{}}));
            const join = (stretch, name) => pieces.get(stretch).map((node) => node[name]).join("");
            const texts = [...marks, ...hits].map((stretch) => join(stretch, "textContent"));
            [cell.textContent, texts, marks.map((mark) => join(mark, "className"))];
        }}""")
        assert (whole, covered) == (text, [text[start:end] for start, end in marks + hits])
        assert {classes.replace(" ", "") for classes in ends} <= {"openscloses"}

    tab.go()
    check()
