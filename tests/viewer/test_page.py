"""Writing the page, and what it is written from."""

import json
from dataclasses import replace
from pathlib import Path
from typing import get_args

import lxml.html
import pytest

from comealps_datasets.dataset.schema.features import to_row
from comealps_datasets.records.document import ProjectionStatus, PronounType, SegmentFlag
from comealps_datasets.records.errors import InputError
from comealps_datasets.viewer.page import show, write_page

V1 = Path(__file__).parents[1] / "compatibility/v1"


def open_frame(tab, document, tmp_path):
    """The page of a notebook's frame, by itself."""
    frame = lxml.html.fromstring(show(document)._repr_html_())
    assert (frame.tag, frame.get("sandbox")) == ("iframe", "allow-scripts")
    (tmp_path / "frame.html").write_text(frame.get("srcdoc"), encoding="utf-8")
    tab.open((tmp_path / "frame.html").as_uri())


def test_markup_stays_text(tab, documents):
    tab.go()
    tab.click("#documents a:last-child")
    tab.load("Page.reload")
    arabic = documents[2]
    assert tab.texts(".source") == list(arabic.source.segments)
    assert tab.texts(".target") == list(arabic.target.segments)
    assert tab.texts("#heading bdi")[:2] == [arabic.title, arabic.doc_id]
    assert tab.texts(".speaker") == [arabic.source.speakers[0], "Unknown speaker"]
    assert tab.search("&amp; <mention>") == ["&amp; <mention>"]
    assert tab.value("window.ran") is None


def test_a_version_1_folder_is_drawn_whole_without_the_filters_that_it_cannot_have(tab, tmp_path):
    write_page(V1 / "dataset", "stories-en-fr", tmp_path / "old.html")
    tab.open(f"{(tmp_path / 'old.html').as_uri()}#reliability=0.5&show=personal")
    assert "No link on this page has a reliability" in tab.read("#notice")
    assert "No mention on this page is marked as personal" in tab.read("#notice")
    assert tab.read("#reliability-value") == "not rated"
    assert tab.each("#filters :disabled", "node.id || node.value") == [
        *get_args(PronounType),
        "unlinked",
        "doubtful",
        "reliability",
    ]
    tab.press("m", "c")
    assert tab.read("#rating") == "not rated" and tab.texts("#members abbr") == []
    for line in (V1 / "expected/stories-en-fr.test.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        for side in ("source", "target"):
            assert tab.texts(f".{side}") == row[side]
            assert sorted(tab.drawn(side)) == sorted(m["text"] for m in row[f"{side}_mentions"])
        tab.press("d")


def test_every_reason_and_flag_is_a_sentence(tab, documents, tmp_path):
    """A later release may add a reason, which is then named."""
    reasons = [*(status for status in get_args(ProjectionStatus) if status != "projected"), None, "too_new"]
    she = documents[0].source_mentions[4]
    mentions = tuple(replace(she, mention_id=str(reason), projection=reason) for reason in reasons)
    flags = {0: get_args(SegmentFlag)}
    document = replace(documents[0], source_mentions=mentions, target_only_mentions=(), segment_flags=flags)
    open_frame(tab, document, tmp_path)
    remarks = []
    for _ in reasons:
        tab.press("m")
        remarks.append(tab.read(".remark"))
    assert remarks.pop() == "Not projected: too new."
    sentences = {*remarks, *tab.each(".flags div", "node.lastChild.data")}
    assert len(sentences) == len(remarks) + len(flags[0])
    assert all(len(sentence.split()) > 6 and "_" not in sentence for sentence in sentences)


def test_a_row_shows_itself_in_a_notebook_and_leaves_its_address_alone(tab, documents, tmp_path):
    open_frame(tab, to_row(documents[0]), tmp_path)
    assert tab.texts(".target") == list(documents[0].target.segments)
    assert tab.read("nav") == ""
    tab.press("m", "c", "a", "b")
    assert tab.texts(".chosen") == ["her", "sa"]
    assert tab.value("location.hash") == ""


def test_the_end_of_a_long_document_is_marked_up_when_it_is_reached(tab, documents, tmp_path):
    lamp, more = documents[0], 700

    def moved(mentions):
        return tuple(replace(m, segment=m.segment + more * (m.segment > 0)) for m in mentions)

    sides = {"source": lamp.source, "target": lamp.target}
    long = {
        name: replace(s, segments=(s.segments[0], *"." * more, *s.segments[1:])) for name, s in sides.items()
    }
    columns = ("source_mentions", "target_mentions", "target_only_mentions")
    open_frame(tab, replace(lamp, **long, **{name: moved(getattr(lamp, name)) for name in columns}), tmp_path)
    tab.press("m", "m", "c")
    assert tab.texts(".lit:focus") == ["It"] and tab.sees(":focus")
    tab.press("m", "C")
    tab.search("Ida")
    last = f"[data-segment='{321 + more}']"
    assert tab.texts(f"{last} .mention") == []
    tab.value(f"""new Promise((done) => {{
        new MutationObserver(() => done()).observe(document.querySelector("{last} p"), {{ childList: true }});
        document.querySelector("{last}").scrollIntoView();
        setTimeout(done, 20000);
    }})""")
    assert tab.texts(f"{last} .lit mark") == ["Ida", "Ida"]


def test_show_says_what_it_takes(documents):
    with pytest.raises(InputError, match="one whole row"):
        show({"doc_id": ["a", "b"]})
    with pytest.raises(InputError, match="stand-off"):
        show(to_row(documents[1]) | {"source": [None]})


def test_a_page_is_cut_at_its_limit_and_any_document_can_be_chosen(page, documents, tmp_path, monkeypatch):
    monkeypatch.setattr("comealps_datasets.viewer.page.MAX_SEGMENTS", 2)
    folder, output = page.parent / "comealps", tmp_path / "new/page.html"
    assert write_page(folder, "talks", output) == (1, True)
    assert "first documents only" in output.read_text(encoding="utf-8")
    assert write_page(folder, "talks", output, doc_ids=[documents[2].doc_id]) == (1, False)
    assert "NASA" in output.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="no document 'nope'"):
        write_page(folder, "talks", output, doc_ids=["nope"])
