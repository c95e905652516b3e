"""Word alignment on its own, for text that is already cut into words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.pairs import MAX_SEGMENT_CHARACTERS
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.annotation import fit_learners
from comealps_datasets.pipeline.cache import Cache, cached_alignments
from comealps_datasets.pipeline.workers import map_in_workers
from comealps_datasets.records.document import Alignment, WordPair
from comealps_datasets.records.errors import InputError
from comealps_datasets.tools.aligners.registry import ALIGNERS
from comealps_datasets.tools.protocols import Aligner, can_run_in_workers

_BATCH = 128
_WORKER_BYTES = 1_200_000_000


def align(
    pairs: Iterable[WordPair],
    *,
    method: str = "embedding",
    device: str = "auto",
    precision: str = "auto",
    cache: bool = True,
    workers: int | None = None,
) -> Iterator[Alignment]:
    """Align the words of sentence pairs.

    Args:
        pairs: For each, a list of the source's words and one of the target's.
        method: The aligner, as `NAME` or `NAME:MODEL`; `comealps list` shows them.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32`, `bf16` or `int8`.
        cache: Keep the alignments for later runs.
        workers: How many processes; by default one for each core, if there is enough text.

    Returns:
        An alignment for each pair, lazily and in order. Its `links` are two word indices from 0, and a score.

    Example:
        >>> (alignment,) = align([(["Ida", "left"], ["Ida", "ging"])])
        >>> [(link.source, link.target) for link in alignment.links]
        [(0, 0), (1, 1)]
    """
    make = partial(_aligner, method, device, precision)
    aligner = make()
    rest = iter(fit_learners([aligner], map(_checked, pairs)))
    batches: Iterator[Sequence[WordPair]] = iter(lambda: list(islice(rest, _BATCH)), [])
    align_batch = partial(cached_alignments, cache=Cache() if cache else Cache(None))
    count = workers if can_run_in_workers(aligner) and not ModelStore(device, precision).is_on_gpu else 1
    return chain.from_iterable(map_in_workers(align_batch, batches, aligner, make, count, _WORKER_BYTES))


def _aligner(method: str, device: str, precision: str) -> Aligner:
    return ALIGNERS.make(method, ModelStore(device, precision))


def _checked(pair: WordPair) -> WordPair:
    source, target = pair
    if isinstance(source, str) or isinstance(target, str):
        raise InputError("align takes lists of words, not strings; cut each sentence into words first")
    return list(source), list(target)


def read_word_pairs(path: Path, encoding: str | None = None) -> Iterator[WordPair]:
    """The lines `source words ||| target words`, or the same with a tab. The call checks them all."""
    if path.exists() and not path.is_file():
        return iter(list(_word_pairs(path, encoding)))  # a pipe can be read only once
    if not sum(1 for source, target in _word_pairs(path, encoding) if source or target):
        raise InputError(f"{path} is empty")
    return _word_pairs(path, encoding)


def _word_pairs(path: Path, encoding: str | None) -> Iterator[WordPair]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        sides = line.split("|||" if "|||" in line else "\t") if line.strip() else ["", ""]
        if len(sides) != 2:
            raise InputError(f"{path}, line {number:,}: expected 'source words ||| target words'")
        if max(map(len, sides)) > MAX_SEGMENT_CHARACTERS:
            raise InputError(
                f"{path}, line {number:,}: past the limit of {MAX_SEGMENT_CHARACTERS:,} characters a side"
            )
        yield sides[0].split(), sides[1].split()
