"""WMT24's general test set, its translations in WMT24++, earlier test sets, and News Commentary."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from comealps_builders import wmt24pp
from comealps_builders.base import CorpusBuilder

from comealps_datasets.corpus.downloads.files import Download, Member
from comealps_datasets.corpus.downloads.registry import CorpusConfig, Subset
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.pairs import Pair, clean_segment
from comealps_datasets.corpus.parallel.checking import checked_corpus
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import Document

_GITHUB = "https://raw.githubusercontent.com/wmt-conference"
_WMT24 = f"{_GITHUB}/wmt24-news-systems/bfa937ee53586aa173d68657b89b8642693f7b66"
_SOURCE_SHA256 = "37d25467e7aa8386c190a5b16f7224a9a430bfb8132ad7bb705e136d0d507142"
_DOC_IDS_SHA256 = "e710720e5f9d1762a4c4b38b610420feddf02a7001ed8e88e7ebc3e51c370c1c"
_REFERENCE_SHA256 = {
    "de": "eba7b43c767cdb50a3b733486ecee386647bc599d0df32ed4586b425fef33391",
    "ja": "bbc8fb45988d4afd4477624021197db0750bfefb0b590ff8719de1f0d5ee1d54",
    "zh": "7dffc63524b6e3cf1d6c0a726c0834021031df1f672b11b38080995771296888",
}
_WMT22_CHINESE = Download(
    "wmt-news/wmttest2022.en-zh.all.xml",
    f"{_GITHUB}/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/xml/wmttest2022.en-zh.all.xml",
    "f23b5d6a57ba376eab8b75a5d5c53fd639e915e849e4f47c415555482be88e27",
)
_COMMENTARY = "https://data.statmt.org/news-commentary/v18.1/training"
_COMMENTARY_LANGUAGES = ("cs", "de", "es", "fr", "hi", "ja", "ru", "zh")


def _general_test_set(documents: Iterable[Document]) -> Iterator[Document]:
    """Without the canary, a first line that marks the file so that it can be found in training data."""
    return (
        replace(document, original_lang="en")
        for document in documents
        if not document.source.segments[0].startswith("CANARY GUID")
    )


def _read_text(
    source: Path, target: Path, ids: Path, *, source_lang: str, target_lang: str
) -> Iterator[Document]:
    return _general_test_set(
        read_parallel(source, target, doc_ids=ids, source_lang=source_lang, target_lang=target_lang)
    )


def _read_wmt24pp(table: Path, *, source_lang: str, target_lang: str) -> Iterator[Document]:
    return _general_test_set(read_parallel(table, source_lang=source_lang, target_lang=target_lang))


def _post_edited(locale: str) -> Subset:
    return Subset("wmttest2024", [wmt24pp.FILES[locale]], _read_wmt24pp)


def _test(lang: str) -> Subset:
    if lang == "fr":
        return _post_edited("fr_FR")
    checksums = {
        f"sources/en-{lang}.txt": _SOURCE_SHA256,
        f"references/en-{lang}.refA.txt": _REFERENCE_SHA256.get(lang),
        f"documents/en-{lang}.docs": _DOC_IDS_SHA256,
    }
    compared = lang in _REFERENCE_SHA256  # the other pairs' sources and ids may be the same files, or not
    files = [
        Download(f"wmt24/txt/{name}", f"{_WMT24}/txt/{name}", sha256 if compared else None)
        for name, sha256 in checksums.items()
    ]
    return Subset("wmttest2024", files, _read_text)


def _news(year: int, lang: str) -> Subset:
    package = "test-full" if year == 2014 else "dev"
    archive = Download(f"wmt-news/{package}.tgz", f"https://www.statmt.org/wmt14/{package}.tgz")
    stem = {2008: "news-test2008", 2014: f"newstest2014-{lang}en"}.get(year, f"newstest{year}")
    names = (f"{stem}-src.en.sgm", f"{stem}-ref.{lang}.sgm")
    return Subset(f"newstest{year}", [Member(f"wmt-news/{n}", archive, f"{package}/{n}") for n in names])


def _read_commentary(table: Path, *, source_lang: str, target_lang: str) -> Iterator[Document]:
    """A blank row ends an article, whose first row is its headline. Other rows may lack one side.

    Some have the same text twice: an address, a credit, what is left of a web page, untranslated English.
    """

    def pairs() -> Iterator[Pair]:
        for number, line in enumerate(read_lines(table), 1):
            place = f"{table}, line {number:,}"
            # Nothing is quoted or a header, whatever it looks like. The codes' order is that of the columns.
            first, second = (clean_segment(cell, place) for cell in line.partition("\t")[::2])
            source, target = (first, second) if source_lang < target_lang else (second, first)
            is_copy = source == target and not source.isalnum()  # one word may be its own translation
            yield Pair(
                source, target, place, title=source or None, flags=("poor_alignment",) if is_copy else ()
            )

    options = ReadingOptions(
        source_lang=source_lang, target_lang=target_lang, subset="commentary", domain="news"
    )
    return checked_corpus(pairs, str(table), options).read()


def _commentary(lang: str) -> Subset:
    name = f"news-commentary-v18.{'-'.join(sorted(('en', lang)))}.tsv.gz"
    file = Download(f"news-commentary/{name}", f"{_COMMENTARY}/{name}")
    return Subset("news-commentary-v18.1", [file], _read_commentary)


def _config(lang: str) -> CorpusConfig:
    subsets = {"test": [_test(lang)]}
    if lang in ("fr", "de"):
        subsets["validation"] = [_news(year, lang) for year in range(2008, 2015)]
    elif lang == "zh":
        subsets["validation"] = [Subset("wmttest2022", [_WMT22_CHINESE])]
    held_out = tuple(subsets)
    if lang in _COMMENTARY_LANGUAGES:
        subsets["train"] = [_commentary(lang)]
    return CorpusConfig(
        name=f"wmt24-en-{lang}",
        corpus="wmt24",
        source_lang="en",
        target_lang=lang,
        license="other",  # for research use; WMT states no licence
        subsets=subsets,
        held_out=held_out,
    )


def _wmt24pp_config(locale: str) -> CorpusConfig:
    return CorpusConfig(
        name=f"wmt24pp-en-{wmt24pp.short_name(locale)}",
        corpus="wmt24pp",
        source_lang="en",
        target_lang=language_code(locale),
        license="apache-2.0",
        subsets={"test": [_post_edited(locale)]},
        aliases=(f"wmt24pp-en-{locale}",),
    )


class Wmt24(CorpusBuilder):
    """WMT24's general test set as `test`, earlier ones as `validation`, News Commentary as `train`.

    The `wmt24pp` configs are the same test set in the 55 translations of WMT24++.
    """

    CORPUS_CONFIGS = (
        *map(_config, ("fr", "de", "zh", "cs", "es", "hi", "is", "ja", "ru", "uk")),
        *map(_wmt24pp_config, wmt24pp.FILES),
    )
