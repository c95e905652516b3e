"""Text that runs from the right, with names and digits that run from the left."""

import pytest

from tests.viewer.conftest import annotated

# The letters and digits of each cell, from left to right as they are drawn.
DRAWN_ORDER = """(() => {
  const [walker, letters] = [document.createTreeWalker(node, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    for (const { index, 0: letter } of walker.currentNode.data.matchAll(/[\\p{L}\\p{N}]/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      letters.push([range.getBoundingClientRect().x, letter]);
    }
  }
  return letters.sort((a, b) => a[0] - b[0]).map(([, letter]) => letter).join("");
})()"""

# Each has its target, the mentions in it, and those of them that run against the sentence.
SEGMENTS = {
    "he": [
        ("טסנו עם Alaska Airlines אתמול.", ["Airlines"], {"Airlines"}),
        ("Ida Berg קנתה 3 מנורות.", ["Ida", "Berg", "3 מנורות"], {"Ida", "Berg"}),
        ("המטוס Max 9 נחת בשלום.", ["המטוס", "9"], {"9"}),
    ],
    "ar": [
        ("قالت NASA إن مركبتها وصلت 2024.", ["NASA", "ها", "2024"], {"NASA"}),
        ("اشترت Ida Berg مصباح Philips أمس.", ["Berg", "مصباح Philips", "Philips"], {"Berg", "Philips"}),
    ],
    "fr": [("Il lit ألف ليلة chaque soir, à la maison, près du feu.", ["ليلة"], {"ليلة"})],
}


@pytest.mark.parametrize("lang", SEGMENTS)
def test_marks_leave_the_order_of_the_text_alone_and_are_drawn_in_one_piece(tab, view, lang):
    segments = SEGMENTS[lang]
    mentions = [(text, n, None, text, {}) for n, (_, texts, _) in enumerate(segments) for text in texts]
    pairs = [("Yes.", target) for target, _, _ in segments]
    tab.emulate(1900, 640)
    view(annotated("marked", lang, pairs, mentions), annotated("plain", lang, pairs, []))
    own, other = ("ltr", "rtl") if lang == "fr" else ("rtl", "ltr")
    assert set(tab.each(".target", "node.dir")) == {own}
    assert tab.each("#pairs .mention", "[node.textContent, getComputedStyle(node).direction]") == [
        [text, other if text in against else own] for _, texts, against in segments for text in texts
    ]
    # A number that strays from its mention leaves a gap between the mention's boxes.
    gap = (
        "node.getBoundingClientRect().width - [...node.getClientRects()].reduce((sum, b) => sum + b.width, 0)"
    )
    assert max(tab.each("#pairs .mention", gap)) < 1
    marked = tab.each(".target", DRAWN_ORDER)
    tab.press("d")
    assert marked == tab.each(".target", DRAWN_ORDER)


def test_a_latin_name_that_a_line_cuts_leaves_no_piece_elsewhere(tab, view):
    name = "the Land and the Water and the Hills and the Sky over them all"
    pairs = [("Yes.", f"ראינו את Memories of {name} אתמול בערב עם כל החברים שלנו.")]
    view(annotated("cut", "he", pairs, [("name", 0, None, name, {})]))
    lines = tab.each("#pairs .mention", "[...node.getClientRects()].map((box) => box.top)")[0]
    assert len(lines) == len(set(lines)) > 1 and tab.style(".target", "direction") == "rtl"


def test_a_segment_runs_as_its_side_does_unless_it_has_no_letter_of_it(tab, view):
    targets = ["@ida @joel https://example.org/a/long/address תודה רבה!", "See you!", "12:30", "NASA זכתה."]
    view(annotated("post", "he", [("Thanks to דנה, and to all of you.", text) for text in targets], []))
    assert tab.each(".target", "node.dir") == ["rtl", "ltr", "rtl", "rtl"]
    assert set(tab.each(".source", "node.dir")) == {"ltr"}
    assert tab.box("#languages > :last-child bdi")["right"] == tab.box(".target")["right"]
