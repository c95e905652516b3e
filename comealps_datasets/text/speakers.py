"""Who speaks: labels such as `MARTA:` in the text, and the turns that follow from them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.records.document import Side, Span
from comealps_datasets.text.quotations import DOUBLE_QUOTES

_NAME = r"[^\W\d_][\w.'’-]{0,24}(?: [\w.'’-]{1,25}){0,3}"
# A subtitle's dash may stand before a label, and a stage direction after the name.
_LABEL = re.compile(rf"[-–—>\s]{{0,4}}({_NAME})(?: ?[(\[][^)\]]{{1,40}}[)\]])? ?[:：](?![\d/])")
_LATER_LABEL = re.compile(rf"(?<=[.?!…){DOUBLE_QUOTES}-] )({_NAME}):")
_QUOTED = re.compile(rf"[{DOUBLE_QUOTES}][^{DOUBLE_QUOTES}]*")


class Turn(NamedTuple):
    """A segment's words, or those from a label inside it on."""

    words: range
    speaker: str | None
    label: range = range(0)


def with_labelled_speakers(side: Side, language: Language) -> Side:
    """Labels name the speakers that are unknown, and those of a talk, which gives all its segments to one."""
    given = side.speakers or (None,) * len(side.segments)
    host = given[0] if len(set(given)) == 1 and not side.speakers_are_final else None
    labels = _labels(side, language, {name for name in given if name})
    if not labels:
        return side
    counts, last = Counter(labels.values()), max(labels)
    speakers: list[str | None] = []
    current = host
    for index, known in enumerate(given):
        label = labels.get(index)
        # A speaker's return is labelled too, so a last label that stands alone covers only its segment.
        if label and (index < last or counts[label] > 1 or label == host or (not host and len(counts) > 1)):
            current = label
        speakers.append((known if not host else None) or label or current)
        for later in _LATER_LABEL.finditer(side.segments[index]):
            current = _known(later[1], counts) or current
    return replace(side, speakers=tuple(speakers))


def _labels(side: Side, language: Language, given: Collection[str]) -> dict[int, str]:
    """The speaker of each segment that opens with a label, under the name that is first given in full."""
    found = {i: match for i, text in enumerate(side.segments) if (match := _LABEL.match(text))}
    lower = {word for text in side.segments for word in re.findall(r"\w+", text) if word.islower()}
    written = Counter(match[1].casefold() for match in found.values())
    titles = language.heads["titles"]
    unshortened = {
        key for key, n in written.items() if n > 1 or (key.count(" ") == 1 and key.split()[0] in titles)
    }
    names, labels, is_dialogue = dict.fromkeys(sorted(given)), {}, False
    for index, match in found.items():
        # A name is written in full once and then shortened, and nobody answers themselves. So `MACBETH`
        # is not the `LADY MACBETH` whose label recurs, is a title and one name, or stands just before.
        before = {found[index - 1][1].casefold()} if index - 1 in found else set()
        name, speech = _known(match[1], names, unshortened | before), match.string[match.end() :].strip()
        recurs = written[match[1].casefold()] > 1
        # `Ida Berg: "..."` quotes her, and starts no turn.
        if name is None and (
            _QUOTED.match(speech) or not _is_name(match[1], language, () if recurs else lower)
        ):
            continue
        words = re.findall(r"\w+", _QUOTED.sub("", speech))
        is_dialogue |= name is not None or any(language.person(word) in (1, 2) for word in words)
        labels[index] = name or match[1]
        names[labels[index]] = None
    return labels if is_dialogue or len(labels) > len(found) / 2 >= len(side.segments) / 2 > 0.5 else {}


def _is_name(label: str, language: Language, common: Collection[str]) -> bool:
    """`common` are words that the document writes in lower case."""
    words, speech = label.split(), language.speech
    if words[0] in speech.roles or words[-1] in speech.roles:
        return not words[0].islower() and not language.function_words & {w.casefold() for w in words[1:]}
    inner = [word for word in words if word not in language.heads["name_particles"]]
    return (
        all(word[0].isalpha() and not word[0].islower() for word in inner or words)
        and not any(word in speech.headings for word in words)
        and not (language.is_closed_class(words[0]) and (len(words) > 1 or not label.isupper()))
        and not all(word.lower() in common for word in words)
    )


def _known(label: str, names: Collection[str], unshortened: Collection[str] = ()) -> str | None:
    """The one of `names` that `label` is, or else is short for: by initials, or by first or last word.

    Those in `unshortened`, casefolded, go by their initials only.
    """
    key = label.casefold()
    if same := [name for name in names if name.casefold() == key]:
        return same[0]

    def short_forms(name: str) -> set[str]:
        words = name.casefold().split()
        initials = {"".join(w[0] for w in parts) for parts in (words, re.findall(r"\w+", name.casefold()))}
        ends = () if name.casefold() in unshortened else (words[0], words[-1])
        return {*ends, *(initials if label.isupper() else ())} if len(words) > 1 else set()

    fitting = [name for name in names if key in short_forms(name)]
    return fitting[0] if len(fitting) == 1 else None


def turns(side: Side) -> Iterator[Turn]:
    """Of a segmented side. They cover its words."""
    speakers = side.speakers or (None,) * len(side.segments)
    names = dict.fromkeys(filter(None, speakers))
    for index, (text, words, speaker) in enumerate(
        zip(side.segments, side.segment_words, speakers, strict=True)
    ):
        start, label = words.start, range(0)
        for match in filter(None, [_LABEL.match(text), *_LATER_LABEL.finditer(text)] if names else ()):
            if name := _known(match[1], names):
                own = side.words_in(Span(index, *match.span(1)))
                if match.re is _LATER_LABEL:
                    yield Turn(range(start, own.start), speaker, label)
                    start, speaker = own.start, name
                label = own if name == speaker else range(0)
        if start < words.stop:
            yield Turn(range(start, words.stop), speaker, label)
