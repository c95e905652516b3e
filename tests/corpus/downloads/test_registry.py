import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from comealps_builders import CorpusBuilder, CorpusConfig, Document, Download, Side, Subset

from comealps_datasets.corpus.downloads import registry
from comealps_datasets.corpus.downloads.registry import find_corpus, known_configs
from comealps_datasets.records.errors import InputError


def test_every_config_has_a_name_of_its_own():
    names = known_configs()
    assert len(set(names)) == len(names)
    assert sum(name.startswith("ntrex-") for name in names) == 128
    assert {f"{corpus}-en-{lang}" for corpus in ("iwslt17", "wmt24") for lang in ("fr", "de", "zh")} < set(
        names
    )


@pytest.mark.parametrize(
    ("asked", "name", "lang", "file"),
    [
        ("NTREX-en-fra", "ntrex-en-fr", "fr", "fra"),
        ("ntrex-en-fr_ca", "ntrex-en-fr-CA", "fr", "fra-CA"),
        ("ntrex-en-zh-CN", "ntrex-en-zh", "zh", "zho-CN"),
        ("ntrex-en-zho-TW", "ntrex-en-zh-TW", "zh", "zho-TW"),
        ("ntrex-en-sr", "ntrex-en-sr", "sr", "srp-Cyrl"),
        ("ntrex-en-fa", "ntrex-en-fa", "fa", "fas"),
        ("ntrex-en-prs", "ntrex-en-prs", "fa", "prs"),
    ],
)
def test_regional_variants_are_reachable(asked, name, lang, file):
    config = find_corpus(asked)
    assert (config.name, config.target_lang) == (name, lang)
    assert config.subsets["test"][0].files[1].url.endswith(f"/NTREX-128/newstest2019-ref.{file}.txt")


def test_what_is_unknown_lists_what_is_known(tmp_path):
    with pytest.raises(InputError, match=r"did you mean 'iwslt17-en-fr'.*wmt24-en-zh"):
        find_corpus("iwslt-en-fr")
    with pytest.raises(InputError, match="choose from: test, validation, train"):
        find_corpus("iwslt17-en-fr").documents("dev", data_dir=tmp_path)
    with pytest.raises(InputError, match="choose from: tst2016, tst2017"):
        find_corpus("iwslt17-en-fr").documents("test", subsets=["tst2010"], data_dir=tmp_path)


def test_a_missing_file_is_named_by_the_call_itself(tmp_path):
    with pytest.raises(InputError, match=r"wmt24pp/en-fr_FR.jsonl is missing; download https://"):
        find_corpus("wmt24-en-fr").documents("test", data_dir=tmp_path)


def test_another_package_adds_a_corpus_and_listing_loads_no_torch(tmp_path):
    (tmp_path / "fables-1.dist-info").mkdir()
    (tmp_path / "fables-1.dist-info/METADATA").write_text("Name: fables\nVersion: 1\n")
    (tmp_path / "fables-1.dist-info/entry_points.txt").write_text(
        "[comealps.corpora]\nfables = fables:Fables\n"
    )
    (tmp_path / "fables.tsv").write_text("source\ttarget\nA fox.\tEin Fuchs.\n")
    (tmp_path / "fables.py").write_text("""
from comealps_builders import CorpusBuilder, CorpusConfig, Download, Subset

class Fables(CorpusBuilder):
    CORPUS_CONFIGS = [CorpusConfig(
        name="fables-en-de", corpus="fables", source_lang="en", target_lang="de", license="cc0-1.0",
        subsets={"test": [Subset("all", [Download("fables.tsv", "unused")])]},
    )]
""")
    script = """
import sys
from comealps_datasets.corpus.downloads.registry import find_corpus
(fable,) = find_corpus("fables-en-de").documents("test", data_dir=".")
print(fable.target.segments, "torch" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "('Ein Fuchs.',) False\n", result.stderr


def fables(read=None, **changes):
    subset = Subset("all", [Download("fables.txt", "unused")], read or (lambda *_, **__: []))
    fields = {"corpus": "fables", "source_lang": "en", "target_lang": "de", "license": "mit"}
    return CorpusConfig(name="fables-en-de", **fields | {"subsets": {"test": [subset]}} | changes)


def fable(**changes):
    return Document(
        **{"doc_id": "fox", "source": Side("en", ["A fox."]), "target": Side("de", ["Fuchs."])} | changes
    )


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (None, "must return or yield several of comealps_builders.Document, not NoneType"),
        (fable(), "several of comealps_builders.Document, not Document"),
        ([{"source": ["A fox."]}], "Document, not dict"),
        ([fable(doc_id=7)], "`doc_id` must be str, but has 7"),
        ([fable(source=["A fox."])], "`source` must be Side"),
        ([fable(source=Side("en", "A fox."))], r"source: `segments` must be Sequence\[str\]"),
        ([fable(target=Side("de", []))], "has 1 source segments, but 0 target segments"),
        ([fable(target=Side("fr", ["Renard."]))], "target is in fr, but the config says de"),
        ([fable(), fable()], "'fox' occurs twice"),
    ],
)
def test_what_a_plugin_wrongly_returns_is_one_line(tmp_path, returned, message):
    (tmp_path / "fables.txt").touch()
    with pytest.raises(InputError, match=f"^fables-en-de: the `read` of subset 'all'.*{message}"):
        fables(lambda path, source_lang, target_lang: returned).documents("test", data_dir=tmp_path)


def test_a_wrong_field_or_signature_is_one_line(tmp_path):
    (tmp_path / "fables.txt").touch()
    for make, message in (
        (lambda: fables(subsets={"test": "all"}), r"`subsets` must be Mapping\[str, Sequence\[Subset"),
        (lambda: Subset("all", ["fables.txt"]), r"`files` must be Sequence\[Download \| Member\]"),
        (
            lambda: type("Fables", (CorpusBuilder,), {"CORPUS_CONFIGS": fables()}),
            "Fables.CORPUS_CONFIGS must",
        ),
        (lambda: fables(lambda path: []).documents("test", data_dir=tmp_path), "source_lang and target_lang"),
    ):
        with pytest.raises(InputError, match=message):
            make()


@pytest.mark.model
def test_the_manuals_plugin_builds_with_its_citation(cli, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/corpora.md").read_text("utf-8")
    exec(re.search(r"## Adding a corpus.*?```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    monkeypatch.setattr(registry, "_installed", lambda: names["Fables"].CORPUS_CONFIGS)
    Path("fables").mkdir()
    story = {"id": "fox", "title": "The fox", "en": ["Tom ran.", "He hid."], "de": ["Tom lief.", "Er floh."]}
    Path("fables/stories.json").write_text(json.dumps([story]))
    assert "2 source and 2 target mentions" in cli("build", "fables-en-de", "--data-dir", ".")
    card = Path("comealps/README.md").read_text("utf-8")
    assert "```bibtex\n@misc{fables" in card and "\nFables, retold in English and German.\n" in card
