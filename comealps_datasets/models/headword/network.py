"""Everything above the encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.encoders.dropout import Dropout
from comealps_datasets.models.headword.proposers import HeadProposer, Proposal, SpanProposer
from comealps_datasets.models.headword.scorer import MENTION_WIDTH, AntecedentScorer, Candidates
from comealps_datasets.models.pointer import Pointer
from comealps_datasets.models.windows import WordFeatures
from comealps_datasets.records.parse import UPOS

_HIDDEN = 512
_BAG_WORDS = 10


class Network(nn.Module):
    def __init__(self, config: ModelConfig, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.architecture = config.architecture
        if size := self.architecture.link_width:
            self.link = nn.Linear(width, size)  # the projection that word alignment compares
        self.bridge = nn.Linear(width, config.network_width) if config.network_width else nn.Identity()
        width = config.network_width or width
        self.dropout = Dropout(dropout)
        self.input_norm = nn.LayerNorm(width)
        # The scheme enters above the encoder, so one encoder pass serves a text in several schemes.
        self.scheme = nn.Embedding(len(config.schemes), _HIDDEN)
        self.expand, self.contract = nn.Linear(width, _HIDDEN), nn.Linear(_HIDDEN, width)
        self.norm = nn.LayerNorm(width)
        self.proposer = (HeadProposer if self.architecture.mentions == "head" else SpanProposer)(width)
        self.anchor, self.edges = nn.Linear(width, MENTION_WIDTH), nn.Linear(2 * width, MENTION_WIDTH // 2)
        self.edge_mix = nn.Linear(MENTION_WIDTH // 2, MENTION_WIDTH)
        self.scorer = AntecedentScorer(dropout)
        # Syntax is an auxiliary task, never an input, so prediction needs no parser.
        self.tagger = nn.Linear(width, len(UPOS))
        self.parser = Pointer(width)
        # If no corpus has tags, they must be `X` and not random, since a verb is taken out of its chain.
        nn.init.zeros_(self.tagger.weight)
        self.tagger.bias.data = 0.01 * torch.tensor([tag == "X" for tag in UPOS])
        nn.init.normal_(self.scheme.weight, std=0.5)

    def in_scheme(self, vectors: Tensor, scheme: int) -> Tensor:
        """The encoder's word vectors, conditioned on an annotation scheme."""
        vectors = self.dropout(self.input_norm(self.bridge(vectors).float()))
        hidden = functional.gelu(self.expand(vectors) + self.scheme.weight[scheme])
        return self.norm(vectors + self.contract(hidden))

    def propose(
        self, vectors: Tensor, words: WordFeatures, also: Tensor | None = None, sizes: Sequence[int] = ()
    ) -> tuple[Proposal, Candidates]:
        """The likeliest mentions. Training adds the gold ones as `also`. Several texts give their `sizes`."""
        sentence, form, stem = (part.to(vectors.device) for part in (words.sentence, words.form, words.stem))
        proposal = self.proposer(vectors, sentence, self.architecture.keep, sizes or [len(words)], also)
        start, end, head = proposal.start, proposal.end, proposal.head
        edges = functional.gelu(self.edges(torch.cat([vectors[start], vectors[end]], 1)))
        bag = torch.minimum(start[:, None] + torch.arange(_BAG_WORDS, device=start.device), end[:, None])
        return proposal, Candidates(
            vector=(self.anchor(vectors[proposal.anchor]) + self.edge_mix(edges)).float(),
            chained=proposal.logits[proposal.kept, 0],
            mention=proposal.logits[proposal.kept, 1],
            start=start + words.offset,
            end=end + words.offset,
            head=head + words.offset,
            upos=self.tagger(vectors[head]).argmax(1),
            sentence=sentence[head],
            form=form[head],
            stem=stem[head],
            bag=form[bag],
        )
