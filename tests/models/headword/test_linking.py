"""The shipped resolver on kinds of text that it once got wrong. One letter is one chain."""

import re
from functools import cache

import pytest

from comealps_datasets import Settings
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side

pytestmark = pytest.mark.model


@cache
def pipeline(preset):
    return Pipeline(Settings(preset=preset, method="coref", no_cache=True), "en", "de")


def mentions_of(lines, speakers=(), preset="default"):
    source = Side("en", tuple(lines), speakers=speakers)
    document = Document(doc_id="d", source=source, target=Side("de", ("",) * len(lines)))
    return pipeline(preset).annotate(document).source_mentions


def assert_chains(marked, speakers=(), preset="default"):
    lines = marked.split(" / ")
    plain = re.compile(r"\[|\][a-z]")
    ours = {
        m.span: m.cluster_id for m in mentions_of([plain.sub("", line) for line in lines], speakers, preset)
    }
    pairs = set()
    for segment, line in enumerate(lines):
        for match in re.finditer(r"\[(.*?)\]([a-z])", line):
            start = len(plain.sub("", line[: match.start()]))
            span = segment, start, start + len(match[1])
            pairs.add((match[2], ours.get(span, span)))
    assert len(pairs) == len({letter for letter, _ in pairs}) == len({chain for _, chain in pairs}), ours


@pytest.mark.parametrize(
    "marked",
    [
        '"[I]a will fix the gate," [Tomas]a said. / [He]a fixed it before noon.',
        "[The mayor]a told reporters: “[I]a have no plan to resign.” / [She]a left at six.",
        '"[I]a am cold," said [Ida]a. / "[I]b am not," [Ben]b replied.',
        "MARTA: [I]a sold my piano. / JOEL: [I]b kept my guitar. / MARTA: [I]a miss playing.",
        "Marta: Did [you]a call? / Joel: Yes, [I]a called [you]b twice. / Marta: [I]b was out.",
        "[Mia and Jonas]a share a flat with [Ravi and Elsa]b. / [Mia and Jonas]a cook while [Ravi and Elsa]b "
        "wash up. / [Ravi and Elsa]b have not paid [their]b rent yet.",
        "[Felix Wagner]a adores [Marisol Quintero]b. / [Marisol Quintero]b hardly notices [him]a.",
        "[Robin Clarke]a admires [Helen]b. / [She]b admires [Victor]c. / [She]b avoids [Robin]a.",
        "[Driver]a loads parcels. / [He]a checks the route. / [Clerk]b prints invoice. / "
        "[He]b also stamps invoice.",
        "Martin chose Greg because [he]a shared [his]b views.",
        "Nora appointed Lena because [she]a shared [her]b hopes.",
        "[Ida's]a lamp broke. [She]a wept.",
    ],
)
def test_chains(marked):
    assert_chains(marked)


def test_given_speakers_keep_their_own_i():
    assert_chains("[I]a sold a piano. / [I]b kept a guitar. / [I]a miss it.", ("Marta", "Joel", "Marta"))


def test_a_speakers_i_is_never_their_you(data_dir):
    talks = find_corpus("iwslt17-en-fr").documents("test", data_dir=data_dir)
    talk = next(talk.source for talk in talks if talk.doc_id == "2341")
    mentions = mentions_of(talk.segments[:45], talk.speakers[:45])
    own = max((m.cluster_id for m in mentions if m.text == "I"), key=[m.cluster_id for m in mentions].count)
    forms = [m.text.lower() for m in mentions if m.cluster_id == own]
    assert forms.count("i") > 5 and "you" not in forms
