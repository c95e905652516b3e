"""Gold annotation, a user's own links, a source alone, and how often a build reads any of them."""

import json
from collections import Counter
from pathlib import Path

import pytest
from udtools import Validator

from comealps_datasets import Settings, annotate_files, export_config, score, validate
from comealps_datasets.corpus import lines
from comealps_datasets.dataset.publishing.packed import PackedRelease
from comealps_datasets.dataset.publishing.release import write_release
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.pipeline import batches
from comealps_datasets.pipeline.annotation import Pipeline
from tests.corpus.gold.test_segments import GOLD, LINES

FROM_GOLD = "--file-source", "gold.conllu", "--file-target", "de", "--target", "de"
TOKENS = {"en": "Ida saw Eva .\nShe left .\n\nRain .\n", "de": "Ida sah Eva .\nSie ging .\n\nRegen .\n"}
LINKED = (
    "--file-source",
    "tok.en",
    "--file-target",
    "tok.de",
    "--target",
    "de",
    "--alignment-method",
    "file:links",
)


@pytest.fixture(autouse=True)
def files(cli):
    Path("gold.conllu").write_text(GOLD)
    Path("de").write_text(LINES)
    for lang, text in TOKENS.items():
        Path(f"tok.{lang}").write_text(text)


@pytest.fixture
def no_models(monkeypatch):
    monkeypatch.setattr(Pipeline, "fingerprints", lambda _: {})
    monkeypatch.setattr(batches, "annotate", lambda _, some: batches.Finished(some, [False] * len(some), {}))


def rows(config="custom-en-de", folder="comealps"):
    validate(folder).raise_problems()
    return list(StoredDataset(folder).rows(config, "test"))


def info(config="custom-en-de"):
    return StoredDataset("comealps").split(config, "test").info


@pytest.mark.model
def test_gold_chains_are_projected_and_the_card_says_whose_they_are(cli):
    out = cli("annotate", *FROM_GOLD, "--description", "By the Lamp Lab.")
    lamp, _ = rows()
    assert [m["text"] for m in lamp["source_mentions"]] == ["Ida's old lamp", "Ida", "She", "it"]
    assert [m["text"] for m in lamp["target_mentions"]][-2:] == ["Sie", "sie"]
    assert {(*m["resolvers"], m["reliability"]) for m in lamp["source_mentions"]} == {("gold", None)}
    assert info().tools["resolvers"] == {} and "1 empty_node" in out and "1 chain_of_one_mention" in out
    card = Path("comealps/README.md").read_text("utf-8")
    assert (
        "**the source's chains are gold**" in card
        and "gold.conllu, and the work of its authors. By the Lamp" in card
    )
    assert "1 singleton(s) and 1 empty node(s)" in card and "The annotations are automatic" not in card
    cli(*info().command[1:], "--output", "again")
    assert rows(folder="again") == rows()


@pytest.mark.model
def test_the_export_has_the_gold_words_and_is_a_source_again(cli):
    cli("annotate", *FROM_GOLD)
    paths = export_config("custom-en-de", "conllu", whole_target=True)
    for path in paths:
        assert Validator(lang="ud", level=2, check_coref=True).validate_files([str(path)]).passed()
    Path("key.conllu").write_text(
        "".join(line for line in GOLD.splitlines(True) if not line.startswith("3.1"))
    )
    assert score("key.conllu", paths[0], match="exact").conll == 1
    cli("annotate", "--file-source", paths[0], *FROM_GOLD[2:], "--name", "again")
    assert rows("again")[0]["source_mentions"] == rows()[0]["source_mentions"]


@pytest.mark.model
def test_our_export_keeps_segments_of_several_sentences(cli):
    Path("en").write_text("Ida came. She sat.\nThen she slept.\n")
    Path("de").write_text("Ida kam. Sie saß.\nDann schlief sie.\n")
    cli("annotate", "--file-source", "en", *FROM_GOLD[2:])
    source, _ = export_config("custom-en-de", "conllu")
    cli("annotate", "--file-source", source, *FROM_GOLD[2:], "--name", "again")
    for column in ("source", "source_sentences", "target_mentions"):
        assert rows("again")[0][column] == rows()[0][column] != []


@pytest.mark.model
def test_stand_off_gold_withholds_its_words_and_gets_them_back(cli):
    cli("annotate", *FROM_GOLD)
    write_release(Path("comealps"), "custom-en-de", "test", Path("release"))
    assert not any(next(PackedRelease(Path("release")).rows("custom-en-de", "test"))["gold_words"])
    cli("get", "custom-en-de", "--from", "release", *FROM_GOLD[:4], "--output", "got")
    assert rows(folder="got") == rows()


@pytest.mark.parametrize(
    ("flags", "resolver"),
    [
        ("--preset fast", "gold"),
        ("--coreference headword", "headword"),
        ("--preset fast --coreference headword:headword-fast", "headword:headword-fast"),
    ],
)
def test_gold_gives_way_to_a_named_resolver_and_not_to_a_preset(cli, no_models, flags, resolver):
    cli("annotate", *FROM_GOLD, *flags.split())
    assert info().settings["coreference"] == [resolver] and resolver in info().command


