"""The training files are not at hand, so these are small ones of their shape."""

import gzip
import logging
import shutil

import pytest

from comealps_datasets import InputError, Settings
from comealps_datasets.api.duration import note_duration
from comealps_datasets.corpus.downloads.overlap import HeldOut
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.records.document import Document, Side


def write_talks(folder, talks):
    """As the published archive, whose <doc> elements have running numbers."""
    (folder / "en-de").mkdir()
    for lang in ("en", "de"):
        text = "".join(
            f'<doc docid="{number}">\n<talkid>{talk_id}</talkid>\n<title>Mia Holm: {lang}</title>\n'
            + "".join(f"{segment}\n" for segment in segments)
            + "</doc>\n"
            for number, (talk_id, segments) in enumerate(talks.items(), 1)
        )
        (folder / f"en-de/train.tags.en-de.{lang}").write_text(text, encoding="utf-8")
    stem = folder / "iwslt17/2017-01-trnted/en-de"
    shutil.move(shutil.make_archive(stem, "gztar", folder, "en-de"), f"{stem}.tgz")


def write_commentary(folder, pair, text, data_dir=None):
    """With a `data_dir`, beside its sets for testing and validation."""
    for name in ("wmt24", "wmt24pp", "wmt-news") if data_dir else ():
        (folder / name).symlink_to((data_dir / name).resolve())
    (folder / "news-commentary").mkdir()
    (folder / f"news-commentary/news-commentary-v18.{pair}.tsv.gz").write_bytes(gzip.compress(text.encode()))


def test_no_talk_of_test_or_validation_is_in_train(data_dir, tmp_path, caplog):
    corpus = find_corpus("iwslt17-en-de")
    tested, *_ = corpus.documents("test", data_dir=data_dir)
    validated, *_ = corpus.documents("validation", subsets=["dev2010"], data_dir=data_dir)
    shutil.copytree(data_dir / "iwslt17", tmp_path / "iwslt17", copy_function=shutil.copyfile)
    (tmp_path / "iwslt17/2017-01-trnted").chmod(0o755)
    talks = {"9001": ["Ida left."], tested.doc_id: ["Ben came."], "9002": validated.source.segments}
    write_talks(tmp_path, talks)
    read = corpus.reader("train", data_dir=tmp_path)
    assert [(talk.doc_id, talk.title) for talk in (*read(), *read())] == [("9001", "Mia Holm: en")] * 2
    (warning,) = caplog.messages
    assert warning.endswith(f"2 document(s) that are in test or validation: {tested.doc_id}, 9002")


@pytest.mark.parametrize(("lang", "pair"), [("de", "de-en"), ("zh", "en-zh")])
def test_news_commentary(tmp_path, data_dir, lang, pair):
    rows = [("Source", "Target"), ('"Go.', ""), ("", 'x"'), ("", ""), ("Gold", "G"), ("It\rrose.", "y")]
    copies = "www.example.org", "Europa"
    rows += zip(copies, copies, strict=True)
    lines = ["\t".join(row[::-1] if pair == "de-en" else row) for row in rows]
    write_commentary(tmp_path, pair, "\n".join([*lines, "", "\t", ""]), data_dir)
    articles = list(find_corpus(f"wmt24-en-{lang}").documents("train", data_dir=tmp_path))
    assert [(a.doc_id, a.title, a.source.segments, a.target.segments) for a in articles] == [
        ("commentary-1", "Source", ("Source", '"Go.', ""), ("Target", "", 'x"')),
        ("commentary-2", "Gold", ("Gold", "It rose.", *copies), ("G", "y", *copies)),
    ]
    assert [article.segment_flags for article in articles] == [{}, {2: ("poor_alignment",)}]


def test_train_is_refused_without_the_sets_that_it_must_not_overlap(tmp_path):
    write_commentary(tmp_path, "de-en", "Ida ging.\tIda left.\n")
    with pytest.raises(
        InputError, match=r"train needs the files of test too.*en-de.txt is missing; download"
    ):
        find_corpus("wmt24-en-de").documents("train", data_dir=tmp_path)


def document(doc_id, *segments):
    return Document(doc_id=doc_id, source=Side("en", segments), target=Side("de", segments))


def test_an_article_is_known_under_another_segmentation_but_not_by_one_quotation():
    said = [f"The harbour's ferry number {n} was late again on Monday." for n in range(8)]
    held_out = HeldOut([document("a", " ".join(said[:4])), document("b", "Thank you.")])
    assert held_out.same_as(document("x", *(text.replace("'s", " 's") for text in said[1:]))) == "a"
    assert held_out.same_as(document("x", *said[3:], "Thank you.")) is None
    assert held_out.same_as(document("x", "Thank you .")) == "b"


@pytest.mark.model
def test_the_command_builds_train_and_says_how_long_it_takes(cli, tmp_path, data_dir, caplog):
    write_commentary(
        tmp_path, "en-fr", "Ben came home.\tBen est rentré.\nHe was tired.\tIl était las.\n", data_dir
    )
    (tmp_path / "chains.json").write_text('{"1": {"0-3": {"text": "Ben"}, "15-17": {"text": "He"}}}')
    resolver = "--coreference", "file:chains.json", "--method", "coref"
    cli("build", "wmt24-en-fr", "--split", "train", "--data-dir", tmp_path, *resolver)
    (article,) = read_documents("comealps", "wmt24-en-fr", split="train")
    assert (article.title, article.domain, len(article.source_mentions)) == ("Ben came home.", "news", 2)
    assert "6 source words take about a minute" in caplog.text and "fast" not in caplog.text


def test_a_long_build_names_the_fast_preset(caplog):
    caplog.set_level(logging.INFO)
    documents = [document("a", "word " * 30_000)] * 100
    note_duration(documents, "big", Settings(), 1, always=False)
    note_duration(documents, "big", Settings(), 100, always=False)
    (note,) = caplog.messages
    assert "3,000,000 source words take about 1.9 hours" in note and "with --preset fast, about" in note
