"""NTREX-128: WMT19's English news, translated into 128 languages (Federmann, Kocmi and Xin)."""

from collections.abc import Iterator
from pathlib import Path

from comealps_builders.base import CorpusBuilder

from comealps_datasets.corpus.downloads.files import Download
from comealps_datasets.corpus.downloads.registry import CorpusConfig, Subset
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.document import Document

_NTREX = (
    "https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf"
)
# As in the names of its files.
_LANGUAGES = """
    afr amh arb aze-Latn bak bel bem ben bod bos bul cat ces ckb-Arab cym dan deu div dzo ell eng-GB eng-IN
    eng-US est eus ewe fao fas fij fil fin fra fra-CA fuc gle glg guj hau heb hin hmn hrv hun hye ibo ind isl
    ita jpn kan kat kaz khm kin kir kmr kor lao lav lit ltz mal mar mey mkd mlg mlt mon mri msa mya nde nep
    nld nno nob nso nya orm pan pol por por-BR prs pus ron rus shi sin slk slv smo sna-Latn snd-Arab som spa
    spa-MX sqi srp-Cyrl srp-Latn ssw swa swe tah tam tat tel tgk-Cyrl tha tir ton tsn tuk tur uig ukr urd uzb
    ven vie wol xho yor yue zho-CN zho-TW zul
"""
# A config is named by the language's shortest code, but for these, which share theirs with another.
_VARIANTS = {"eng-GB", "eng-IN", "eng-US", "fra-CA", "por-BR", "spa-MX", "srp-Latn", "zho-TW"}
_DARI = "prs"  # whose shortest code is Persian's

_DOC_IDS = Download(
    "ntrex/DOCUMENT_IDS.tsv",
    f"{_NTREX}/DOCUMENT_IDS.tsv",
    "88a8b0ff1eae47e83f60dcde01075b8c87d75ced59ca09e0af1eb539958e05d5",
)
_SHA256 = {
    "src.eng": "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc",
    "ref.deu": "259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2",
    "ref.fra": "1dd80d337f6a75c6ed579a95f09ca9b85d87d6e488d0a428c5f89cca99553136",
    "ref.jpn": "4debd275d04414b71c95bad5f68e7275174e32a4ed33ece1b9a43a227aea2fca",
    "ref.zho-CN": "8bcd6f0868d33f26c8da12f55a82f66088a7b60a5f7b0b1a99dcec51daa8054a",
}


def _text(side: str) -> Download:
    name = f"newstest2019-{side}.txt"
    return Download(f"ntrex/{name}", f"{_NTREX}/NTREX-128/{name}", _SHA256.get(side))


def _read(source: Path, target: Path, ids: Path, *, source_lang: str, target_lang: str) -> Iterator[Document]:
    return read_parallel(
        source, target, doc_ids=ids, source_lang=source_lang, target_lang=target_lang, domain="news"
    )


def _config(name: str, lang: str, reference: str, aliases: tuple[str, ...] = ()) -> CorpusConfig:
    return CorpusConfig(
        name=f"ntrex-en-{name}",
        corpus="ntrex",
        source_lang="en",
        target_lang=lang,
        license="cc-by-sa-4.0",
        subsets={"test": [Subset("newstest2019", [_text("src.eng"), _text(reference), _DOC_IDS], _read)]},
        original_lang="en",
        aliases=tuple(f"ntrex-en-{alias}" for alias in aliases),
    )


def _configs() -> Iterator[CorpusConfig]:
    for tag in _LANGUAGES.split():
        lang = language_code(tag)
        full_tag = tag if tag == _DARI else lang + tag[3:]
        yield _config(full_tag if tag in (*_VARIANTS, _DARI) else lang, lang, f"ref.{tag}", (tag, full_tag))
    yield _config("es-2", "es", "ref-2.spa")  # the 128th translation is a second Spanish one


class Ntrex(CorpusBuilder):
    """The same 123 news documents in each language, as `test`."""

    CORPUS_CONFIGS = tuple(_configs())
