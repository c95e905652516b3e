from pathlib import Path

import pytest

from comealps_datasets import resolve, score
from comealps_datasets.api import resolution
from comealps_datasets.corpus.gold.treebanks import read_treebank


def chains_in(path):
    (document,) = read_treebank(path)
    return [[" ".join(document.nodes[n].form for n in m.nodes) for m in e] for e in document.entities]


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("The teacher came late.\nShe was tired.\n", ["The teacher", "She"]),
        ("Der Lehrer kam zu spät, und er war müde.\n", ["Der Lehrer", "er"]),
        ("Le facteur est en retard et il est fatigué.\n", ["Le facteur", "il"]),
    ],
)
def test_plain_text_is_resolved_in_its_language(cli, text, chain):
    Path("story.txt").write_text(text, encoding="utf-8")
    cli("resolve", "story.txt", "--output", "story.conllu")
    assert chain in chains_in("story.conllu")


@pytest.mark.model
def test_conllu_keeps_its_tokens_and_no_gold_column_is_read(data_dir, tmp_path):
    key = min((data_dir / "coreference/ontogum/dev").iterdir(), key=lambda path: path.stat().st_size)
    rows = [line.split("\t") for line in key.read_text("utf-8").splitlines()]
    bare = ["\t".join(row[:2] + ["_"] * 8) if len(row) == 10 else row[0] for row in rows]
    (tmp_path / "bare.conllu").write_text("\n".join(bare) + "\n", encoding="utf-8")
    for name, path in (("full.out", key), ("bare.out", tmp_path / "bare.conllu")):
        (tmp_path / name).write_text(resolve(path), encoding="utf-8")
    assert chains_in(tmp_path / "full.out") == chains_in(tmp_path / "bare.out")
    assert score(key, tmp_path / "full.out").conll > 0.4


@pytest.mark.model
def test_workers_and_batches_give_each_document_the_chains_that_it_gets_alone(cli, monkeypatch):
    stories = [
        "Ida left and she ran .",
        "It rains .",
        "The man said that he lost his key .",
        "Ben hurt himself .",
    ]
    for number, story in enumerate(stories):
        rows = ("\t".join([str(n), word, *"_" * 8]) for n, word in enumerate(story.split(), 1))
        Path(f"{number}.conllu").write_text(f"# newdoc id = d{number}\n" + "\n".join(rows) + "\n\n")
    Path("all.conllu").write_text("".join(Path(f"{n}.conllu").read_text() for n in range(len(stories))))

    def entities(name, *flags):
        flags = "--model", "headword-fast", "--precision", "fp32", "--output", "out.conllu", *flags
        cli("resolve", name, *flags)
        return [(document.doc_id, document.entities) for document in read_treebank("out.conllu")]

    alone = [each for number in range(len(stories)) for each in entities(f"{number}.conllu")]
    assert [bool(found) for _, found in alone] == [True, False, True, True]
    monkeypatch.setattr(resolution, "_BATCH_WORDS", 8)
    assert entities("all.conllu", "--workers", "1") == entities("all.conllu", "--workers", "2") == alone
    assert "at least 1" in cli("resolve", "all.conllu", "--workers", "0", fails=True)


def test_an_unknown_scheme_lists_the_models(cli):
    Path("story.txt").write_text("Ida left.")
    assert "ontonotes, gum, litbank" in cli("resolve", "story.txt", "--scheme", "muc", fails=True)


@pytest.mark.model
def test_labels_in_plain_text_name_its_speakers(cli):
    Path("scene.txt").write_text("NOOR: I lost a key.\nPAVEL: I found a coin.\nNOOR: I want it.\n")
    cli("resolve", "scene.txt", "--output", "scene.conllu")
    assert ["NOOR", "I", "NOOR", "I"] in chains_in("scene.conllu")
