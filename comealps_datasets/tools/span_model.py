"""The headword model as a judge of target-side spans: what phrase would this word head?"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING

from comealps_datasets.records.reading import Reading
from comealps_datasets.tools.headword import HeadwordTool

if TYPE_CHECKING:
    from torch import Tensor

# For each language with gold data to measure on, the schemes whose opinions are averaged.
SCHEMES = {"de": ("pcc", "gum"), "fr": ("democrat", "ancora")}
_FLOOR = -12.0
_WINDOW = 160  # subwords


class SpanModel(HeadwordTool):
    def __init__(self, lang: str, *, device: str = "auto", precision: str = "auto") -> None:
        self.schemes = SCHEMES[lang]
        super().__init__("headword-multi", self.schemes[0], lang, device, precision)

    def fingerprint(self) -> dict[str, str]:
        return super().fingerprint() | {"scheme": "+".join(self.schemes)}

    def read(self, sentences: Sequence[Sequence[str]], places: Sequence[int]) -> list[Reading]:
        """`places` ascend, and count the words of all the sentences."""
        import torch

        model, found = self.model(), []
        with torch.inference_mode(), model.runtime.autocast():
            for vectors, words in model.subdocuments(sentences, _WINDOW):
                inside = places[
                    bisect_left(places, words.offset) : bisect_left(places, words.offset + len(words))
                ]
                anchors = torch.tensor(inside, dtype=torch.long, device=vectors.device) - words.offset
                found += self._judge(vectors, anchors, words.sentence.to(vectors.device))
        return found

    def _judge(self, vectors: "Tensor", anchors: "Tensor", sentence: "Tensor") -> list[Reading]:
        import torch

        from comealps_datasets.models.headword.gold import UPOS
        from comealps_datasets.models.headword.proposers import HeadProposer
        from comealps_datasets.models.headword.spans import IMPOSSIBLE

        model = self.model()
        network, proposer = model.network, model.network.proposer
        assert isinstance(proposer, HeadProposer)
        opinions = []
        for scheme in self.schemes:
            read = network.read(vectors, model.scheme_index(scheme))
            mention = torch.nn.functional.logsigmoid(proposer.scorer(read[anchors])[:, 1].float())
            boundaries = (logits.log_softmax(1) for logits in proposer.spans(read, anchors, sentence))
            opinions.append((network.tagger(read[anchors]).float(), mention, *boundaries))
        upos, mention, starts, ends, heads = (
            torch.stack(each).mean(0) for each in zip(*opinions, strict=True)
        )

        def possible(rows: "Tensor") -> list[list[float]]:
            return [[round(max(p, _FLOOR), 2) for p in row if p > IMPOSSIBLE / 2] for row in rows.tolist()]

        tags, chances = (
            [UPOS[tag] for tag in upos.argmax(1).tolist()],
            [round(p, 2) for p in mention.tolist()],
        )
        return list(map(Reading, tags, chances, heads.argmax(1).tolist(), possible(starts), possible(ends)))