@pytest.mark.model
@pytest.mark.parametrize("options", [{}, {"workers": 2}])
def test_gold_chains_and_links_reach_the_workers_and_the_links_decide(monkeypatch, options):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    Path("de").write_text("Idas alte Lampe fiel .\nSie flickte sie heute .\nRegen\n")
    Path("links").write_text("0-0 2-1 3-2 4-3\n0-2 2-0\n\n")  # the two pronouns cross
    settings = Settings(alignment_method="file:links", tokenized=True, projection="paper")
    annotate_files("gold.conllu", "de", target_lang="de", settings=settings, progress=False, **options)
    lamp, _ = rows()
    target = {m["mention_id"]: m["text"] for m in lamp["target_mentions"]}
    assert [target[m["mention_id"]] for m in lamp["source_mentions"]] == [
        "Idas alte Lampe",
        "Idas",
        "sie",
        "Sie",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "0-0 2-2\n0-0 1p1\n0-0\n",
        "0-0 2-2\n0-0 1p1\n\n0-0\n",
        "\ufeff2-2\t0-0 \r\n1?1  0-0 0-0\r\n0-0\r\n\r\n",
        "a ||| b ||| 0-0:1.0 2-2-1\n0-0 1P1\n0-0",
    ],
)
def test_the_ordinary_variants_of_a_file_of_links(cli, no_models, monkeypatch, text):
    seen, annotate = [], batches.annotate
    monkeypatch.setattr(batches, "annotate", lambda p, some: seen.extend(some) or annotate(p, some))
    Path("links").write_text(text, "utf-8")
    cli("annotate", *LINKED, "--tokenized")
    found = [a for document in seen for alignments in document.given_links.values() for a in alignments]
    one, two = (0, 0, 1.0), (2, 2, 1.0)
    assert found == [((one, two), ()), ((one,), ((1, 1, 0.5),)), ((one,), ())]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("0-0\n0-0\n0-0\n", "", "with --tokenized"),
        ("0-0\n0-0\n", "--tokenized", "links has 2 lines but the corpus has 3 segments"),
        ("1-1 4-4\n1-1\n1-1\n", "--tokenized", "line 1: the link 4-4 is outside its segment of 4 source"),
        ("0-0\n0,0\n0-0\n", "--tokenized", "line 2: '0,0' is not a link"),
        (None, "--tokenized", "links is not a file"),
    ],
)
def test_faulty_links_are_named_before_a_model_loads(cli, text, flags, message):
    if text:
        Path("links").write_text(text)
    assert message in cli("annotate", *LINKED, *flags.split(), fails=True)


SOURCES = {
    "t.txt": "Ida came.\nShe sat.\n",
    "t.tsv": "source\nIda came.\nShe sat.\n",
    "t.xml": '<doc id="d"><seg>Ida came.</seg><seg>She sat.</seg></doc>',
    "t.srt": "1\n00:00:01,000 --> 00:00:02,000\nIda came.\n\n2\n00:00:03,000 --> 00:00:04,000\nShe sat.\n",
    "train.tags.en": "<talkid>1</talkid>\nIda came.\nShe sat.\n",
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_alone_needs_no_target_and_the_papers_flags_no_command(cli, no_models, name):
    Path(name).write_text(SOURCES[name])
    assert "--target is required" in cli("--file-source", name, fails=True)
    cli("--file-source", name, "--method", "coref")
    (row,) = rows("custom-en")
    assert (row["source"], row["target"], row["target_lang"]) == (["Ida came.", "She sat."], ["", ""], "zxx")
    assert "--target" not in info("custom-en").command


@pytest.mark.model
def test_a_source_alone_is_resolved_exported_and_shown(cli):
    Path("en").write_text(SOURCES["t.txt"])
    cli("--file-source", "en", "--method", "coref")
    assert [m["text"] for m in rows("custom-en")[0]["source_mentions"]] == ["Ida", "She"]
    cli("export", "custom-en", "--format", "conllu")
    cli("view", "custom-en")
    assert "language:\n- en\nlicense" in Path("comealps/README.md").read_text("utf-8")


@pytest.fixture
def readings(monkeypatch):
    """How often each file was read to its end."""
    counts = Counter()
    monkeypatch.setattr(lines, "_BLOCK", 1 << 12)

    def blocks(path, encoding, read=lines.read_blocks):
        yield from read(path, encoding)
        counts[path.name] += 1

    monkeypatch.setattr(lines, "read_blocks", blocks)
    return counts


@pytest.mark.parametrize("shard", [(), ("--shard", "1/2")])
@pytest.mark.parametrize(
    "command",
    [
        "annotate --target de --file-source en --file-target de --doc-ids ids --speakers who",
        "annotate --target de --file-source en --file-target de --alignment-method file:links --tokenized",
        "annotate --target de --file-source t.tsv --file-target de --speakers who",
        "annotate --target de --file-source t.jsonl",
        "annotate --target de --file-source en --file-target de --align-sentences",
        "build ntrex-en-de --data-dir .",
    ],
)
def test_a_build_reads_each_file_at_most_twice(cli, no_models, readings, command, shard):
    table = [
        (f"d{n // 9}", f"The lamp fell down {n} times .", f"Die Lampe fiel {n} Mal um .") for n in range(400)
    ]
    Path("ntrex").mkdir()
    names = {"ids": "DOCUMENT_IDS.tsv", "en": "newstest2019-src.eng.txt", "de": "newstest2019-ref.deu.txt"}
    for (name, other), column in zip(names.items(), zip(*table, strict=True), strict=True):
        for path in (name, f"ntrex/{other}"):
            Path(path).write_text("\n".join(column))
    Path("links").write_text("0-0\n" * len(table))
    Path("who").write_text("Ida\n" * len(table))
    Path("t.tsv").write_text("doc_id\ten\tde\n" + "\n".join(map("\t".join, table)))
    Path("t.jsonl").write_text("\n".join(json.dumps({"doc": a, "en": b, "de": c}) for a, b, c in table))
    cli(*command.split())
    readings.clear()  # now there is a split to compare it with, too
    cli(*command.split(), *shard)
    assert readings and max(readings.values()) <= 2, readings
