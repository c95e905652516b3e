import subprocess
import sys

import pytest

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
