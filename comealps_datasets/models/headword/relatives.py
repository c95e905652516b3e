"""Relative pronouns as mentions.

Our training corpora leave them out and put the relative clause into its noun's span. A translation must
make them agree with that noun, so parallel corpora such as ParCorFull mark them, and end the noun's
mention before them: [the lamp], [which] broke.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from comealps_datasets.languages.record import Language
from comealps_datasets.models.config import REACH
from comealps_datasets.models.headword.predictions import Decoded, Prediction

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "ADJ", "DET")
_NO_PHRASE_ENDS_IN = ("ADP", "AUX", "CCONJ", "SCONJ", "PART", "VERB")
_OPENING = (",", "(", "-", "--", "–", "—")


def with_relative_pronouns(
    decoded: Decoded, forms: Sequence[str], language: Language
) -> list[list[Prediction]]:
    chains = [list(chain) for chain in decoded.chains]
    chain_of = {(mention.start, mention.end): chain for chain in chains for mention in chain}
    phrases = sorted(decoded.phrases, key=lambda phrase: phrase.head)
    heads = [phrase.head for phrase in phrases]
    for word in range(len(forms)):
        if (word, word) in chain_of or forms[word] not in language.models.relatives:
            continue
        if (end := _end_of_antecedent(word, forms, decoded.tags, language)) is None:
            continue
        near = phrases[bisect_left(heads, end - REACH) : bisect_left(heads, end + 1)]
        # The span predictor has already said which noun the clause belongs to: the one that takes it in.
        owners = [p for p in near if p.end > word and p.upos in _NOMINAL]
        if not owners:
            continue
        noun = owners[-1]
        chain = chain_of.get((noun.start, noun.end)) or chain_of.get((noun.start, end))
        if chain is None:
            chains.append(chain := [noun])
            chain_of[noun.start, noun.end] = chain
        if (noun.start, end) not in chain_of:
            # A second clause of one noun finds its mention already cut.
            chain[:] = [
                replace(m, end=end) if (m.start, m.end) == (noun.start, noun.end) else m for m in chain
            ]
            chain_of[noun.start, end] = chain
        chain.append(Prediction(word, word, word, "PRON", noun.confidence))
    ordered = [sorted(chain, key=lambda m: (m.start, -m.end)) for chain in chains]
    return sorted(ordered, key=lambda chain: (chain[0].start, -chain[0].end))


def _end_of_antecedent(
    word: int, forms: Sequence[str], tags: Sequence[str], language: Language
) -> int | None:
    """The last word before the clause that `word` opens, if it is a relative pronoun."""
    form, end = forms[word], word - 1
    if tags[word] != "PRON" and (
        tags[word] != "DET" or form not in language.models.relatives_after_prepositions
    ):
        return None
    if end > 0 and form in language.models.relatives_after_prepositions and tags[end] == "ADP":
        end -= 1
    if end > 0 and forms[end] in _OPENING:
        return end - 1
    return end if end >= 0 and tags[end] not in _NO_PHRASE_ENDS_IN else None
