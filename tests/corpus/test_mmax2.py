import pytest

from comealps_datasets.corpus.mmax2 import read_parcorfull
from comealps_datasets.records.errors import InputError

SENTENCES = '<markable id="s1" span="word_5..word_6"/><markable id="s0" span="word_1..word_4"/>'
COREFERENCE = """
<markable id="m1" span="word_5" coref_class="set_1"/>
<<<<<<< HEAD:a
<markable id="m2" span="word_1,word_3" coref_class="set_1"/>
=======
<markable id="m2" span="word_1" coref_class="set_1"/>
>>>>>>> 0abc:b
<markable id="m3" span="word_4" coref_class="empty"/>
"""


def write_side(folder, words, sentences=SENTENCES, coreference=COREFERENCE):
    for part in ("Basedata", "Markables"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    words = "".join(f'<word id="word_{number}">{word}</word>' for number, word in enumerate(words.split(), 1))
    (folder / "Basedata/01_words.xml").write_text(f"<words>{words}</words>", encoding="utf-8")
    for level, markables in (("sentence", sentences), ("coref", coreference)):
        text = f'<markables xmlns="www.eml.org/NameSpaces/{level}">{markables}</markables>'
        (folder / f"Markables/01_{level}_level.xml").write_text(text, encoding="utf-8")


def texts(side, chains):
    return [["\n".join(side.segments)[m.start : m.end] for m in chain] for chain in chains]


@pytest.fixture
def corpus(tmp_path):
    write_side(tmp_path / "news/EN", "Ida &amp; Ben came They sat")
    write_side(tmp_path / "news/DE", "Ida und Jörg kamen Sie saßen")
    return tmp_path


def test_conflicts_gaps_empty_classes_and_unordered_sentences(corpus):
    [gold] = read_parcorfull(corpus, "news")
    assert gold.document.source.segments == ("Ida & Ben came", "They sat")
    assert texts(gold.document.source, gold.source_chains) == [["Ida & Ben", "They"]]
    assert texts(gold.document.target, gold.target_chains) == [["Ida und Jörg", "Sie"]]
    assert gold.scored_segments == 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"sentences": '<markable span="word_1..word_6"/>'}, "2 sentences in en but 1 in de"),
        ({"sentences": '<markable span="word_1..word_4"/>'}, "must cover each word once"),
        ({"coreference": '<markable id="m" span="word_9" coref_class="set_1"/>'}, "m refers to 'word_9'"),
        ({"coreference": "<markable"}, "01_coref_level.xml is not well-formed"),
    ],
)
def test_faulty_side_is_named(corpus, fault, message):
    write_side(corpus / "news/DE", "a b c d e f", **fault)
    with pytest.raises(InputError, match=message):
        read_parcorfull(corpus, "news")


def test_missing_and_unknown_parts_are_named(corpus):
    with pytest.raises(InputError, match="holds TED/"):
        read_parcorfull(corpus, "TED")
    with pytest.raises(InputError, match="news, DiscoMT, TED"):
        read_parcorfull(corpus, "talks")


@pytest.mark.parametrize(("subcorpus", "count"), [("news", 19), ("DiscoMT", 10), ("TED", 4)])
def test_real_corpus(data_dir, subcorpus, count):
    documents = read_parcorfull(data_dir / "parcorfull", subcorpus)
    assert len(documents) == count
    for gold in documents:
        target = gold.document.target
        assert (gold.scored_segments < len(target.segments)) == (gold.document.doc_id == "TED-002_792")
        scored = "\n".join(target.segments[: gold.scored_segments])
        assert max(mention.end for chain in gold.target_chains for mention in chain) <= len(scored)
        assert all(text == text.strip() for chain in texts(target, gold.target_chains) for text in chain)
