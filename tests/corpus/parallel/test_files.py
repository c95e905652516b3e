"""Corpora as the Hub keeps them: several files, a pattern, a folder, `save_to_disk` and `hf://`."""

import gzip
import io
import json
import tracemalloc
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from datasets import Dataset, DatasetDict, Features, TranslationVariableLanguages, Value, load_from_disk

from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.records.errors import InputError
from tests.support.standin_hub import Repository, serving

ROWS = [{"doc_id": doc_id, "en": f"Line {n}.", "de": f"Zeile {n}."} for n, doc_id in enumerate("aabbbc")]
EXPECTED = [("a", "Line 0.|Line 1."), ("b", "Line 2.|Line 3.|Line 4."), ("c", "Line 5.")]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upload(tmp_path):
    with serving(tmp_path) as hub:

        def run(files):
            hub.repositories.setdefault("ns/corpus", Repository()).commit({"README.md": b"# Corpus"} | files)
            return hub

        yield run


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in (rows[0], *(row.values() for row in rows))).encode()


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def read(source, target=None, side="source", **options):
    documents = read_parallel(source, target, **{"target_lang": "de"} | options)
    return [(d.doc_id, "|".join(getattr(d, side).segments)) for d in documents]


@pytest.mark.parametrize("source", ["data", "data/part*", "**/part*", "list"])
@pytest.mark.parametrize(
    ("ending", "encode"),
    [("parquet", parquet), ("tsv", tsv), ("jsonl.gz", lambda rows: gzip.compress(jsonl(rows)))],
)
def test_a_document_goes_on_in_the_next_file_and_numbers_give_the_order(source, ending, encode):
    files = {f"data/part{n}.{ending}": encode(rows) for n, rows in ((2, ROWS[:3]), (10, ROWS[3:]))}
    write(files | {"data/README.md": "#", "data/.DS_Store": "", "data/_SUCCESS": "", "data/.cache/x": ""})
    assert read(list(files) if source == "list" else source) == EXPECTED


def test_a_name_that_looks_like_a_pattern_is_a_file_first():
    write({"[2024] a.tsv": tsv(ROWS)})
    assert read("[2024] a.tsv") == EXPECTED


@pytest.mark.parametrize(("name", "count"), [("story{}.jsonl", 2), ("train-0000{}-of-00002.jsonl", 1)])
def test_without_ids_a_file_ends_a_document_but_a_shard_does_not(name, count):
    write({f"data/{name.format(n)}": jsonl([{"en": "a", "de": "x"}]) for n in range(2)})
    assert len(read("data")) == count


def test_plain_files_pair_up_or_share_one_file_of_ids_or_of_translations():
    write({"1.en": "a\nb\n", "2.en": "c\n", "1.de": "x\ny\n", "2.de": "z\n"})
    write({"ids": "p\nq\nq\n", "all": "x\ny\nz\n", "who": "Ida\nBen\nEva\n", "t.tsv": "source\na\nb\nc\n"})
    assert read("*.en", "*.de", "target") == [("doc-1", "x|y"), ("doc-2", "z")]
    assert read("*.en", "*.de", "target", doc_ids="ids") == [("p", "x"), ("q", "y|z")]
    assert read("*.en", "all", "target") == read("t.tsv", "*.de", "target") == [("doc-1", "x|y|z")]
    documents = read_parallel("*.en", "*.de", speakers="who", target_lang="de")
    assert [d.source.speakers for d in documents] == [("Ida", "Ben"), ("Eva",)]
    write({"1.de": "x\n", "2.de": "y\nz\n"})
    for options in ({}, {"doc_ids": "ids"}):
        with pytest.raises(InputError, match=r"1\.(en|de) has . lines but 1\.(en|de) has"):
            read("*.en", "*.de", **options)


