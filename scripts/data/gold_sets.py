"""Gold data for English chains, as documents for the pipeline with what is known to be right in each."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.mmax2 import read_parcorfull
from comealps_datasets.evaluation.metrics import Scores, score_clusters
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Chain, Document, Mention, Side, SourceMention, Span
from comealps_datasets.records.settings import Settings
from comealps_datasets.records.treebank import TreebankDocument
from scripts.data import running


class Question(NamedTuple):
    """A pronoun of the source, and the phrases that it does and does not refer to."""

    document: Document
    pronoun: Span
    right: list[Span]
    wrong: Sequence[Span] = ()


class Chained(NamedTuple):
    document: Document
    chains: list[list[Span]]  # of the source


def _english(doc_id: str, segments: Sequence[str], speakers: Sequence[str | None] = ()) -> Document:
    source = Side("en", tuple(segments), speakers=tuple(speakers))
    return Document(doc_id=doc_id, source=source, target=Side("fr", ("",) * len(segments)))


def gap(data_dir: Path, part: str = "validation") -> Iterator[Question]:
    lines = read_lines(data_dir / f"pronouns/gap/gap-{part}.tsv")
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        spans = {
            key: Span(0, start := int(row[f"{key}-offset"]), start + len(row[key]))
            for key in ("Pronoun", "A", "B")
        }
        right, wrong = ([spans[k] for k in "AB" if row[f"{k}-coref"] == value] for value in ("TRUE", "FALSE"))
        yield Question(_english(row["ID"], [row["Text"]]), spans["Pronoun"], right, wrong)


def winobias(data_dir: Path, stereotype: str) -> Iterator[Question]:
    """`stereotype` is `pro` or `anti`. The first pronoun of each sentence is asked for."""
    for path in sorted((data_dir / "pronouns/winobias").glob(f"{stereotype}_*.dev")):
        for line in filter(None, read_lines(path)):
            number, marked = line.split(" ", 1)
            text, spans = _unmarked(marked, r"\[", r"\]")
            pronouns = [s for s in spans if re.fullmatch("(?i)s?he|him|his|hers?", text[s.start : s.end])]
            right = [span for span in spans if span not in pronouns]
            yield Question(_english(f"{path.stem}-{number}", [text]), pronouns[0], right)


def scat(data_dir: Path, part: str) -> Iterator[Question]:
    """`right` holds the French words that translators marked. The context is one segment."""
    endings = ("context.en", "en", "context.fr", "fr")
    files = [read_lines(data_dir / f"pronouns/scat/highlighted.{part}.{ending}") for ending in endings]
    for number, lines in enumerate(zip(*files, strict=True)):
        english = [_unmarked(re.sub(r"<ho(n|ff)>", "", line), "<p>", "</p>") for line in lines[:2]]
        french = [_unmarked(re.sub(r"</?p>", "", line), "<hon>", "<hoff>") for line in lines[2:]]
        text, spans = english[1]
        # The mark was put on each string like the pronoun, inside other words too.
        pronouns = [
            s for s in spans if not re.search(r"\w", text[max(s.start - 1, 0) : s.start] + text[s.end :][:1])
        ]
        right = [span._replace(segment=n) for n, (_, marks) in enumerate(french) for span in marks]
        if pronouns and right:
            source, target = (tuple(text for text, _ in side) for side in (english, french))
            document = Document(
                doc_id=f"{part}-{number}", source=Side("en", source), target=Side("fr", target)
            )
            yield Question(document, pronouns[0]._replace(segment=1), right)


def _unmarked(line: str, opening: str, closing: str) -> tuple[str, list[Span]]:
    parts = re.split(f"{opening}(.*?){closing}", line)
    ends = list(accumulate(map(len, parts)))
    return "".join(parts), [Span(0, ends[n - 1], ends[n]) for n in range(1, len(parts), 2)]


def mmc_test(data_dir: Path) -> Iterator[Chained]:
    for row in map(json.loads, read_lines(data_dir / "mmc/en-zh.jsonl")):
        chains = [[Span(*mention) for mention in chain] for chain in row["source_chains"]]
        yield Chained(_english(row["doc_id"], row["source"], row["speakers"]), chains)


def mmc_dev(data_dir: Path) -> Iterator[Chained]:
    path = data_dir / "mmc/dev.english.conll"
    rows = (line.split() for line in read_lines(path) if line.strip() and not line.startswith("#"))
    speakers = (row[9] for row in rows if row[2] == "0")
    for document in read_treebank(path):
        yield _chained(document, [next(speakers) for _ in document.sentences])


def gum_dev(data_dir: Path, scheme: str = "gum") -> Iterator[Chained]:
    """GUM's own scheme marks what refers, also where OntoNotes' conventions leave it out."""
    for path in sorted((data_dir / "coreference" / scheme / "dev").iterdir()):
        sentences = "\n".join(read_lines(path)).strip().split("\n\n")
        named = [re.search(r"^# speaker = (.+)", sentence, re.MULTILINE) for sentence in sentences]
        (document,) = read_treebank(path)
        yield _chained(document, [name and name[1] for name in named])


def _chained(document: TreebankDocument, speakers: Sequence[str | None]) -> Chained:
    """Tokenised text, with a segment for each named speaker's turn and for each other sentence."""
    segments: list[str] = []
    names, places = [], {}
    pairs = zip(document.sentence_nodes, speakers, strict=True)
    for key, run in groupby(pairs, key=lambda pair: pair[1] or pair[0]):
        nodes = [node for sentence, _ in run for node in sentence if not document.nodes[node].empty]
        forms = [document.nodes[node].form for node in nodes]
        starts = accumulate((len(form) + 1 for form in forms), initial=0)
        for node, form, start in zip(nodes, forms, starts, strict=False):
            places[node] = Span(len(segments), start, start + len(form))
        segments.append(" ".join(forms))
        names.append(key if isinstance(key, str) else None)
    words = [[[places[n] for n in mention.nodes if n in places] for mention in e] for e in document.entities]
    chains = [[spans[0]._replace(end=spans[-1].end) for spans in entity if spans] for entity in words]
    return Chained(_english(document.doc_id, segments, names if any(names) else ()), chains)


