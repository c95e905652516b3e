"""The known corpora. Each is a builder class under the entry-point group `comealps.corpora`."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from pathlib import Path
from textwrap import shorten

from comealps_datasets.corpus.downloads.files import Download, Member, locate
from comealps_datasets.corpus.downloads.overlap import HeldOut
from comealps_datasets.corpus.downloads.plugins import check_fields, checked_documents
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.corpus.spool import Spool
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError, unknown

logger = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "comealps.corpora"


@dataclass(frozen=True)
class Subset:
    """One published set. `read` gets the paths of `files`, `source_lang` and `target_lang`."""

    name: str
    files: Sequence[Download | Member]
    read: Callable[..., Iterable[Document]] = read_parallel

    def __post_init__(self) -> None:
        check_fields(self, f"the subset {self.name!r}")


@dataclass(frozen=True, kw_only=True)
class CorpusConfig:
    """One language pair of a corpus."""

    name: str
    corpus: str
    source_lang: str
    target_lang: str
    license: str  # of the text, as a Hub licence id
    subsets: Mapping[str, Sequence[Subset]]  # by split
    original_lang: str | None = None  # where one holds for every document that does not name its own
    aliases: tuple[str, ...] = ()
    held_out: tuple[str, ...] = ()  # the splits whose documents are left out of `train`
    citation: str | None = None  # BibTeX
    description: str | None = None

    def __post_init__(self) -> None:
        check_fields(self, f"the config {self.name!r}")

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(self.subsets)

    def files(
        self, split: str, *, subsets: Sequence[str] = (), data_dir: str | Path | None = None
    ) -> list[tuple[Subset, list[Path]]]:
        """The chosen subsets of a split, by default all, each with its local files."""
        if split not in self.subsets:
            raise unknown(f"split of {self.name}:", split, self.splits)
        known = [subset.name for subset in self.subsets[split]]
        for name in subsets:
            if name not in known:
                raise unknown(f"subset of {self.name}'s {split} split:", name, known)
        folder = None if data_dir is None else Path(data_dir).expanduser()
        if folder is not None and not folder.is_dir():
            raise InputError(f"--data-dir {folder} is not a folder")
        return [
            (subset, [locate(file, folder) for file in subset.files])
            for subset in self.subsets[split]
            if subset.name in (subsets or known)
        ]

    def documents(
        self, split: str, *, subsets: Sequence[str] = (), data_dir: str | Path | None = None
    ) -> Iterator[Document]:
        """The documents of a split. The call itself finds and checks every file."""
        return self.reader(split, subsets=subsets, data_dir=data_dir)()

    def reader(
        self, split: str, *, subsets: Sequence[str] = (), data_dir: str | Path | None = None
    ) -> Callable[[], Iterator[Document]]:
        """`documents`, for going through more than once. Each subset's `read` is called once, here."""
        documents = self._published(split, subsets, data_dir)
        if split == "train" and self.held_out:
            documents = self._without(documents, HeldOut(self._held_out(data_dir)))
        return Spool(documents).__iter__

    def _without(self, documents: Iterable[Document], held_out: HeldOut) -> Iterator[Document]:
        found = []
        for document in documents:
            if held_out.same_as(document):
                found.append(document.doc_id)
            else:
                yield document
        if found:
            logger.warning(
                "%s: left out of train %d document(s) that are in %s: %s",
                *(self.name, len(found), " or ".join(self.held_out), shorten(", ".join(found), 200)),
            )

    def _published(
        self, split: str, subsets: Sequence[str], data_dir: str | Path | None
    ) -> Iterator[Document]:
        languages = {"source_lang": self.source_lang, "target_lang": self.target_lang}
        return (
            replace(document, subset=subset.name, original_lang=document.original_lang or self.original_lang)
            for subset, paths in self.files(split, subsets=subsets, data_dir=data_dir)
            for document in checked_documents(
                subset.read, paths, languages, f"{self.name}: the `read` of subset {subset.name!r}"
            )
        )

    def _held_out(self, data_dir: str | Path | None) -> Iterator[Document]:
        for split in self.held_out:
            try:
                yield from self._published(split, (), data_dir)
            except InputError as error:
                raise InputError(
                    f"{self.name}: train needs the files of {split} too, to remove the overlap: {error}"
                ) from None


def known_configs() -> list[str]:
    return [config.name for config in _installed()]


def find_corpus(config: str) -> CorpusConfig:
    return choose_config(config, _installed())


def choose_config(name: str, configs: Sequence[CorpusConfig]) -> CorpusConfig:
    """The config of that name or alias, in any letter case and with `_` for `-`."""
    known = {_key(alias): config for config in reversed(configs) for alias in (config.name, *config.aliases)}
    if _key(name) in known:
        return known[_key(name)]
    parts = _key(name).split("-")
    for cut in range(2, len(parts)):  # a language may have a region
        corpus, source, target = parts[0], "-".join(parts[1:cut]), "-".join(parts[cut:])
        if other := known.get(f"{corpus}-{target}-{source}"):
            raise InputError(
                f"there is no config {name!r}, but {other.name} has chains on both of its sides; "
                "`evaluate --reverse` and `token_view(reverse=True)` read it the other way round"
            )
        if all(both := [known.get(f"{corpus}-en-{lang}") for lang in (source, target)]) and source != target:
            raise InputError(
                f"there is no config {name!r}, but {' and '.join(c.name for c in both if c)} share their "
                "English; join the two on `mention_id`, as docs/corpora.md shows"
            )
    raise unknown("config", name, (config.name for config in configs))


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _installed() -> list[CorpusConfig]:
    configs: list[CorpusConfig] = []
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            configs += point.load().CORPUS_CONFIGS
        except (ImportError, AttributeError, TypeError, InputError) as error:
            raise InputError(
                f"the corpus {point.name!r} ({point.value}) cannot be loaded: {error}; "
                "mend, reinstall or remove its package"
            ) from error
    return configs