def test_shards_of_sources_take_one_systems_output():
    write({"a.jsonl": jsonl(ROWS[:3]), "b.jsonl": jsonl(ROWS[3:]), "out": "u\nv\nw\nx\ny\nz\n"})
    assert read("*.jsonl", "out", "target") == [("a", "u|v"), ("b", "w|x|y"), ("c", "z")]


def test_each_day_of_europarl_has_chapters_of_its_own():
    write({f"{lang}/ep-{day}.txt": "<CHAPTER ID=1>\nText.\n" for lang in ("en", "de") for day in (1, 2)})
    assert [doc_id for doc_id, _ in read("en", "de")] == ["ep-1-doc-1", "ep-2-doc-1"]


def test_a_saved_dataset_is_its_current_shards_alone():
    dataset = Dataset.from_list(ROWS)
    dataset.save_to_disk("saved", num_shards=2)
    dataset.save_to_disk("saved", num_shards=3)
    load_from_disk("saved").map(lambda row: {"en": "changed"})
    assert len(list(Path("saved").glob("*.arrow"))) > 3 and read("saved") == EXPECTED


def test_of_several_splits_the_one_that_is_built_is_read():
    DatasetDict(train=Dataset.from_list(ROWS[:2]), validation=Dataset.from_list(ROWS[2:])).save_to_disk(
        "saved"
    )
    assert (read("saved", split="train"), read("saved", split="dev")) == (EXPECTED[:1], EXPECTED[1:])
    with pytest.raises(InputError, match="several splits: train, validation; choose one with --split"):
        read("saved")
    assert read("saved/train") == EXPECTED[:1]


def books(*languages):
    return parquet([{"id": str(n), "translation": {k: f"{k} {n}" for k in languages}} for n in range(3)])


@pytest.mark.parametrize(
    "address",
    [
        "hf://datasets/ns/corpus",
        "hf://datasets/ns/corpus/de-en/",
        "hf://datasets/ns/corpus@main/de-en/train-*.parquet",
        "hf://datasets/ns/corpus/de-en/train-00000-of-00001.parquet",
    ],
)
def test_the_layout_of_opus_books(upload, address, tmp_path):
    upload({f"{a}-{b}/train-00000-of-00001.parquet": books(a, b) for a, b in (("de", "en"), ("en", "fr"))})
    assert read(address, side="target", max_segments=2) == [("doc-1", "de 0|de 1"), ("doc-2", "de 2")]
    assert [path.parent.name for path in tmp_path.rglob("*.parquet")] == ["de-en"]  # no other was fetched


