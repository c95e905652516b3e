"""Any aligner's links, read from a file in the Pharaoh format: `0-0 1-2`, a line for each segment."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from comealps_datasets.corpus.downloads.files import digest
from comealps_datasets.corpus.lines import MAX_LINE_CHARACTERS, read_lines
from comealps_datasets.corpus.plain import Lines, lines_of_documents
from comealps_datasets.corpus.spool import Spool
from comealps_datasets.records.document import Alignment, Document, Link, WordPair
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings

_Readers = Mapping[str, Callable[[], Iterable[Document]]]  # by split

_LINK = re.compile(r"(\d{1,9})([-p?])(\d{1,9})(?:[-:](0(?:\.\d+)?|1(?:\.0+)?))?", re.ASCII | re.IGNORECASE)
_POSSIBLE = 0.5  # the score of `3p4`


class FileAligner:
    """A line is known by its place in the corpus, so the links join each document before the pipeline."""

    concurrent = True

    def __init__(self, path: str | Path | None = None) -> None:
        if not path:
            raise InputError("the 'file' aligner needs a path: --alignment-method file:PATH")
        self.path = Path(path).expanduser()

    @cached_property
    def digest(self) -> str:
        if not self.path.is_file():
            raise InputError(f"{self.path} is not a file; name the file of links, as in file:talks.links")
        return digest([self.path])

    def fingerprint(self) -> dict[str, str]:
        return {"sha256": self.digest}

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        raise InputError(f"the links of {self.path} are a corpus's, and go with `annotate` and `build` only")

    def with_links(self, readers: _Readers, settings: Settings) -> _Readers:
        """The same documents with their `given_links`. Every line is checked here."""
        if not settings.tokenized or settings.align_sentences:
            raise InputError(
                f"the links of {self.path} count the words of each line: give the text that was aligned, "
                "with --tokenized and without --align-sentences"
            )
        if len(readers) > 1:
            raise InputError(f"{self.path} holds the links of one split; build each with a file of its own")
        return {split: Spool(self._linked(read, self.digest)).__iter__ for split, read in readers.items()}

    def _linked(self, read: Callable[[], Iterable[Document]], key: str) -> Iterator[Document]:
        file = Lines(str(self.path), lambda: read_lines(self.path), MAX_LINE_CHARACTERS)
        lines = lines_of_documents(file, [len(d.source.segments) for d in read()], "the corpus")
        for document in read():
            gold = replace(document.source, words=document.gold_words)
            sources = gold.segment_words if gold.words else map(str.split, gold.segments)
            alignments = [
                self._alignment(*next(lines), len(source), len(target.split()))
                for source, target in zip(sources, document.target.segments, strict=True)
            ]
            yield replace(document, given_links={**document.given_links, key: alignments})

    def _alignment(self, number: int, line: str, source_words: int, target_words: int) -> Alignment:
        place, links, weak = f"{self.path}, line {number:,}", dict[Link, None](), dict[Link, None]()
        for written in line.rpartition("|||")[2].split():  # some tools repeat the text before the links
            if not (found := _LINK.fullmatch(written)):
                raise InputError(f"{place}: {written[:30]!r} is not a link such as 3-4")
            if int(found[1]) >= source_words or int(found[3]) >= target_words:
                raise InputError(
                    f"{place}: the link {written} is outside its segment of {source_words:,} source and "
                    f"{target_words:,} target words; count the words from 0, and put the source's first"
                )
            own, score = (links, 1.0) if found[2] == "-" else (weak, _POSSIBLE)
            own[Link(int(found[1]), int(found[3]), float(found[4] or score))] = None
        return Alignment(tuple(sorted(links)), tuple(sorted(weak)))


def plain_links(line: str) -> tuple[Link, ...]:
    """Of a line without scores or possible links. Anything else raises a `ValueError`."""
    return tuple(Link(int(i), int(j)) for i, j in (link.split("-") for link in line.split()))
