"""Parallel text with links to learn, which its files give or a teacher finds."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import torch
from torch import Tensor

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.languages.codes import language_code
from comealps_datasets.models.analyser.labels import labels_of
from comealps_datasets.models.model import Model
from comealps_datasets.pipeline.analysis import Analysis
from comealps_datasets.records.document import Alignment, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.batching import batched
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.aligners.file import plain_links
from comealps_datasets.training.data.passages import Passage
from comealps_datasets.training.data.teachers import Teachers
from comealps_datasets.training.links import Pair
from comealps_datasets.training.recipe import Links

_ALONE = 0.35  # the share of passages whose segments are read one by one, as `comealps align` reads them
_LONGEST = 100  # words a side; a longer pair is left out, since the others are padded to it
_PASSAGE_WORDS = 70  # of the source, from which a run of lines is cut
_LANGUAGES = re.compile(r"([a-z]{2,3})-([a-z]{2,3})\.tsv(?:\.gz)?$")

Line = tuple[str, list[str]]  # its place, and its columns


def link_passages(table: Links, folders: Sequence[Path], model: Model, teachers: Teachers) -> list[Passage]:
    passages, rng = list[Passage](), random.Random(1)
    for folder in folders:
        if not (paths := sorted([*folder.glob("*.tsv"), *folder.glob("*.tsv.gz")])):
            raise InputError(f"{folder} has no .tsv file of parallel text")
        for path in paths:
            if table.teacher:
                analyses = teachers.analysed(table.teacher, [_sides(lines, path) for lines in _runs(path)])
            else:
                analyses = map(_with_given_links, _runs(path))
            found = (_passage(each, model, table.weight, rng.random() < _ALONE) for each in analyses)
            passages += (passage for passage in found if passage.pairs)
    return passages


def _runs(path: Path) -> Iterator[list[Line]]:
    """A blank line ends a document."""
    rows = ((f"{path}, line {n:,}", line.split("\t")) for n, line in enumerate(read_lines(path), 1))
    for has_text, lines in groupby(rows, key=lambda row: any(map(str.strip, row[1]))):
        short = (line for line in lines if has_text and len(line[1][0].split()) <= _LONGEST)
        yield from batched(short, lambda line: len(line[1][0].split()), _PASSAGE_WORDS)


def _sides(lines: Sequence[Line], path: Path) -> tuple[Side, Side]:
    if not (match := _LANGUAGES.search(path.name)):
        raise InputError(f"{path}: for a teacher, a file's name ends in its languages, as in news.en-de.tsv")
    if faulty := [place for place, columns in lines if len(columns) != 2]:
        raise InputError(f"{faulty[0]}: expected a segment, a tab, and its translation")
    texts = zip(match.groups(), zip(*(columns for _, columns in lines), strict=True), strict=True)
    source, target = (segment(Side(language_code(lang), segments)) for lang, segments in texts)
    return source, target


def _with_given_links(lines: Sequence[Line]) -> Analysis:
    alignments = []
    for place, columns in lines:
        try:
            source, target, marked = columns
            links = plain_links(marked)
        except ValueError:
            raise InputError(
                f"{place}: expected words, a tab, words, a tab, and links such as 0-0 1-2"
            ) from None
        if any(i >= len(source.split()) or j >= len(target.split()) for i, j, _ in links):
            raise InputError(f"{place}: a link points past the last word; words are counted from 0")
        alignments.append(Alignment(links))
    left, right = (segment(Side("en", tuple(c[n] for _, c in lines)), tokenized=True) for n in (0, 1))
    return Analysis(left, right, alignments, [])


def _passage(analysis: Analysis, model: Model, weight: float, is_alone: bool) -> Passage:
    sides, windows, sentences = (analysis.source, analysis.target), [], list[Tensor]()
    for side in sides:
        by_segment = groupby(
            zip(side.sentences, side.sentence_forms, strict=True), lambda s: is_alone and s[0].segment
        )
        for _, own in by_segment:
            words, cut = model.cut([forms for _, forms in own])
            windows += cut
            sentences.append(words.sentence + (sentences[-1][-1] + 1 if sentences else 0))
    pairs = [
        Pair(len(left), len(right), [(i, j) for i, j, _ in alignment.links])
        for left, right, alignment in zip(*(s.segment_words for s in sides), analysis.alignments, strict=True)
    ]
    is_usable = any(pair.links for pair in pairs) and max(pair.target for pair in pairs) <= 2 * _LONGEST
    parses = analysis.source.parse + analysis.target.parse if model.config.architecture.parser_width else ()
    labels = torch.tensor(list(map(labels_of, parses)), dtype=torch.int16) if parses else None
    sentence = torch.cat(sentences or [torch.zeros(0)])
    return Passage(analysis.target.lang, windows, sentence, labels, 1.0, weight, pairs if is_usable else ())
