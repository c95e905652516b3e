"""Counts the Spanish and Russian spans that come out exactly right, from the links and from the span model.

No gold corpus here has both these and English. The sentences in spans-es-ru.tsv are model-written and
model-labelled, and serve only to choose between the two ways.
"""

import re
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Candidate, Document, Side
from comealps_datasets.records.settings import Settings
from comealps_datasets.tools.span_model import SpanModel

SCHEMES = {"es": ("ancora", "democrat"), "ru": ("rucor", "gum")}


def unbracketed(lang: str, lines: tuple[str, ...]) -> tuple[Side, list[tuple[int, int]]]:
    marked = "\n".join(lines)
    found = enumerate(re.finditer(r"\[.*?\]", marked))
    spans = [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in found]
    return Side(lang, tuple(re.sub(r"[][]", "", marked).split("\n"))), spans


def main() -> None:
    rows = (line.split("\t") for line in read_lines(Path(__file__).with_name("spans-es-ru.tsv")))
    english, *translations = zip(*rows, strict=True)
    source, phrases = unbracketed("en", english)
    print("| Target | Phrases | Links | Span model |\n|---|--:|--:|--:|")
    for (lang, schemes), lines in zip(SCHEMES.items(), translations, strict=True):
        (target, right), pipeline = unbracketed(lang, lines), Pipeline(Settings(), "en", lang)
        document = pipeline.segmented(Document(doc_id=lang, source=source, target=target))
        document = pipeline.with_chains(document, [tuple(Candidate(*span) for span in phrases)])
        counts = []
        for model in (None, SpanModel("headword-multi", schemes, pipeline.models)):
            pipeline.span_model = model
            mentions, side = pipeline.project(document).target_mentions, document.target
            counts.append(sum(side.offsets(side.words_in(mention.span)) in right for mention in mentions))
        print(f"| {lang} | {len(right)} | {counts[0]} | {counts[1]} |")


if __name__ == "__main__":
    main()
