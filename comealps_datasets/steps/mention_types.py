"""What kind of mention this is, from what its tool says and from the language's record."""

from collections.abc import Sequence

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Candidate, MentionType, PronounType, Side, SourceMention, Span

_BEFORE_RELATIVE = 2  # words: a comma and a preposition
_OPENING = (",", "(", "-", "--", "–", "—")
_OPENING_QUOTES = ('"', "“", "‘", "„", "«")


def source_type(
    candidate: Candidate, side: Side, span: Span, head: int, lists: Language
) -> MentionType | None:
    text = side.text_of(span)
    is_acronym = len(text) > 1 and text.isupper() and candidate.type != "pronoun"  # US, IT, WHO
    if lists.is_pronoun(text) and not is_acronym:
        return "pronoun"
    may_be_pronoun = lists.is_closed_class(side.forms[head]) or side.forms[head] in lists.indefinites
    if candidate.type == "pronoun" and lists.indefinites and not may_be_pronoun:  # a tagger's slip on `Tom`
        return _type_by_spelling(side, head, lists)
    if candidate.type == "name" and is_common_noun(side, side.words_in(span), head, lists):
        return "nominal"
    return candidate.type or (None if candidate.head else _type_by_spelling(side, head, lists))


def is_common_noun(side: Side, words: range, head: int, lists: Language) -> bool:
    """Where every noun has a capital, a tagger takes some for names. But a name seldom has a determiner."""
    if not lists.nouns_have_capitals:
        return False
    first, form = side.forms[words.start], side.forms[head]
    determiners = lists.articles, lists.demonstrative_determiners, lists.possessives
    if head == words.start or not any(first in each for each in determiners):
        return False
    # `die SPD`, `das Weiße Haus`, `die Kanzlerin Merkel`
    beside = [word for word in (head - 1, head + 1) if word in words[1:]]
    is_longer_name = any(side.forms[word][0].isupper() for word in beside)
    return not (is_longer_name or form[-2:].isupper() or form in lists.names_with_articles)


def _type_by_spelling(side: Side, head: int, lists: Language) -> MentionType | None:
    """For tools that give no type: a capital marks a name, unless the sentence or the language wants one."""
    form = side.forms[head]
    if not lists.has_word_classes or form.upper() == form.lower() or lists.nouns_have_capitals:
        return None
    if form[0].islower():
        return "pronoun" if lists.is_pronoun(form) else "nominal"
    opens_sentence = side.sentence_words[side.sentence_at(side.words[head])].start == head
    if opens_sentence and form.istitle():
        # A word that the document never writes in lower case is a name at a sentence's start too.
        return "nominal" if form.lower() in side.vocabulary else "name"
    return "name"


def person(kind: MentionType | None, head: str, lists: Language) -> int | None:
    if kind == "pronoun":
        return lists.person(head) or (3 if lists.is_pronoun(head) else None)
    return 3 if kind else None


def pronoun_type(
    mention: SourceMention, previous: SourceMention | None, side: Side, lists: Language
) -> PronounType | None:
    """`previous` is the mention before it in its chain."""
    word = side.words_in(mention.head).start
    form = side.text_of(mention.head)
    tells_types = lists.possessives or lists.reflexives or lists.relatives
    if mention.type != "pronoun" or not lists.is_pronoun(form) or not tells_types:
        return None
    is_ambiguous = form in lists.also_demonstrative
    if form in lists.relatives and (not is_ambiguous or _opens_clause(word, previous, side, lists)):
        return "relative"
    if form in lists.reflexives:
        return "reflexive"
    following = side.forms[word + 1 : min(word + 4, side.sentence_words[mention.sentence].stop)]
    if form in lists.possessives and (form not in lists.also_personal or _opens_phrase(following, lists)):
        return "possessive"
    return "personal" if lists.person(form) or form in lists.also_personal else "demonstrative"


def _opens_clause(word: int, noun: SourceMention | None, side: Side, lists: Language) -> bool:
    """A relative pronoun follows its noun's mention, or lies in it if the tool takes in the clause."""
    if noun is None or noun.sentence != side.sentence_at(side.words[word]):
        return False
    own = side.words_in(noun.span)
    if noun.type is None and len(own) == 1:  # a verb: `did that`
        return False
    gap = side.forms[own.stop : word]
    return len(gap) <= _BEFORE_RELATIVE and all(form in _OPENING or form in lists.adpositions for form in gap)


def _opens_phrase(words: Sequence[str], lists: Language) -> bool:
    """Whether a noun or its attribute follows: `her lamp`, but not `saw her again`."""
    for word in words:
        by_form = lists.heads.has(word, "adverbs", "trailers") and not lists.heads.has(word, "nouns")
        if not (by_form or word in lists.adverbs or word in _OPENING_QUOTES):
            return any(map(str.isalnum, word)) and not lists.is_closed_class(word)
    return False