def test_the_layout_of_opensubtitles(upload):
    rows = [
        {"id": str(n), "meta": {"year": 1999, "imdbId": 7 + n // 3, "sentenceIds": {"de": [n], "en": [n]}}}
        | {"translation": {"de": row["de"], "en": row["en"]}}
        for n, row in enumerate(ROWS)
    ]
    upload({f"de-en/train/000{n}.parquet": parquet(rows[2 * n : 2 * n + 2]) for n in range(3)})
    assert read("hf://datasets/ns/corpus") == [
        ("7", "Line 0.|Line 1.|Line 2."),
        ("8", "Line 3.|Line 4.|Line 5."),
    ]


@pytest.mark.parametrize(
    ("target", "expected"),
    [("de", ["|", "Drei."]), ("pt", ["Um.|Dois!", ""]), ("pt-BR", ["Um!|Dois!", ""])],
)
def test_the_layout_of_the_ted_talks(upload, target, expected, caplog):
    texts = [{"en": "One.", "pt": "Um.", "pt-br": "Um!"}, {"en": "Two.", "pt-br": "Dois!"}]
    texts.append({"en": "Three.", "de": ["Drei.", "Dreie."]})
    feature = TranslationVariableLanguages(languages=["de", "en", "pt", "pt-br"])
    talks = Dataset.from_dict(
        {"translations": texts, "talk_name": ["a", "a", "b"]},
        Features({"translations": feature, "talk_name": Value("string")}),
    )
    upload(
        {f"plain_text/{split}-00000-of-00001.parquet": parquet(list(talks)) for split in ("train", "test")}
    )
    found = read("hf://datasets/ns/corpus", side="target", target_lang=target)
    assert found == list(zip("ab", expected, strict=True)) and f"rows have no {target};" in caplog.text


def test_a_region_chooses_among_the_files_of_one_language(upload):
    upload(
        {
            f"en-{tag}.jsonl": jsonl([{"source": "a", "target": f"In {tag}."}])
            for tag in ("fr_CA", "fr_FR", "de_DE")
        }
    )
    assert read("hf://datasets/ns/corpus", side="target") == [("doc-1", "In de_DE.")]
    assert read("hf://datasets/ns/corpus", side="target", target_lang="fr-CA") == [("doc-1", "In fr_CA.")]
    with pytest.raises(InputError, match="several language pairs: en-fr_CA, en-fr_FR; choose"):
        read("hf://datasets/ns/corpus", target_lang="fr")


def test_all_files_are_of_one_commit_and_a_second_reading_downloads_none(upload):
    hub = upload({"a.tsv": tsv(ROWS[:3]), "b.tsv": tsv(ROWS[3:])})
    repository = hub.repositories["ns/corpus"]
    first = repository.head
    hub.interference["resolve"] = lambda: repository.commit({"a.tsv": b"", "b.tsv": b""}) and None
    assert read("hf://datasets/ns/corpus") == EXPECTED
    hub.routes_asked.clear()
    assert read(f"hf://datasets/ns/corpus@{first}/*.tsv") == EXPECTED and "resolve" not in hub.routes_asked


def test_ntrex_in_three_shards_on_the_hub_is_its_two_files(upload, data_dir):
    source, target, ids = (
        data_dir / "ntrex" / name
        for name in ("newstest2019-src.eng.txt", "newstest2019-ref.deu.txt", "DOCUMENT_IDS.tsv")
    )
    lines = zip(*(path.read_text("utf-8").split("\n")[:1997] for path in (source, target, ids)), strict=True)
    rows = [{"translation": {"en": en, "de": de}, "doc_id": doc_id} for en, de, doc_id in lines]
    upload({f"data/test-0000{n}-of-00003.parquet": parquet(rows[700 * n : 700 * n + 700]) for n in range(3)})
    documents = list(read_parallel("hf://datasets/ns/corpus", target_lang="de"))
    assert (
        documents == list(read_parallel(source, target, doc_ids=ids, target_lang="de"))
        and len(documents) == 123
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("hf://datasets/ns/other", "the Hub has no dataset ns/other"),
        ("hf://datasets/ns/corpus@v9", "no revision ns/corpus@v9"),
        ("hf://datasets/ns/corpus/*.csv", r"no data file at hf://datasets/ns/corpus/\*.csv"),
        ("hf://ns/model/a.tsv", "write hf://datasets/NAMESPACE/NAME/PATH"),
        ("hf://datasets/ns/corpus", r"several kinds \(.de, .en\); choose with a pattern"),
        ("nothing/*.tsv", "no data file at nothing"),
        (["a.tsv", "b.jsonl"], "b.jsonl is not in the format of a.tsv"),
    ],
)
def test_a_wrong_place_is_one_line(upload, source, message):
    upload({"a.en": b"a", "a.de": b"x"})
    write({"a.tsv": tsv(ROWS), "b.jsonl": jsonl(ROWS)})
    with pytest.raises(InputError, match=message):
        read(source)


def test_memory_is_flat_at_ten_times_the_shards():
    def peak(count):
        for n in range(count):
            rows = [{"doc_id": f"{n}.{i // 20}", "en": f"{n} {i} " * 200, "de": "x"} for i in range(100)]
            write({f"{count}/{n}.parquet": parquet(rows)})
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_parallel(str(count), target_lang="de")) == 5 * count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # the languages' names load on first use
    assert peak(40) < 1.5 * peak(4)
