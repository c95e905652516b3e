"""Judges projected mentions by the gold trees of the Parallel UD treebanks, which are kept for reporting.

It annotates the first 600 sentences that English and a target share, each PUD document as a document.
"""

import argparse
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from statistics import fmean

from comealps_datasets.cli.settings import add_pipeline_options, read_options
from comealps_datasets.corpus.gold.conll import Row
from comealps_datasets.corpus.gold.conllu import read_conll
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side, Span
from comealps_datasets.training.data.trees import features_of_row, text_and_places
from scripts.data import running
from scripts.measure import card_figures

LANGUAGES = ("ar", "cs", "de", "es", "fr", "hi", "it", "ja", "ko", "pl", "pt", "ru", "tr", "zh")
MEASURES = (
    "pronouns on a pronoun or a whole phrase",
    "pronouns on a pronoun",
    "nouns on a whole phrase",
    "nouns with the right gender",
)

_SENTENCES = 600
_HEADS = ("NOUN", "PROPN", "PRON", "NUM", "X")
_ATTRIBUTES = ("det", "amod", "nummod", "compound", "flat")

Words = list[tuple[Row, Span]]


def sentences(data_dir: Path, lang: str) -> dict[str, tuple[str, Words]]:
    found = (s for document in read_conll(data_dir / f"ud/{lang}-test.conllu.gz") for s in document.sentences)
    return {next(c for c in s.comments if "sent_id" in c).split()[-1]: text_and_places(s) for s in found}


def _under(words: Words, start: int, end: int) -> Words:
    return [(row, span) for row, span in words if span.start < end and start < span.end]


def is_phrase(inside: Words, words: Words) -> bool:
    """One nominal with its determiners and attributes, and without its preposition."""
    ids, places = {row.id for row, _ in inside}, {span for _, span in inside}
    tops = [(row, span) for row, span in inside if row.upos != "PUNCT" and row.head not in ids]
    heads = [row for row, _ in tops if row.upos in _HEADS]
    if len(heads) != 1 or len({span for _, span in tops}) > 1:
        return False
    for row, span in ((row, span) for row, span in words if row.head == heads[0].id):
        is_contracted = sum(span == other for _, other in words) > 1
        if span not in places and row.deprel.partition(":")[0] in _ATTRIBUTES:
            return False
        if span in places and row.upos == "ADP" and not is_contracted:
            return False
    return True


def verdicts(document: Document, trees: list[Words]) -> Iterator[tuple[str, bool]]:
    sources = {mention.mention_id: mention for mention in document.source_mentions}
    for mention in document.target_mentions:
        source, words = sources[mention.mention_id], trees[mention.segment]
        inside = _under(words, mention.start, mention.end)
        if source.pronoun_type in ("personal", "possessive"):
            tags, is_one_word = {row.upos for row, _ in inside}, len({span for _, span in inside}) == 1
            is_pronoun = bool(tags & {"PRON", "DET"}) and (is_one_word or tags <= {"PRON", "DET"})
            yield MEASURES[0], is_pronoun or is_phrase(inside, words)
            yield MEASURES[1], is_pronoun
        elif source.type in ("name", "nominal"):
            yield MEASURES[2], is_phrase(inside, words)
            nouns = [
                row for row, _ in _under(inside, mention.head_start, mention.head_end) if row.upos == "NOUN"
            ]
            gender = features_of_row(nouns[0]).get("Gender", ",") if nouns else ","
            if "," not in gender:
                yield MEASURES[3], (mention.gender or "-").startswith(gender.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--lang", action="append", choices=LANGUAGES, help="default: all")
    parser.add_argument("--card", action="store_true", help="store the figures for the cards")
    add_pipeline_options(parser)
    args = parser.parse_args()
    settings, english = read_options(args)[0], sentences(args.data_dir, "en")
    print(f"| | {' | '.join(MEASURES)} |\n|---|{'--:|' * len(MEASURES)}")
    for lang in args.lang or LANGUAGES:
        target = sentences(args.data_dir, lang)
        shared = islice((name for name in english if name in target), _SENTENCES)
        ids = {doc_id: list(names) for doc_id, names in groupby(shared, key=lambda name: name[:6])}
        documents = (
            Document(
                doc_id=doc_id,
                source=Side("en", tuple(english[name][0].rstrip() for name in names)),
                target=Side(lang, tuple(target[name][0].rstrip() for name in names)),
            )
            for doc_id, names in ids.items()
        )
        found: dict[str, list[bool]] = {measure: [] for measure in MEASURES}
        for document in running.annotated(Pipeline(settings, "en", lang), documents):
            for measure, is_right in verdicts(document, [target[name][1] for name in ids[document.doc_id]]):
                found[measure].append(is_right)
        shares = {measure: 100 * fmean(each) for measure, each in found.items() if each}
        cells = (
            f"{shares[m]:.1f} ({sum(found[m])} of {len(found[m])})" if found[m] else "" for m in MEASURES
        )
        print(f"| {lang} | {' | '.join(cells)} |", flush=True)
        if args.card:
            del shares[MEASURES[1]]
            card_figures.store(
                lang, settings, {f"PUD, projected {name}": share for name, share in shares.items()}
            )


if __name__ == "__main__":
    main()
