"""Scores on the held-out documents, which choose the epoch and each scheme's link bias."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import product
from typing import cast

import torch

from comealps_datasets.evaluation.coreference import score_documents
from comealps_datasets.languages.record import shipped
from comealps_datasets.models.headword.decoding import decode
from comealps_datasets.models.headword.linking import link
from comealps_datasets.models.headword.model import as_entities, blocks
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.model import Model
from comealps_datasets.records.treebank import Entity, TreebankDocument
from comealps_datasets.training.data.examples import Example, encode


def held_out_scores(
    model: Model, examples: Sequence[Example], pool: Executor, biases: Sequence[float] = (0.0,)
) -> dict[str, dict[float, float]]:
    """CoNLL F1 by head match without singletons, for each scheme and each link bias."""

    def predict(example: Example) -> dict[tuple[str, float], tuple[Entity, ...]]:
        found = {}
        with torch.no_grad(), model.runtime.autocast():
            parts = [
                (
                    torch.cat(encode(model, [(example, window) for window in block])),
                    example.words.in_windows(block),
                )
                for block in blocks(example.windows)
            ]
            for name, bias in product({a.corpus.scheme for a in example.annotations}, biases):
                index, scheme = list(model.config.schemes).index(name), model.config.schemes[name]
                output = decode(cast(Network, model.network), parts, index, example.sentences, bias)
                found[name, bias] = as_entities(link(output, scheme, shipped(scheme.lang)).chains)
        return found

    keys: dict[str, list[TreebankDocument]] = defaultdict(list)
    responses: dict[tuple[str, float], list[TreebankDocument]] = defaultdict(list)
    model.eval()
    for example, found in zip(examples, pool.map(predict, examples), strict=True):
        for corpus, document, _ in example.annotations:
            name = corpus.scheme
            key = replace(document, doc_id=str(len(keys[name])))  # two corpora may use the same ids
            keys[name].append(key)
            for bias in biases:
                responses[name, bias].append(replace(key, entities=found[name, bias]))

    def conll(name: str, bias: float) -> float:
        return score_documents(keys[name], responses[name, bias]).conll

    return {name: {bias: conll(name, bias) for bias in biases} for name in keys}
