"""Which rule places which mention."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.added_pronouns import before_pronouns
from comealps_datasets.steps.projection.added_relatives import before_relatives
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement
from comealps_datasets.steps.projection.bitext import ReadSpans as ReadSpans
from comealps_datasets.steps.projection.heads import WEIGHTS, Weights, anchors, project_by_head, surroundings
from comealps_datasets.steps.projection.possessors import without_clitic
from comealps_datasets.steps.projection.pronouns import is_lone_pronoun, may_be_determiner, pronoun_places
from comealps_datasets.steps.projection.stand_ins import with_stand_ins
from comealps_datasets.steps.projection.trimmed import is_verb, project_trimmed
from comealps_datasets.steps.projection.zeros import missing_pronouns

_SPELT_OUT = 0.6  # what is left of the confidence when a pronoun has become a noun


def default_outcomes(
    mentions: Sequence[SourceMention], text: Bitext, read_spans: ReadSpans | None, weights: Weights = WEIGHTS
) -> list[Outcome]:
    """A pronoun goes to a pronoun. The rest get their spans from `read_spans`, if the language has it."""
    mentions = [without_clitic(mention, text) for mention in mentions]
    if not text.target_lists.pronouns:
        return [project_trimmed(mention, text) for mention in mentions]
    pronouns = [pronoun_places(m, text) if is_lone_pronoun(m, text) else [] for m in mentions]
    pending = [mention for mention, places in zip(mentions, pronouns, strict=True) if not places]
    if read_spans is None:
        rest = (project_trimmed(mention, text) for mention in pending)
        return _only_to_own_nouns(mentions, [places or next(rest) for places in pronouns], pronouns, text)
    is_dropping = bool(text.target_lists.dropping.roles)
    pending = [mention for mention in pending if not (is_dropping and is_lone_pronoun(mention, text))]
    doubtful = {
        p[0].head: _following(p[0].head, text) for p in pronouns if p and may_be_determiner(p[0].head, text)
    }
    around = (anchors(mention, text) + surroundings(mention, text) for mention in pending)
    needed = chain(doubtful, *doubtful.values(), *around, _for_later_steps(mentions, pronouns, text))
    readings = text.read(needed, read_spans)

    def outcome(mention: SourceMention, places: list[Placement]) -> Outcome:
        if not places:
            if is_verb(mention, text) or (is_dropping and is_lone_pronoun(mention, text)):
                return project_trimmed(mention, text)
            return project_by_head(mention, text, readings, weights)
        word = places[0].head
        if word in doubtful and readings[word].upos == "DET":
            own = set(text.source.words_in(mention.span))
            # `Those are two ideas` is `Ces deux idées sont`.
            is_pointing = text.target.forms[word] in text.target_lists.demonstrative_determiners
            for noun in doubtful[word]:
                # A noun that translates another word of the source is another entity's.
                if readings[noun].upos == "NOUN" and (is_pointing or text.sources(noun).keys() <= own):
                    confidence = places[0].confidence * _SPELT_OUT
                    return [Placement(range(word, noun + 1), noun, confidence, "nominal")]
        return places

    outcomes = list(map(outcome, mentions, pronouns))
    if not is_dropping:
        return outcomes
    return with_stand_ins(mentions, _only_to_own_nouns(mentions, outcomes, pronouns, text), text)


def _following(word: int, text: Bitext) -> range:
    return range(word + 1, min(word + 3, text.sentence_of(word).stop))


def _for_later_steps(
    mentions: Sequence[SourceMention], pronouns: Sequence[list[Placement]], text: Bitext
) -> Iterator[int]:
    """The words that zeros and additions go by. Reading them now saves a second pass of the encoder."""
    claims = Counter(places[0].head for places in pronouns if places)
    pairs = zip(mentions, pronouns, strict=True)
    unplaced = (mention for mention, places in pairs if not places or claims[places[0].head] > 1)
    for pronoun in missing_pronouns(unplaced, text):
        yield from pronoun.surroundings()
    linked = chain(claims, *(anchors(mention, text) for mention in mentions))
    for sentence in set(map(text.sentence_of, linked)):
        yield from chain(before_relatives(sentence, text), before_pronouns(sentence, text))


def _only_to_own_nouns(
    mentions: Sequence[SourceMention],
    outcomes: Sequence[Outcome],
    pronouns: Sequence[list[Placement]],
    text: Bitext,
) -> list[Outcome]:
    """A dropped pronoun tends to be linked to its verb, so it may only go to one of its chain's nouns."""
    nouns, forms = defaultdict(set), text.target.forms
    for mention, outcome in zip(mentions, outcomes, strict=True):
        if not isinstance(outcome, str) and not is_lone_pronoun(mention, text):
            nouns[mention.cluster_id].add(forms[outcome[0].head])
    return [
        outcome
        if places or isinstance(outcome, str) or forms[outcome[0].head] in nouns[mention.cluster_id]
        else "unaligned"
        for mention, outcome, places in zip(mentions, outcomes, pronouns, strict=True)
    ]
