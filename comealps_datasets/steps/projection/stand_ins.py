"""What stands in a pronoun's place although no link leads there, in a language that could have dropped it."""

from collections import defaultdict
from collections.abc import Sequence

from comealps_datasets.records.document import SourceMention
from comealps_datasets.steps.projection.bitext import Bitext, Outcome, Placement
from comealps_datasets.steps.projection.missing import Missing, may_be_dropped

_CONFIDENCE = 0.3


def with_stand_ins(
    mentions: Sequence[SourceMention], outcomes: Sequence[Outcome], text: Bitext
) -> list[Outcome]:
    """A subject's last resort: a free word before its verb that heads another mention of its chain."""
    forms, taken = text.target.forms, set()
    wordings: dict[str, dict[str, Placement]] = defaultdict(dict)
    for mention, outcome in zip(mentions, outcomes, strict=True):
        if not isinstance(outcome, str):
            taken.add(outcome[0].head)
            if outcome[0].type != "pronoun" or text.target_lists.person(forms[outcome[0].head]):
                wordings[mention.cluster_id][forms[outcome[0].head]] = outcome[0]

    def extended(mention: SourceMention, outcome: Outcome) -> Outcome:
        if not may_be_dropped(mention, text):
            return outcome
        known = wordings[mention.cluster_id]
        places = [
            _like(known[forms[word]], word, text)
            for word in Missing(mention, text).before_verb()
            if forms[word] in known and known[forms[word]].type and word not in taken
        ]
        return (places or outcome) if isinstance(outcome, str) else outcome + places

    return list(map(extended, mentions, outcomes))


def _like(model: Placement, head: int, text: Bitext) -> Placement:
    """With the words before `head` that `model` has there too."""
    forms, start = text.target.forms, head
    for word in range(model.head - 1, model.words.start - 1, -1):
        if start - 1 not in text.sentence_of(head) or forms[start - 1] != forms[word]:
            break
        start -= 1
    return Placement(range(start, head + 1), head, _CONFIDENCE, model.type)