def parcorfull_english(data_dir: Path, subcorpus: str) -> Iterator[Chained]:
    for gold in read_parcorfull(data_dir / "parcorfull", subcorpus):
        yield Chained(gold.document, as_spans(gold.document.source, gold.source_chains))


def annotated(documents: Sequence[Document], settings: Settings, **changes: Any) -> list[Document]:
    """With `changes` to the settings. Documents without a translation are only resolved."""
    if not any(documents[0].target.segments):
        changes["method"] = "merge"
    pipeline = Pipeline(settings.model_copy(update=changes), "en", documents[0].target.lang)
    return running.annotated(pipeline, documents)


def as_spans(side: Side, chains: Iterable[Chain]) -> list[list[Span]]:
    """Chains whose offsets run through the joined segments. A mention ends with its first segment."""
    starts = side.segment_offsets

    def span(start: int, end: int) -> Span:
        segment = max(n for n, offset in enumerate(starts) if offset <= start)
        return Span(segment, start - starts[segment], end - starts[segment])

    return [[span(mention.start, mention.end) for mention in chain] for chain in chains]


def holds(outer: Span, inner: Span) -> bool:
    return outer.segment == inner.segment and outer.start <= inner.start and inner.end <= outer.end


def overlap(one: Span, other: Span) -> float:
    """The share of their characters that both have."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return (
        max(shared, 0)
        / (max(one.end, other.end) - min(one.start, other.start))
        * (one.segment == other.segment)
    )


def matched(mentions: Iterable[Mention], chains: Sequence[Sequence[Span]]) -> dict[str, Span]:
    """The gold span of each mention whose head is inside one. The most alike are paired first."""
    gold = defaultdict(list)
    for span in (span for chain in chains for span in chain):
        gold[span.segment].append(span)
    pairs = [(m, span) for m in mentions for span in gold[m.segment] if holds(span, m.head)]
    found: dict[str, Span] = {}
    taken = set()
    for mention, span in sorted(pairs, key=lambda pair: -overlap(pair[0].span, pair[1])):
        if mention.mention_id not in found and span not in taken:
            found[mention.mention_id] = span
            taken.add(span)
    return found


def head_match(results: Iterable[tuple[Sequence[Mention], Sequence[Sequence[Span]]]]) -> Scores:
    """Each document's mentions against its gold chains, without singletons."""

    def clusters(mentions: Sequence[Mention], chains: Sequence[Sequence[Span]]) -> tuple[Any, Any]:
        key = [chain for chain in chains if len(chain) > 1]
        spans, ours = matched(mentions, key), defaultdict(list)
        for mention in mentions:
            ours[mention.cluster_id].append(spans.get(mention.mention_id, mention.mention_id))
        return key, [chain for chain in ours.values() if len(chain) > 1]

    return score_clusters(clusters(*result) for result in results)


def verdicts(document: Document, chains: Sequence[Sequence[Span]]) -> dict[str, bool | None]:
    """Whether each link is right, by its mention's id. None if the gold has no such mention.

    The antecedent's head must lie in a mention of the gold chain, and itself be no mention of another.
    """
    spans, by_id = (
        matched(document.source_mentions, chains),
        {m.mention_id: m for m in document.source_mentions},
    )
    chain_of = {span: chain for chain in chains for span in chain}

    def is_right(chain: Sequence[Span], antecedent: Mention) -> bool:
        is_elsewhere = antecedent.span in chain_of and antecedent.span not in chain
        return not is_elsewhere and any(holds(span, antecedent.head) for span in chain)

    return {
        name: is_right(chain_of[spans[name]], by_id[antecedent]) if name in spans else None
        for name, mention in by_id.items()
        if (antecedent := mention.nominal_antecedent_id or mention.antecedent_id)
    }


def is_pronoun_to_noun(mention: SourceMention) -> bool:
    is_third_person = mention.person == 3 and mention.pronoun_type in ("personal", "possessive")
    return is_third_person and mention.nominal_antecedent_id is not None


def asked(question: Question, document: Document) -> SourceMention | None:
    """The question's pronoun in the annotated document."""
    return next((m for m in document.source_mentions if m.span == question.pronoun), None)


def is_marked(question: Question, document: Document) -> bool | None:
    """Whether SCAT's translators marked the French antecedent. None if the pronoun has none."""
    pronoun = asked(question, document)
    nouns = (m for m in document.target_mentions if pronoun and m.mention_id == pronoun.nominal_antecedent_id)
    noun = next(nouns, None)
    return None if noun is None else any(overlap(noun.span, span) for span in question.right)
