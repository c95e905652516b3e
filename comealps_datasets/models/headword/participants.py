"""Speaker and addressee: who `I` and `you` are. The network sees no speakers, so rules link these."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.models.headword.attribution import Attribution, attribute_words
from comealps_datasets.models.headword.chains import LinkScore
from comealps_datasets.models.headword.predictions import NetworkOutput
from comealps_datasets.records.parse import Token
from comealps_datasets.text import morphology
from comealps_datasets.text.quotations import QUESTION_MARKS
from comealps_datasets.text.speakers import Turn

# Each rule's confidence is about its precision on held-out dialogue.
_SPEAKER, _QUOTED, _ADDRESSEE = LinkScore(0.99, 4.6), LinkScore(0.95, 2.9), LinkScore(0.8, 1.4)
_EXCHANGE_WORDS = 60  # deeper inside a long turn, `you` is the audience or anyone


Role = Literal["I", "we", "you", "you all", ""]


def role_of(form: str, token: Token | None, language: Language) -> Role:
    """By the word's parse or, without one, by the language's record."""
    if token is None:
        person, is_plural = language.person(form), False
    else:
        person = morphology.person(token) if morphology.is_pronoun(token) else None
        is_plural = morphology.of_referent(token)[1] == "Plur"
    if person == 1 and language.speech.speaker_pronouns:
        is_plural = form not in language.speech.speaker_pronouns
    roles: dict[int | None, tuple[Role, Role]] = {1: ("I", "we"), 2: ("you", "you all")}
    return roles.get(person, ("", ""))[is_plural]


class Participants(NamedTuple):
    constraints: dict[int, dict[Hashable, Hashable]]  # by candidate
    rule_links: dict[int, tuple[int, LinkScore]]  # a candidate's antecedent, where a rule gives it


def participants(output: NetworkOutput, turns: Sequence[Turn], language: Language) -> Participants:
    attributions, parse = attribute_words(output, turns, language), output.parse
    roles = [role_of(form, parse[n] if parse else None, language) for n, form in enumerate(output.forms)]
    named = dict(_speaker_names(output, turns, language))
    addressees = _addressees(output, turns, named, roles, language)
    constraints: dict[int, dict[Hashable, Hashable]] = defaultdict(dict)
    groups: dict[Attribution, list[tuple[int, LinkScore]]] = defaultdict(list)

    def assign(number: int, attribution: Attribution, link: LinkScore) -> None:
        groups[attribution].append((number, link))
        constraints[number][attribution] = "I"
        if attribution.speaker:
            constraints[number]["speaker"] = attribution.speaker

    for number, mention in enumerate(output.candidates):
        is_pronoun = mention.start == mention.end and (mention.upos == "PRON" or bool(output.parse))
        attribution, role = attributions[mention.head], roles[mention.head] if is_pronoun else ""
        if number in named:
            assign(number, Attribution(named[number]), _SPEAKER)
        elif role == "I":
            assign(number, attribution, _SPEAKER if attribution.speaker else _QUOTED)
        elif role:
            constraints[number][attribution] = "we" if role == "we" else "you"
            if attribution.speaker and (addressee := addressees.get(mention.head)):
                assign(number, Attribution(addressee), _ADDRESSEE)

    rule_links: dict[int, tuple[int, LinkScore]] = {}
    for attribution, members in groups.items():
        if attribution.turn is None:
            antecedent = members[0][0] if attribution.subject is None else attribution.subject
            rule_links |= {number: (antecedent, link) for number, link in members if number != antecedent}
    return Participants(constraints, rule_links)


def _speaker_names(
    output: NetworkOutput, turns: Sequence[Turn], language: Language
) -> Iterator[tuple[int, str]]:
    """The candidates that are a speaker's label, whole name or given name."""
    speakers = {turn.speaker for turn in turns if turn.speaker}
    owners, whole = defaultdict(set), {"".join(name.casefold().split()): name for name in sorted(speakers)}
    for speaker in speakers:
        for name in set(speaker.casefold().split()[:1]) - language.heads["titles"].forms:
            owners[name].add(speaker)
    owners |= {name: {speaker} for name, speaker in whole.items()}  # `Tom` is Tom before he is Tom Berg
    # Any name inside a label is the label's: `MACBETH` in `LADY MACBETH` is not her husband.
    labels = {word: (turn.label, turn.speaker) for turn in turns if turn.speaker for word in turn.label}
    for number, mention in enumerate(output.candidates if speakers else ()):
        words = [w for w in output.words_of(mention) if w not in language.heads["genitive_markers"]]
        name, before = "".join(words).casefold(), slice(max(mention.start - 1, 0), mention.start)
        label, labelled = labels.get(mention.head, (range(0), ""))
        if labelled:
            if mention.start in label and mention.end == label[-1]:
                yield number, labelled
        elif mention.upos != "PROPN":
            continue
        elif longer := whole.get("".join(output.forms[before]).casefold() + name):
            yield number, longer
        elif len(owners.get(name, ())) == 1 and output.tags[before] != ["PROPN"]:
            yield number, min(owners[name])


def _addressees(
    output: NetworkOutput,
    turns: Sequence[Turn],
    named: dict[int, str],
    roles: Sequence[Role],
    language: Language,
) -> dict[int, str]:
    """For each `you` near a change of speaker: its turn's vocative, or else the next or previous speaker."""
    forms, tags = output.forms, output.tags
    vocatives = {}
    for number, speaker in named.items():
        mention = output.candidates[number]
        left = mention.start - 1
        opens = left < 0 or output.sentence_of[left] != output.sentence_of[mention.start]
        closes = tags[mention.end + 1 : mention.end + 2] == ["PUNCT"]
        if closes and (opens or tags[left] in ("PUNCT", "INTJ")):
            vocatives[mention.head] = speaker
    speeches = [
        (speaker, [word for turn in run for word in turn.words])
        for speaker, run in groupby(turns, key=lambda turn: turn.speaker)
    ]
    found = {}
    for index, (speaker, words) in enumerate(speeches):
        before = speeches[index - 1][0] if index else None
        after = speeches[index + 1][0] if index + 1 < len(speeches) else None
        near_vocatives = [
            (word, vocatives[word]) for word in words if vocatives.get(word, speaker) != speaker
        ]
        for word in (word for word in words if roles[word] == "you"):
            if any(form in language.speech.after_plural_you for form in forms[word + 1 : word + 2]):
                continue
            from_start, to_end = word - words[0], words[-1] - word
            is_last = output.sentence_of[word] == output.sentence_of[words[-1]]
            near = [
                (abs(word - place), name)
                for place, name in near_vocatives
                if abs(word - place) < _EXCHANGE_WORDS
            ]
            options = [
                before if from_start < _EXCHANGE_WORDS else None,
                after if to_end < _EXCHANGE_WORDS else None,
            ]
            if is_last and forms[words[-1]] in QUESTION_MARKS:  # a question is for whoever answers
                options.reverse()
            if addressee := min(near)[1] if near else options[0] or options[1]:
                found[word] = addressee
    return found
