import logging
from itertools import count

import pytest

from comealps_datasets import InputError, Settings
from comealps_datasets.api.demo import SAMPLE
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.corpus.parallel.inspection import SAMPLE_PAIRS, inspect_corpus, mistakes
from comealps_datasets.records.document import Document, Side

EN, DE, FR, ZH = (
    (SAMPLE / f"{lang}.txt").read_text("utf-8").splitlines() for lang in ("en", "de", "fr", "zh")
)
CROATIAN = ["Nora je na tavanu pronašla staru svjetiljku i odnijela je susjedu koji popravlja takve stvari."]
TOK_PISIN = ["Nora i painim wanpela olpela lam antap long haus na em i kisim i go long wantok bilong em."]


@pytest.mark.parametrize(
    ("sources", "targets", "lang"),
    [
        (EN, DE, "de"),
        (EN, FR, "fr"),
        (EN, ZH, "zh"),
        (EN, ZH, "yue"),
        (EN, EN, "en"),
        (EN[:1], CROATIAN, "bs"),
        (EN[:1], CROATIAN, "sr"),
        (EN[:1], TOK_PISIN, "tpi"),
        (["Ida left.", "OK", "1984"], ["Ida ging.", "OK", "1984"], "de"),
        (["1 2 3", "4 5 6", "Go."], ["1 2 3", "4 5 6", "Geh."], "de"),
        ([*EN, "R&amp;D wrote to ida@@example.org, @-@ing <mention>."], [*DE, "R&D"], "de"),
        (EN * 3, [*DE, *DE, *FR], "de"),
        (EN, [*EN[:0:-1], DE[0]], "de"),
        (["New York", "Ida Berg"], ["New York", "Ida Berg"], "de"),
        (EN, FR, "hi-Latn"),
        (["lfg $tslq lol", "waaaaahoooo!! lol"], ["жги лол", "урааааааа!! лол лол лол"], "ru"),
    ],
)
def test_sound_text_passes(sources, targets, lang):
    assert list(mistakes(sources, targets, ("en", lang))) == []


@pytest.mark.parametrize(
    ("sources", "targets", "lang", "words"),
    [
        (DE, EN, "de", ["are swapped", "--file-source", "--source-column"]),
        (["Geh heim.", "Es ist spät."], ["Go home.", "It is late."], "de", ["are swapped"]),
        (TOK_PISIN, EN[:1], "tpi", ["are swapped"]),
        (EN, EN, "de", ["a copy of the source in 5 of", "--file-target"]),
        (EN, EN, "tpi", ["a copy"]),
        (EN, FR, "de", ["target reads as French (fr), not German (de)", "--target fr"]),
        (EN[:1], FR[:1], "de", ["target reads as French"]),
        (EN, ZH, "ja", ["target reads as Chinese"]),
        (EN, EN[::-1], "de", ["target reads as English"]),
        (FR, DE, "de", ["source reads as French", "--source fr"]),
        (["the lamp"], ["die Lam@@ pe"], "de", ["BPE marks ('Lam@@')", "sed"]),
        (["the lamp"], ["▁die ▁Lam pe"], "de", ["SentencePiece"]),
    ],
)
def test_a_mistake_is_refused_with_its_cause_and_way_out(sources, targets, lang, words):
    with pytest.raises(InputError) as error:
        inspect_corpus(documents(sources, targets, lang), "talks", Settings())
    assert all(word in str(error.value) for word in words), error.value


def documents(sources, targets, lang):
    return [Document(doc_id="d", source=Side("en", tuple(sources)), target=Side(lang, tuple(targets)))]


def test_only_the_source_counts_where_nothing_is_projected():
    for targets in (EN, FR):
        inspect_corpus(documents(EN, targets, "de"), "talks", Settings(method="coref"))
    with pytest.raises(InputError, match="swapped"):
        inspect_corpus(documents(DE, EN, "de"), "talks", Settings(method="coref"))


def test_the_first_pair_is_short_and_harmless_and_the_sample_is_bounded(caplog):
    numbers = count()
    source, target = Side("en", ("", "\x9b2J\u202e" + "a" * 200)), Side("en", ("", "x"))
    with caplog.at_level(logging.INFO):
        inspect_corpus(
            (Document(doc_id=str(n), source=source, target=target) for n in numbers), "talks", Settings()
        )
    assert caplog.messages[0] == f"talks: the first pair is '\\x9b2J\\u202e{'a' * 96}...' -> 'x'"
    assert next(numbers) == SAMPLE_PAIRS


@pytest.mark.parametrize(
    "config", ["iwslt17-en-fr", "iwslt17-en-zh", "wmt24-en-de", "wmt24-en-ja", "ntrex-en-zh"]
)
def test_real_corpora_pass(data_dir, caplog, config):
    with caplog.at_level(logging.INFO):
        inspect_corpus(find_corpus(config).documents("test", data_dir=data_dir), config, Settings())
    assert [record.levelname for record in caplog.records] == ["INFO"]
