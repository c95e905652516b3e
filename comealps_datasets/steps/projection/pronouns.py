"""A pronoun's place in the translation: a pronoun, the end of a word, or a noun that was written out."""

from collections.abc import Container, Iterator

from comealps_datasets.records.document import SourceMention, Span
from comealps_datasets.records.parse import Token
from comealps_datasets.steps.projection.bitext import Bitext, Placement
from comealps_datasets.steps.projection.clauses import Clause
from comealps_datasets.steps.projection.phrases import INSIDE_A_NOMINAL, balanced
from comealps_datasets.text.morphology import NOUNS, is_pronoun, mention_type, person

# Factors on the confidence...
_WEAK = 0.6  # ...when the link is a weak one,
_CONTESTED = 0.5  # when another source word has a stronger link,
_OTHER_PERSON = 0.5  # when the person has changed,
_AS_NOUN = 0.6  # and when the pronoun has become a noun
_BY_ROLE = 0.4  # of a word that no link leads to, but that is in the pronoun's role
_ATTACHED = 0.7
_MIN_CONFIDENCE = 0.2
_LONGEST_CLITICS = 8  # code points


def is_one_word_pronoun(mention: SourceMention, text: Bitext) -> bool:
    return mention.type == "pronoun" and len(text.source.words_in(mention.span)) == 1


def pronoun_places(mention: SourceMention, text: Bitext, nouns: Container[str]) -> list[Placement]:
    """The most confident first. `nouns` are the heads of its chain's phrases in the target."""
    word = text.source.words_in(mention.span).start
    clause = Clause(word, text)
    places = [*_pronouns(word, text), *_in_its_role(clause, nouns), *_attached(clause)]
    if not any(place.confidence > _BY_ROLE for place in places):
        places += (*_fused(word, text), *_as_noun(word, text, nouns))
    return sorted((p for p in places if p.confidence > _MIN_CONFIDENCE), key=lambda place: -place.confidence)


def _pronouns(word: int, text: Bitext) -> Iterator[Placement]:
    weak = {target: _WEAK * score for target, score in text.targets([word], weak=True).items()}
    for target, score in (weak | text.targets([word])).items():
        if is_pronoun(text.target.parse[target]):
            competing = max((other for i, other in text.sources(target).items() if i != word), default=0)
            yield _pronoun(
                target,
                text,
                score * _compatibility(word, target, text) * (_CONTESTED if competing > score else 1),
            )


def _pronoun(word: int, text: Bitext, confidence: float) -> Placement:
    """With the words that are part of it, as a plural's suffix or a second word may be."""
    parse, stop = text.target.parse, word + 1
    while stop in parse.dependents(word, "goeswith", "fixed", "clf") and not parse[stop].features.person:
        stop += 1
    return Placement(range(word, stop), word, confidence, "pronoun")


def _compatibility(word: int, target: int, text: Bitext) -> float:
    """`you` and `we` may become `on` or `man`, but `I` is no relative pronoun and `she` no `ma`."""
    source, token = text.source.parse[word], text.target.parse[target]
    ours, theirs = person(source), person(token)
    if token.features.reflex and not token.features.poss:
        # Many verbs have a reflexive of their own, which draws the link of their dropped subject.
        is_object = source.features.reflex or source.relation not in ("nsubj", "expl")
        return 1.0 if is_object or token.relation == "nsubj" else 0.0
    if ours in (1, 2) and token.features.pron_type not in ("Prs", "Ind", "Tot", ""):
        return 0.0
    if theirs in (1, 2) and ours not in (1, 2):
        return 0.0
    return _OTHER_PERSON if ours == 1 and source.features.number == "Sing" and theirs in (2, 3) else 1.0


