"""Mentions that only the translation has: pronouns that it adds, and names that it repeats."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

from comealps_datasets.records.document import Document, Mention, Span
from comealps_datasets.steps.fitted import Features, fitted, score
from comealps_datasets.steps.ids import Ids
from comealps_datasets.steps.mentions import cross, place_fields, text_order
from comealps_datasets.steps.projection.bitext import Bitext
from comealps_datasets.text.morphology import FUNCTION_WORDS, NOUNS, agrees, is_pronoun, person, pronoun_type

MIN_CONFIDENCE = 0.5

_REPEATED_NAME, _REPEATED_PARTICIPANT, _EMPHATIC = 0.9, 0.8, 0.7
_AROUND = 40  # words, within which a pronoun's chain has a mention
_AHEAD = 6  # if that comes later in its sentence

Heads = Mapping[int, Mention]  # the projected mentions, by the word that heads each


class Addition(NamedTuple):
    words: range
    head: int
    owner: Mention  # a projected mention of its chain
    confidence: float


def with_target_only_mentions(document: Document, text: Bitext, min_confidence: float) -> Document:
    side, ids, heads = document.target, Ids(document.doc_id, document.target), heads_of(document)
    spans: dict[int, list[Span]] = defaultdict(list)
    for mention in document.target_mentions:
        spans[mention.segment].append(mention.span)
    found = []
    for words, head, owner, confidence in (*_names(heads, text), *_pronouns(heads, text)):
        span = side.span_of(words)
        is_free = not any(span == other or cross(span, other) for other in spans[span.segment])
        is_aligned = "poor_alignment" not in document.segment_flags.get(span.segment, ())
        if owner.cluster_id and is_free and is_aligned and confidence >= max(MIN_CONFIDENCE, min_confidence):
            spans[span.segment].append(span)
            found.append(
                Mention(
                    mention_id=ids.of(span, "t"),
                    cluster_id=owner.cluster_id,
                    **place_fields(side, span, head),
                    type="pronoun" if is_pronoun(side.parse[head]) else "name",
                    confidence=round(confidence, 3),
                )
            )
    return replace(document, target_only_mentions=tuple(sorted(found, key=lambda m: text_order(m.span))))


def heads_of(document: Document) -> Heads:
    """In text order. Of a coordination and its first part, the whole is taken."""
    heads = {document.target.words_in(m.head).start: m for m in reversed(document.target_mentions)}
    return dict(sorted(heads.items()))


def _pronouns(heads: Heads, text: Bitext) -> Iterator[Addition]:
    weights, parse = fitted("projection")["additions"], text.target.parse
    for word, near in free_pronouns(heads, text):
        own = range(word, word + 1)
        if person(parse[word]) in (1, 2):
            same = {heads[h].cluster_id: heads[h] for h in near if _is_same_participant(word, h, text)}
            if len(same) == 1:
                yield Addition(own, word, same.popitem()[1], _REPEATED_PARTICIPANT)
        elif pronoun_type(parse[word]) == "reflexive":
            # One that follows its mention at once: `Ida elle-même`. The `se` of a verb refers to nothing.
            owner = next((heads[h] for h in near if _end(heads[h], text) == word), None)
            if owner and parse[word].relation not in ("obj", "iobj"):
                yield Addition(own, word, owner, _EMPHATIC)
        elif options := antecedents(word, near, heads, text):
            odds: dict[str, float] = defaultdict(float)
            for head in options:
                odds[heads[head].cluster_id] += exp(score(weights, link_features(word, head, heads, text)))
            best = max((heads[head] for head in options), key=lambda mention: odds[mention.cluster_id])
            yield Addition(own, word, best, odds[best.cluster_id] / (1 + sum(odds.values())))


def free_pronouns(heads: Heads, text: Bitext) -> Iterator[tuple[int, list[int]]]:
    """Each pronoun that may refer and is no mention, with the heads of the mentions around it."""
    places = list(heads)
    for word, token in enumerate(text.target.parse):
        is_free = is_pronoun(token) and word not in heads and text.target.forms[word][0].isalpha()
        if is_free and token.relation not in ("expl", "fixed", "goeswith"):
            yield word, places[bisect_left(places, word - _AROUND) : bisect_left(places, word + _AROUND)]


def antecedents(word: int, near: Sequence[int], heads: Heads, text: Bitext) -> list[int]:
    """Those of the heads `near` a third-person or relative pronoun that grammar allows it."""
    parse, kind = text.target.parse, pronoun_type(text.target.parse[word])
    others = [head for head in near if person(parse[head]) not in (1, 2)]
    if kind == "relative":
        before = (head for head in near if head < word and head in text.sentence_of(word))
        return [head for head in before if head in others or _follows(word, heads[head], text)]
    if kind not in ("personal", "possessive") or person(parse[word]) in (1, 2):
        return []
    # A name seldom shows its gender, but the pronouns of its chain do.
    shown = {(heads[h].cluster_id, agrees(parse[word], parse[h])) for h in others if is_pronoun(parse[h])}
    return [
        head
        for head in others
        if _is_in_reach(word, head, text)
        and agrees(parse[word], parse[head]) is not False
        and ((heads[head].cluster_id, True) in shown or (heads[head].cluster_id, False) not in shown)
    ]


def _is_in_reach(word: int, head: int, text: Bitext) -> bool:
    return head < min(word + _AHEAD, text.sentence_of(word).stop)


def _follows(word: int, mention: Mention, text: Bitext) -> bool:
    """Whether only punctuation and prepositions stand between the two."""
    end = _end(mention, text)
    return end <= word and all(
        text.target.parse[other].upos in ("PUNCT", "ADP") for other in range(end, word)
    )


def _end(mention: Mention, text: Bitext) -> int:
    return text.target.words_in(mention.span).stop


def _is_same_participant(word: int, head: int, text: Bitext) -> bool:
    """Another pronoun of the sentence for the same speaker or hearer, where the source has none."""
    ours, theirs = text.target.parse[word], text.target.parse[head]
    is_added = not any(is_pronoun(text.source.parse[source]) for source in text.sources(word))
    is_alike = person(ours) == person(theirs) and agrees(ours, theirs) is not False
    return is_added and is_alike and head in text.sentence_of(word) and _is_in_reach(word, head, text)


def link_features(word: int, head: int, heads: Heads, text: Bitext) -> Features:
    """The features of the pronoun `word` being in the chain of the mention at `head`."""
    parse, forms, mention = text.target.parse, text.target.forms, heads[head]
    token, kind = parse[word], pronoun_type(parse[word])
    between = range(_end(mention, text), word)
    distractors = [w for w in between if parse[w].upos in NOUNS and agrees(token, parse[w]) is not False]
    sources = [text.source.parse[source] for source in text.sources(word)]
    origin = "a pronoun" if any(map(is_pronoun, sources)) else "a word" if sources else "nothing"
    features = {
        "bias": 1.0,
        f"agrees {agrees(token, parse[head])}": 1.0,
        f"translates {origin}": 1.0,
        "distance": log(1 + len(between)),
        "rivals": min(len(distractors), 3),
        "follows it at once": _follows(word, mention, text),
        "precedes it": head > word,
        "in another sentence": head not in text.sentence_of(word),
        "same word": forms[word].casefold() == forms[head].casefold(),
        f"to {'a participant' if person(parse[head]) in (1, 2) else mention.type}": 1.0,
        "to a subject": parse[head].relation == "nsubj",
        "modifies it": _modified_by(word, text) == head,
    }
    return features | {f"{kind}: {name}": value for name, value in features.items()}


def _modified_by(word: int, text: Bitext) -> int | None:
    """The noun of the relative clause that `word` is in."""
    parse = text.target.parse
    clause = parse.climb(word, ("nsubj", "obj", "iobj", "obl", "nmod", "det", "mark", "advmod", "xcomp"))
    return parse.parent(clause) if parse[clause].relation == "acl" else None


def _names(heads: Heads, text: Bitext) -> Iterator[Addition]:
    """A single chain's name again, word for word, where the source has a pronoun or nothing."""
    side, covered = text.target, {w for m in heads.values() for w in text.target.words_in(m.span)}
    names: dict[tuple[str, ...], dict[str, tuple[Mention, int]]] = defaultdict(dict)
    for head, mention in heads.items():
        if mention.type == "name" and len(mention.text) > 1:
            words = side.words_in(mention.span)
            names[side.forms[words.start : words.stop]][mention.cluster_id] = mention, head - words.start
    firsts, lengths = {name[0] for name in names}, sorted(set(map(len, names)), reverse=True)
    for start in (word for word, form in enumerate(side.forms) if form in firsts):
        for words in (range(start, start + n) for n in lengths if start + n <= text.sentence_of(start).stop):
            chains = names.get(side.forms[words.start : words.stop], {})
            sources = (text.source.parse[source] for word in words for source in text.sources(word))
            is_added = all(source.upos in (*FUNCTION_WORDS, "PRON") for source in sources)
            if len(chains) == 1 and covered.isdisjoint(words) and is_added:
                ((mention, head),) = chains.values()
                covered.update(words)
                yield Addition(words, words.start + head, mention, _REPEATED_NAME)
