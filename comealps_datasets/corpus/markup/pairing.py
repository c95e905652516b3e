"""Which versions of an XML or SGML file's documents are the source and the target, and their pairs."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from comealps_datasets.corpus.markup.documents import MarkupDocument, Version
from comealps_datasets.corpus.pairs import Pair, Pairs
from comealps_datasets.corpus.plain import Lines, fits, with_translation
from comealps_datasets.records.errors import InputError, unknown

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MarkupFile:
    path: Path
    documents: Mapping[str, MarkupDocument]

    def versions(self, *roles: str) -> list[tuple[str, Version]]:
        return [
            (doc_id, version)
            for doc_id, document in self.documents.items()
            for version in document.versions.values()
            if version.role in roles
        ]

    @property
    def has_both_sides(self) -> bool:
        return bool(self.versions("src") and self.versions("ref", "hyp"))


def pair_files(
    source: MarkupFile,
    target: MarkupFile,
    source_lang: str,
    target_lang: str,
    reference: str | None,
    *,
    is_aligned: bool,
) -> list[Pair]:
    """The pairs of two files, or of one that holds both sides. Documents are matched by id."""
    for one, other in ((source, target), (target, source)):
        if missing := [doc_id for doc_id in one.documents if doc_id not in other.documents]:
            more = f" (and {len(missing) - 1:,} more)" if len(missing) > 1 else ""
            raise InputError(
                f"document {missing[0]!r}{more} is in {one.path} but not in {other.path}; "
                "both files must hold the same documents"
            )
    sources = _sources(source, source_lang)
    targets = _targets(target, target_lang, reference, is_separate=target is not source)
    # WMT mixes test suites, which have no reference, in with the test set.
    if untranslated := [doc_id for doc_id in sources if doc_id not in targets]:
        logger.warning(
            "%s: left out %d of %d documents, which lack the chosen translation; the first is %r",
            *(target.path, len(untranslated), len(sources), untranslated[0]),
        )
    pairs: list[Pair] = []
    for doc_id, version in sources.items():
        if doc_id not in targets:
            continue
        if is_aligned and len(version.segments) != len(targets[doc_id].segments):
            raise InputError(
                f"document {doc_id!r} has {len(version.segments):,} source segments in {source.path} but "
                f"{len(targets[doc_id].segments):,} target segments in {target.path}; "
                "they must be aligned, or else give --align-sentences"
            )
        pairs += _pairs(source, doc_id, version, _in_order_of(version, targets[doc_id]))
    return pairs


def source_pairs(source: MarkupFile, source_lang: str) -> list[Pair]:
    sources = _sources(source, source_lang).items()
    return [pair for doc_id, version in sources for pair in _pairs(source, doc_id, version, ())]


def pair_with_lines(source: MarkupFile, target: Lines, source_lang: str) -> Pairs:
    """The pairs of a source file and a system's plain lines."""
    pairs = source_pairs(source, source_lang)
    # Scoring tools give out only the documents that have a reference, so a system may have seen no others.
    referenced = {doc_id for doc_id, _ in source.versions("ref")}
    scored = [pair for pair in pairs if pair.doc_id in referenced]
    if scored and not fits(target, len(pairs)) and fits(target, len(scored)):
        logger.warning("%s: left out the documents without a reference, as %s does", source.path, target.name)
        pairs = scored
    return with_translation(pairs.__iter__, str(source.path), target)


def _pairs(file: MarkupFile, doc_id: str, source: Version, translations: Sequence[str]) -> Iterator[Pair]:
    document, place = file.documents[doc_id], f"{file.path}, document {doc_id!r}"
    title, speaker = source.title, source.metadata.speaker
    for text, translation in zip_longest(source.segments, translations, fillvalue=""):
        yield Pair(
            text,
            translation,
            place,
            doc_id,
            document.domain,
            document.original_lang,
            speaker=speaker,
            title=title,
        )


def _in_order_of(source: Version, target: Version) -> Sequence[str]:
    """The target's segments by id where both sides use the same ids, and else as they stand."""
    by_id = dict(zip(target.segment_ids, target.segments, strict=True))
    if len(by_id) == len(target.segments) == len(source.segments) and by_id.keys() == set(source.segment_ids):
        return [by_id[segment_id] for segment_id in source.segment_ids]
    return target.segments


def _sources(file: MarkupFile, lang: str) -> dict[str, Version]:
    # A reference file is the source of the opposite direction.
    versions = file.versions("src") or file.versions("ref", "hyp")
    return _chosen(file, _in_language(file, versions, lang, "source"), None)


def _targets(file: MarkupFile, lang: str, reference: str | None, *, is_separate: bool) -> dict[str, Version]:
    references, outputs = file.versions("ref"), file.versions("hyp")
    if not is_separate and not file.has_both_sides:
        raise InputError(f"{file.path} holds only one side; give the other with --file-target")
    if reference is not None:
        versions = references + outputs
    elif is_separate and len({version.name for _, version in outputs}) == 1:
        versions = outputs  # a submission, which may repeat the source and the references
    else:
        versions = references or outputs
    return _chosen(file, _in_language(file, versions or file.versions("src"), lang, "target"), reference)


def _in_language(
    file: MarkupFile, versions: list[tuple[str, Version]], lang: str, side: str
) -> list[tuple[str, Version]]:
    matching = [(doc_id, version) for doc_id, version in versions if version.lang in (lang, None)]
    if not matching:
        found = ", ".join(sorted({str(version.lang) for _, version in versions}))
        raise InputError(
            f"{file.path} says that its text is in {found}, not {lang}; check the {side}'s language"
        )
    return matching


def _chosen(file: MarkupFile, versions: list[tuple[str, Version]], name: str | None) -> dict[str, Version]:
    """Each document's version by the translator or system `name`; by default, its first reference."""
    names = sorted({version.name for _, version in versions})
    if name is None and len(names) > 1 and versions[0][1].role == "hyp":
        raise InputError(
            f"{file.path} holds several systems; choose with --reference from: {', '.join(names)}"
        )
    if name is None:
        # In the file's order, since a key keeps its first place and its last value.
        return dict([*versions, *sorted(versions, key=lambda item: item[1].name, reverse=True)])
    spelled = {known.casefold(): known for known in names}
    chosen = name if name in names else spelled.get(name.casefold())
    if chosen is None:
        raise InputError(f"{file.path}: {unknown('reference', name, names)}")
    return {doc_id: version for doc_id, version in versions if version.name == chosen}
