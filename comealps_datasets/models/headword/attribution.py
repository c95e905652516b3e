"""Quote attribution: a word is its turn's speaker's or, in a quotation, the reporting verb's subject's."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from comealps_datasets.languages.record import Language
from comealps_datasets.models.headword.predictions import NetworkOutput
from comealps_datasets.text.quotations import quotations
from comealps_datasets.text.speakers import Turn

_CLAUSE_WORDS = 30  # how far from a quotation its reporting clause may reach
_SUBJECTS = ("NOUN", "PROPN", "PRON")
_BEFORE_A_VERB = ("ADV", "AUX", "PART", "PUNCT")


class Attribution(NamedTuple):
    """In words with equal attributions, `I` is the same person."""

    speaker: str | None = None
    quotation: int | None = None  # its first word
    subject: int | None = None  # the candidate who is quoted
    turn: int | None = None  # where nobody is named, only one turn is sure to be one person's


def attribute_words(output: NetworkOutput, turns: Sequence[Turn], language: Language) -> list[Attribution]:
    """For each word. Without `turns`, each sentence is one."""
    turn_of = [n for n, turn in enumerate(turns) for _ in turn.words] if turns else output.sentence_of
    found = [
        Attribution(turns[n].speaker) if turns and turns[n].speaker else Attribution(turn=n) for n in turn_of
    ]
    quoted = [q for q in quotations(output.sentences) if found[q[0]].speaker == found[q[-1]].speaker]
    clauses = _ReportingClauses(output, language, {word for words in quoted for word in words})
    earlier: tuple[range, Attribution] | None = None
    for words in quoted:
        subject = clauses.subject(clauses.clause(words.stop, 1), inverted=True)
        if subject is None:
            subject = clauses.subject(clauses.clause(words.start - 1, -1), inverted=False)
        attribution = Attribution(quotation=words.start) if subject is None else Attribution(subject=subject)
        if earlier and subject is None and _is_continued(earlier[0], words, output, turn_of):
            attribution = earlier[1]
        found[words.start : words.stop] = [attribution] * len(words)
        earlier = words, attribution
    return found


def _is_continued(earlier: range, later: range, output: NetworkOutput, turn_of: Sequence[int]) -> bool:
    """`"No," she said. "I won't."` is one speech, and so are paragraphs of which only the last is closed."""
    is_open = earlier.stop == later.start and output.forms[earlier[-1]] in (".", "!", "?")
    between = {output.sentence_of[word] for word in range(earlier.stop, later.start)}
    is_cut = between == {output.sentence_of[earlier[-1]]}
    return is_open or (is_cut and turn_of[earlier[-1]] == turn_of[later.start])


class _ReportingClauses:
    def __init__(self, output: NetworkOutput, language: Language, quoted: set[int]) -> None:
        self.output, self.language, self.quoted = output, language, quoted
        likely = (
            (mention.head, number)
            for number, mention in enumerate(output.candidates)
            if mention.upos in _SUBJECTS
            and (mention.confidence > 0.5 or output.distributions[number].unlinked < 0.5)
        )
        self.phrases = sorted(likely)

    def clause(self, word: int, step: int) -> range:
        """The unquoted words from `word` on, leftwards or rightwards, in the quotation's sentence."""
        sentence_of, forms, stop = self.output.sentence_of, self.output.forms, word
        sentence = sentence_of[word - step]
        # A sentence may have been cut after `"Stop!"`, or after `She said:`.
        if (
            0 <= word < len(forms) and (forms[word].islower() if step > 0 else forms[word] in (":", ","))
        ) or (step > 0 and word < len(forms) and forms[word - 2] in ("?", "!") and self._reports(word)):
            sentence = sentence_of[word]
        while 0 <= stop < len(forms) and sentence_of[stop] == sentence and stop not in self.quoted:
            if abs(stop - word) == _CLAUSE_WORDS:
                break
            stop += step
        return range(word, stop) if step > 0 else range(stop + 1, word + 1)

    def _reports(self, word: int) -> bool:
        """Whether a sentence such as `Ida asked.` starts here."""
        forms = self.output.forms[word : word + 4]
        return "." in forms and forms[forms.index(".") - 1] in self.language.speech.reporting_verbs

    def subject(self, clause: range, *, inverted: bool) -> int | None:
        """Of the reporting verb that is nearest to the quotation. It may follow an `inverted` verb."""
        forms, tags, candidates = self.output.forms, self.output.tags, self.output.candidates
        verbs = [w for w in clause if forms[w] in self.language.speech.reporting_verbs and tags[w] != "NOUN"]
        if not verbs:
            return None
        verb = verbs[0] if inverted else verbs[-1]
        near = self.phrases[
            bisect_left(self.phrases, (clause.start,)) : bisect_left(self.phrases, (clause.stop,))
        ]
        widest = sorted((n for _, n in near), key=lambda n: (candidates[n].start, -candidates[n].end))
        if inverted and all(tags[word] == "PUNCT" for word in range(clause.start, verb)):
            return next((n for n in widest if candidates[n].start == verb + 1), None)
        end = verb - 1
        while end > clause.start and tags[end] in _BEFORE_A_VERB:
            end -= 1
        before = [n for n in widest if candidates[n].end < verb and self._may_be_subject(n, clause)]
        if adjacent := [n for n in before if candidates[n].end >= end]:
            is_first = all(
                tags[word] in ("PUNCT", "DET") for word in range(clause.start, candidates[adjacent[0]].start)
            )
            return adjacent[0] if is_first or not inverted else None
        # `Ida turned and said`, `Ida left, saying`: the subject of the clause before.
        shares_subject = tags[end] == "CCONJ" or forms[verb] in self.language.heads["gerunds"]
        subjects = [n for n in before if tags[candidates[n].end + 1] in ("VERB", "AUX", "ADV")]
        return subjects[0] if subjects and shares_subject and not inverted else None

    def _may_be_subject(self, number: int, clause: range) -> bool:
        mention = self.output.candidates[number]
        is_governed = mention.start > clause.start and self.output.tags[mention.start - 1] == "ADP"
        return not is_governed and self.output.forms[mention.head] not in self.language.models.relatives
