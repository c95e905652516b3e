"""What the published files hold. No model runs here."""

import json
import shutil

import pytest

from comealps_datasets.corpus.downloads.files import Member, locate
from comealps_datasets.corpus.downloads.registry import find_corpus, known_configs
from comealps_datasets.corpus.parallel.reading import read_parallel


def size(documents):
    assert len({document.doc_id for document in documents}) == len(documents)
    assert all(len(document.source.segments) == len(document.target.segments) for document in documents)
    return len(documents), sum(len(document.source.segments) for document in documents)


@pytest.mark.parametrize(
    ("config", "split", "subsets", "expected"),
    [
        ("iwslt17-en-fr", "test", (), (25, 2614)),
        ("iwslt17-en-de", "test", (), (23, 2271)),
        ("iwslt17-en-zh", "test", (), (25, 2615)),
        ("iwslt17-en-de", "validation", (), (93, 8967)),
        ("iwslt17-en-zh", "validation", (), (97, 9428)),
        ("wmt24-en-de", "test", (), (170, 997)),
        ("wmt24-en-zh", "test", (), (170, 997)),
        ("wmt24-en-ja", "test", (), (170, 997)),
        ("wmt24-en-fr", "test", (), (170, 997)),
        ("wmt24pp-en-zu", "test", (), (170, 997)),
        ("wmt24-en-fr", "validation", ["newstest2014"], (176, 3003)),
        ("wmt24-en-de", "validation", ["newstest2014"], (164, 3003)),
        ("wmt24-en-fr", "validation", (), (757, 19074)),
        ("wmt24-en-de", "validation", (), (745, 19074)),
        ("wmt24-en-zh", "validation", (), (181, 2037)),
        *((f"ntrex-en-{lang}", "test", (), (123, 1997)) for lang in ("fr", "de", "zh", "ja")),
    ],
)
def test_counts(data_dir, config, split, subsets, expected):
    assert size(list(find_corpus(config).documents(split, subsets=subsets, data_dir=data_dir))) == expected


@pytest.mark.parametrize(
    "config",
    [
        *(f"iwslt17-en-{lang}" for lang in ("fr", "de", "zh")),
        *(f"wmt24-en-{lang}" for lang in ("de", "zh", "ja")),
        *(f"ntrex-en-{lang}" for lang in ("fr", "de", "zh", "ja")),
    ],
)
def test_the_pinned_checksums_accept_the_real_files(data_dir, tmp_path, monkeypatch, config):
    (tmp_path / "downloads").symlink_to(data_dir.resolve())
    monkeypatch.setenv("COMEALPS_CACHE", str(tmp_path))
    for file in find_corpus(config).subsets["test"][0].files:
        download = file.archive if isinstance(file, Member) else file
        assert download.sha256 and (data_dir / download.path).is_file()
        assert locate(download) == tmp_path / "downloads" / download.path


def test_every_file_of_wmt24pp_has_a_config_and_its_digest(data_dir):
    configs = [find_corpus(name) for name in known_configs() if name.startswith("wmt24pp")]
    files = [config.subsets["test"][0].files[0] for config in configs]
    assert {data_dir / file.path for file in files} == set(data_dir.glob("wmt24pp/*.jsonl"))
    assert [file.path for file in files if file.sha256 != file.sha256_of(data_dir / file.path)] == []


@pytest.mark.parametrize(
    ("asked", "name", "locale"),
    [
        *((lang[:2], lang[:2], lang) for lang in ("ar_SA", "fr_FR", "pt_BR", "sw_KE", "zh_CN")),
        ("fr-ca", "fr_CA", "fr_CA"),
        ("de_DE", "de", "de_DE"),
    ],
)
def test_a_language_with_two_regions_has_one_bare_code(asked, name, locale):
    config = find_corpus(f"wmt24pp-en-{asked}")
    assert (config.name, config.target_lang) == (f"wmt24pp-en-{name}", name[:2])
    assert config.subsets["test"][0].files[0].url.endswith(f"/en-{locale}.jsonl")


