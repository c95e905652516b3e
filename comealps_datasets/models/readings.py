"""What a headword model makes of given words: which phrase would each of them head?"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor

from comealps_datasets.models.headword.gold import UPOS
from comealps_datasets.models.headword.model import SHORT_WINDOW, HeadwordModel
from comealps_datasets.models.headword.proposers import HeadProposer
from comealps_datasets.models.headword.spans import IMPOSSIBLE
from comealps_datasets.records.reading import Reading

_FLOOR = -12.0


def read_words(
    model: HeadwordModel, sentences: Sequence[Sequence[str]], places: Sequence[int], schemes: Sequence[str]
) -> list[Reading]:
    """The mean opinion of `schemes`. `places` ascend, and count the words of all the sentences."""
    found = []
    with torch.inference_mode(), model.runtime.autocast():
        for vectors, words in model.subdocuments(sentences, SHORT_WINDOW):
            first, stop = bisect_left(places, words.offset), bisect_left(places, words.offset + len(words))
            anchors = torch.tensor(places[first:stop], dtype=torch.long, device=vectors.device) - words.offset
            sentence = words.sentence.to(vectors.device)
            opinions = [_opinion(model, scheme, vectors, anchors, sentence) for scheme in schemes]
            found += _readings(*(torch.stack(each).mean(0) for each in zip(*opinions, strict=True)))
    return found


def _opinion(
    model: HeadwordModel, scheme: str, vectors: Tensor, anchors: Tensor, sentence: Tensor
) -> tuple[Tensor, ...]:
    network, proposer = model.network, model.network.proposer
    assert isinstance(proposer, HeadProposer)
    read = network.read(vectors, model.scheme_index(scheme))
    mention = torch.nn.functional.logsigmoid(proposer.scorer(read[anchors])[:, 1].float())
    boundaries = (logits.log_softmax(1) for logits in proposer.spans(read, anchors, sentence))
    return network.tagger(read[anchors]).float(), mention, *boundaries


def _readings(upos: Tensor, mention: Tensor, starts: Tensor, ends: Tensor, heads: Tensor) -> list[Reading]:
    def possible(rows: Tensor) -> list[list[float]]:
        kept = rows > IMPOSSIBLE / 2
        values = iter(rows[kept].cpu().double().clamp_min(_FLOOR).round(decimals=2).tolist())
        return [list(islice(values, count)) for count in kept.sum(1).tolist()]

    tags = [UPOS[tag] for tag in upos.argmax(1).tolist()]
    chances = [round(p, 2) for p in mention.tolist()]
    return list(map(Reading, tags, chances, heads.argmax(1).tolist(), possible(starts), possible(ends)))
