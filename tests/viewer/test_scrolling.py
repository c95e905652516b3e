"""The reader's place in the text, the panel and the list: what moves it, and what does not."""

import pytest

from tests.viewer.conftest import annotated

PHONE, TURNED = (390, 800), (800, 390)
IS_SCROLLED = "document.querySelector('#text').scrollTop > 30"


def story(segments=250, more=1):
    """Each segment has a mention of the one chain, whose id ends in the segment's number."""
    pair = (
        "She walked on" + ", and the rain went on falling on the old town" * more,
        "Elle marchait" + ", et la pluie tombait toujours sur la vieille ville" * more,
    )
    mentions = [("ida", segment, "She", "Elle", {"pronoun_type": "personal"}) for segment in range(segments)]
    return annotated("story", "fr", [pair] * segments, mentions)


def chosen_segment(tab):
    return int(tab.each(".chosen", "node.closest('.pair').dataset.segment")[0])


@pytest.mark.parametrize(
    "keys",
    [
        ["PageDown"],
        [" "],
        ["ArrowDown"],
        ["l", "Enter", "Escape", "PageDown"],
        ["m", "f", "Escape", "PageDown"],
        ["/", "PageDown"],
    ],
    ids="+".join,
)
def test_keys_scroll_the_text(tab, keys):
    tab.go()
    tab.press(*keys)
    assert tab.until(IS_SCROLLED)
    assert bool(tab.texts(".chosen")) == ("m" in keys)


@pytest.mark.parametrize("control", ["#documents a", "[data-action=nextMention]"])
def test_page_down_scrolls_the_text_after_a_click(tab, control):
    tab.go("doc=lamp")
    tab.click(control)
    tab.draw()
    tab.press("PageDown")
    assert tab.until(IS_SCROLLED)


@pytest.mark.parametrize(("chosen", "segment"), [(3, 33), (120, 0)])
def test_the_address_has_the_place_in_sight_and_keeps_the_mention(tab, view, chosen, segment):
    view(story(), place=f"mention=story{chosen}")
    tab.scroll_to(segment)
    assert tab.until(f"location.hash.includes('segment={segment}')")
    tab.open(tab.value("location.href"))
    assert (tab.first_segment(), chosen_segment(tab)) == (segment, chosen)


def test_keys_go_on_from_the_chosen_mention_only_while_it_is_in_sight(tab, view):
    view(story(), place="mention=story3")
    for segment, key, expected in ((2, "m", 4), (34, "m", 34), (140, "c", 140), (60, "M", 59)):
        tab.scroll_to(segment)
        tab.press(key)
        assert chosen_segment(tab) == expected and tab.sees(".chosen")


def test_a_mention_that_is_scrolled_past_in_a_long_segment_is_not_the_next(tab, view):
    view(story(9, more=12), place="segment=4")
    tab.value("document.querySelector('#text').scrollTop += 100")
    tab.press("m")
    assert (tab.first_segment() in (4, 5), chosen_segment(tab)) == (True, 5)


def test_on_a_phone_a_card_opens_at_its_top_and_both_marks_are_in_sight(tab, view):
    tab.emulate(*PHONE)
    view(story(40, more=4), place="mention=story20")
    for key in "cmabsCC":
        tab.value("document.querySelector('#panel').scrollTop = 400")
        tab.press(key)
        assert tab.sees("#chosen h3") or key == "s"  # the same card
        assert tab.sees(".source .chosen") and tab.sees(".target .chosen")


def test_turning_a_phone_keeps_the_segment_or_the_chosen_mention_in_sight(tab, view):
    def turn(size):
        tab.emulate(*size)
        tab.draw()

    tab.emulate(*PHONE)
    view(story())
    tab.scroll_to(130)
    for size in (TURNED, PHONE):
        turn(size)
        assert tab.first_segment() == 130
    tab.press(*"mmm")
    for size in (TURNED, PHONE):
        turn(size)
        assert chosen_segment(tab) == 132 and tab.sees(".source .chosen")


def test_a_late_document_has_its_row_in_sight(tab, view):
    title = "A title that is long enough to take two lines of the list"
    documents = [annotated(f"talk{n}", "fr", [("Yes.", "Oui.")], [], title=title) for n in range(200)]
    view(*documents, place="doc=talk150")
    for _ in range(3):  # rows get their real heights a frame after they come near
        tab.draw()
    row, rows = tab.box("#documents [aria-current]"), tab.box("#documents")
    assert rows["top"] <= row["top"] and row["bottom"] <= rows["bottom"] + 1