def test_talks_have_titles_and_speakers_and_news_has_headlines(data_dir):
    def talks(config):
        documents = find_corpus(config).documents("validation", subsets=["tst2015"], data_dir=data_dir)
        return {
            talk.doc_id: (talk.title.partition(": ")[0], *set(talk.source.speakers)) for talk in documents
        }

    named, unnamed = talks("iwslt17-en-de"), talks("iwslt17-en-zh")  # only the first has <speaker>
    assert named == unnamed and all(opening == name for opening, name in named.values())
    subsets = ["newstest2010", "newstest2013"]
    for article in find_corpus("wmt24-en-de").documents("validation", subsets=subsets, data_dir=data_dir):
        assert article.title.startswith(article.source.segments[0]) and not article.source.speakers


def test_a_system_output_keeps_its_empty_lines(data_dir):
    folder = data_dir / "wmt24/txt"
    files = folder / "sources/en-de.txt", folder / "system-outputs/en-de/Occiglot.txt"
    documents = read_parallel(
        *files, doc_ids=folder / "documents/en-de.docs", source_lang="en", target_lang="de"
    )
    segments = [segment for document in documents for segment in document.target.segments]
    assert (len(segments), segments.count("")) == (998, 86)


def test_real_sgml_with_a_raw_angle_bracket(data_dir):
    files = [data_dir / f"wmt-news/newsdiscussdev2015-enfr-{side}.sgm" for side in ("src.en", "ref.fr")]
    documents = list(read_parallel(*files, source_lang="en", target_lang="fr"))
    assert size(documents) == (76, 1500)
    assert any("<" in segment for document in documents for segment in document.source.segments)


def test_real_xml_with_documents_that_lack_a_reference(data_dir):
    documents = read_parallel(data_dir / "wmt-news/sample-src-ref.xml", source_lang="en", target_lang="ha")
    assert len(list(documents)) == 71


def test_wmt24pp_loses_its_canary_and_flags_bad_sources(tmp_path):
    rows = [("canary", "CANARY GUID 0", True), ("d", "Ida left.", False), ("d", "<div>", True)]
    (tmp_path / "wmt24pp").mkdir()
    with (tmp_path / "wmt24pp/en-fr_FR.jsonl").open("w") as file:
        for number, (doc_id, source, bad) in enumerate(rows):
            row = {"lp": "en-fr_FR", "domain": "social", "document_id": doc_id, "segment_id": number}
            row |= {"is_bad_source": bad, "source": source, "target": "revu", "original_target": "brut"}
            file.write(json.dumps(row) + "\n")
    (document,) = find_corpus("wmt24-en-fr").documents("test", data_dir=tmp_path)
    assert (document.doc_id, document.domain, document.subset) == ("d", "social", "wmttest2024")
    assert (document.source.segments, document.target.segments) == (("Ida left.", "<div>"), ("revu", "revu"))
    assert document.segment_flags == {1: ("bad_source",)}


@pytest.mark.parametrize(("lang", "archive"), [("fr", "tgz"), ("ja", "zip"), ("ko", "tgz")])
def test_validation_talks_come_from_the_training_archive(tmp_path, lang, archive):
    pair = f"en-{lang}"
    (tmp_path / pair).mkdir()
    for side, tag in (("en", "srcset"), (lang, "refset")):
        content = f'<mteval><{tag}><doc docid="1"><seg id="1"> in {side} </seg></doc></{tag}></mteval>'
        (tmp_path / pair / f"IWSLT17.TED.tst2012.{pair}.{side}.xml").write_text(content)
    stem = tmp_path / "iwslt17/2017-01-trnted" / pair
    packed = shutil.make_archive(stem, "zip" if archive == "zip" else "gztar", tmp_path, pair)
    shutil.move(packed, f"{stem}.{archive}")
    (talk,) = find_corpus(f"iwslt17-{pair}").documents("validation", subsets=["tst2012"], data_dir=tmp_path)
    assert (talk.source.segments, talk.target.segments) == (("in en",), (f"in {lang}",))


@pytest.mark.parametrize("lang", ["ar", "ja", "ko"])
def test_training_archives_that_github_may_lack_come_from_the_hub(lang):
    (url,) = {
        file.archive.url
        for subset in find_corpus(f"iwslt17-en-{lang}").subsets["validation"]
        for file in subset.files
    }
    assert url.startswith("https://huggingface.co/datasets/IWSLT/iwslt2017/resolve/")
    assert url.endswith(f"/data/2017-01-trnted/texts/en/{lang}/en-{lang}.zip")
