"""Who `I` and `you` are. The network reads only the words, so this follows from the voices."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.models.headword.analysis import Evidence
from comealps_datasets.models.headword.chains import Link
from comealps_datasets.models.headword.voices import Voice, voices
from comealps_datasets.records.parse import Token
from comealps_datasets.text import morphology
from comealps_datasets.text.quotations import QUESTION_MARKS
from comealps_datasets.text.speakers import Turn

# Each rule's confidence is about its precision on held-out dialogue.
_SPEAKER, _QUOTED, _ADDRESSEE = Link(0.99, 4.6), Link(0.95, 2.9), Link(0.8, 1.4)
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
    traits: dict[int, dict[Hashable, Hashable]]  # by candidate
    followers: dict[int, tuple[int, Link]]  # the candidates that take another's chain, and choose none


def participants(evidence: Evidence, turns: Sequence[Turn], language: Language) -> Participants:
    voice_of, parse = voices(evidence, turns, language), evidence.parse
    roles = [role_of(form, parse[n] if parse else None, language) for n, form in enumerate(evidence.forms)]
    named = dict(_named(evidence, turns, language))
    addressees = _addressees(evidence, turns, named, roles, language)
    traits: dict[int, dict[Hashable, Hashable]] = defaultdict(dict)
    groups: dict[Voice, list[tuple[int, Link]]] = defaultdict(list)

    def claim(number: int, voice: Voice, link: Link) -> None:
        groups[voice].append((number, link))
        traits[number][voice] = "I"
        if voice.speaker:
            traits[number]["speaker"] = voice.speaker

    for number, mention in enumerate(evidence.candidates):
        is_pronoun = mention.start == mention.end and (mention.upos == "PRON" or bool(evidence.parse))
        voice, role = voice_of[mention.head], roles[mention.head] if is_pronoun else ""
        if number in named:
            claim(number, Voice(named[number]), _SPEAKER)
        elif role == "I":
            claim(number, voice, _SPEAKER if voice.speaker else _QUOTED)
        elif role:
            traits[number][voice] = "we" if role == "we" else "you"
            if voice.speaker and (addressee := addressees.get(mention.head)):
                claim(number, Voice(addressee), _ADDRESSEE)

    followers: dict[int, tuple[int, Link]] = {}
    for voice, members in groups.items():
        if voice.turn is None:
            leader = members[0][0] if voice.subject is None else voice.subject
            followers |= {number: (leader, link) for number, link in members if number != leader}
    return Participants(traits, followers)


def _named(evidence: Evidence, turns: Sequence[Turn], language: Language) -> Iterator[tuple[int, str]]:
    """The candidates that are a speaker's label, whole name or given name."""
    speakers = {turn.speaker for turn in turns if turn.speaker}
    owners, whole = defaultdict(set), {"".join(name.casefold().split()): name for name in sorted(speakers)}
    for speaker in speakers:
        for name in set(speaker.casefold().split()[:1]) - language.heads["titles"].forms:
            owners[name].add(speaker)
    owners |= {name: {speaker} for name, speaker in whole.items()}  # `Tom` is Tom before he is Tom Berg
    # Any name inside a label is the label's: `MACBETH` in `LADY MACBETH` is not her husband.
    labels = {word: (turn.label, turn.speaker) for turn in turns if turn.speaker for word in turn.label}
    for number, mention in enumerate(evidence.candidates if speakers else ()):
        words = [w for w in evidence.words_of(mention) if w not in language.heads["genitive_markers"]]
        name, before = "".join(words).casefold(), slice(max(mention.start - 1, 0), mention.start)
        label, labelled = labels.get(mention.head, (range(0), ""))
        if labelled:
            if mention.start in label and mention.end == label[-1]:
                yield number, labelled
        elif mention.upos != "PROPN":
            continue
        elif longer := whole.get("".join(evidence.forms[before]).casefold() + name):
            yield number, longer
        elif len(owners.get(name, ())) == 1 and evidence.tags[before] != ["PROPN"]:
            yield number, min(owners[name])


def _addressees(
    evidence: Evidence,
    turns: Sequence[Turn],
    named: dict[int, str],
    roles: Sequence[Role],
    language: Language,
) -> dict[int, str]:
    """For each `you` near a change of speaker: the one whom its turn calls by name, or else the neighbour."""
    forms, tags = evidence.forms, evidence.tags
    called = {}
    for number, speaker in named.items():
        mention = evidence.candidates[number]
        left = mention.start - 1
        opens = left < 0 or evidence.sentence_of[left] != evidence.sentence_of[mention.start]
        closes = tags[mention.end + 1 : mention.end + 2] == ["PUNCT"]
        if closes and (opens or tags[left] in ("PUNCT", "INTJ")):
            called[mention.head] = speaker
    floors = [
        (speaker, [word for turn in run for word in turn.words])
        for speaker, run in groupby(turns, key=lambda turn: turn.speaker)
    ]
    found = {}
    for index, (speaker, words) in enumerate(floors):
        before = floors[index - 1][0] if index else None
        after = floors[index + 1][0] if index + 1 < len(floors) else None
        calls = [(word, called[word]) for word in words if called.get(word, speaker) != speaker]
        for word in (word for word in words if roles[word] == "you"):
            if any(form in language.speech.after_plural_you for form in forms[word + 1 : word + 2]):
                continue
            from_start, to_end = word - words[0], words[-1] - word
            is_last = evidence.sentence_of[word] == evidence.sentence_of[words[-1]]
            near = [(abs(word - place), name) for place, name in calls if abs(word - place) < _EXCHANGE_WORDS]
            options = [
                before if from_start < _EXCHANGE_WORDS else None,
                after if to_end < _EXCHANGE_WORDS else None,
            ]
            if is_last and forms[words[-1]] in QUESTION_MARKS:  # a question is for whoever answers
                options.reverse()
            if addressee := min(near)[1] if near else options[0] or options[1]:
                found[word] = addressee
    return found