def _fused(word: int, text: Bitext) -> Iterator[Placement]:
    """`in it` is one word in `darin` and `y`, which the aligner may give to the preposition."""
    source = text.source.parse
    prepositions = source.dependents(word, "case")
    if person(source[word]) in (1, 2) or not prepositions:
        return
    for target, score in text.targets([word, *prepositions]).items():
        token, is_own = text.target.parse[target], word in text.sources(target)
        is_free = text.sources(target).keys() <= {word, *prepositions}
        if is_free and ((token.upos == "ADV" and is_own) or (token.upos == "PRON" and not is_own)):
            yield _pronoun(target, text, _WEAK * score * _compatibility(word, target, text))


def _in_its_role(clause: Clause, nouns: Container[str]) -> Iterator[Placement]:
    text, source = clause.text, clause.text.source.parse[clause.word]
    for word in clause.fillers():
        token = text.target.parse[word]
        if any(_is_nominal(text.source.parse[other]) for other in text.sources(word)):
            continue
        if is_pronoun(token) and person(token) == person(source) and not token.features.reflex:
            yield _pronoun(word, text, _BY_ROLE)
        elif token.upos in NOUNS and text.target.forms[word] in nouns:
            yield _phrase(word, text, _BY_ROLE)


def _is_nominal(source: Token) -> bool:
    return source.nominal > 0.5


def _as_noun(word: int, text: Bitext, nouns: Container[str]) -> Iterator[Placement]:
    """A dropped pronoun's link strays to its neighbours, so the noun must translate nothing else."""
    parse, source = text.target.parse, text.source.parse[word]
    for target, score in text.targets([word]).items():
        is_determiner = parse[target].relation == "det"
        noun = parse.climb(target, INSIDE_A_NOMINAL)
        if parse[noun].upos not in (*NOUNS, "NUM"):
            continue
        if is_determiner and source.features.poss and parse[noun].relation != "nmod":
            continue  # `her hand` is `la main`
        is_dem = is_determiner and parse[target].features.pron_type == "Dem"
        is_deictic = is_dem and source.features.pron_type == "Dem"  # `Those are two ideas`
        if is_deictic or text.target.forms[noun] in nouns or text.sources(noun).keys() <= {word}:
            yield _phrase(noun, text, _AS_NOUN * score)


def _phrase(head: int, text: Bitext, confidence: float) -> Placement:
    parse = text.target.parse
    words = [head, *(w for child in parse.dependents(head, *INSIDE_A_NOMINAL) for w in parse.subtree(child))]
    solid = [word for word in words if parse[word].upos != "PUNCT"]
    span = balanced(range(min(solid), max(solid) + 1), text)
    return Placement(span, head, confidence, mention_type(parse[head], len(span)))


def _attached(clause: Clause) -> Iterator[Placement]:
    """`me` and `lo` in `dámelo`. The tagger says which words have one, and the record what it looks like."""
    text, language = clause.text, clause.text.target_language
    if not language.dropping.attached or clause.role in ("subject", "expletive"):
        return
    source = text.source.parse
    near = [clause.word, *source.dependents(clause.word, "case"), clause.word + source[clause.word].parent]
    own = text.targets(near[:1]) | text.targets(near[:1], weak=True)
    for word in own | text.targets(near):
        host = text.target.parse[word]
        is_linked_verb = host.upos == "VERB" and clause.role in ("object", "oblique") and word in own
        if host.features.clitic_person or is_linked_verb:
            place, form = text.target.words[word], text.target.forms[word]
            for start, end in attached_pronouns(form, language.dropping.attached):
                if (language.person(form[start:end]) or 3) == (person(source[clause.word]) or 3):
                    clitic = Span(place.segment, place.start + start, place.start + end)
                    yield Placement(range(word, word + 1), word, _ATTACHED, "pronoun", clitic)


def attached_pronouns(form: str, clitics: Container[str]) -> list[tuple[int, int]]:
    """Offsets of the longest of `clitics` that ends `form`, and of one before it that is no lone letter."""
    found: list[tuple[int, int]] = []
    end = len(form)
    for shortest, host in ((1, 1), (2, 2)):
        starts = range(max(end - _LONGEST_CLITICS, host), end - shortest + 1)
        if (start := next((n for n in starts if form[n:end] in clitics), None)) is None:
            break
        found.insert(0, (start, end))
        end = start
    return found
