"""F-coref and LingMess (Otmazgin, Cattan and Goldberg, 2022 and 2023), from the fastcoref package.

We drive its models directly. Its `predict` skips long documents, and its wrapper reseeds the random
generators and accepts a checkpoint that has no coreference head.
"""

import logging
from functools import cached_property
from typing import Any

from comealps_datasets.models.files import loading
from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.resolvers.windows import MAX_WORD_CHARACTERS, resolve_in_windows
from comealps_datasets.tools.third_party import NeuralTool

# LingMess's limit. F-coref has none, but it scores spans in a matrix of subwords by subwords.
WINDOW_SUBWORDS = 4096


class FCoref(NeuralTool):
    """The fast, distilled model."""

    package, extra, default_model = "fastcoref", "paper", "biu-nlp/f-coref"
    options = (("window", WINDOW_SUBWORDS),)

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        if not text.words:
            return []
        network, collator = self._loaded
        tokenizer = collator.tokenizer
        forms = [form[:MAX_WORD_CHARACTERS] for form in text.forms]
        sizes = [len(ids) for ids in tokenizer(forms, add_special_tokens=False)["input_ids"]]
        limit = min(network.config.coref_head.get("max_doc_len") or WINDOW_SUBWORDS, WINDOW_SUBWORDS)

        def resolve_window(words: range) -> list[Chain]:
            return [
                tuple(Candidate(*text.offsets(words[span]), confidence=score) for span, score in cluster)
                for cluster in self._predict(forms[words.start : words.stop])
            ]

        limit -= tokenizer.num_special_tokens_to_add()
        return resolve_in_windows(text, resolve_window, limit=limit, sizes=sizes)

    def _predict(self, forms: list[str]) -> list[list[tuple[slice, float]]]:
        """Clusters of slices of `forms`, each with the probability that it links into its cluster."""
        import torch
        from fastcoref.utilities.util import create_clusters, create_mention_to_antecedent, encode

        network, collator = self._loaded
        encoded = encode({"tokens": [forms]}, collator.tokenizer, nlp=None)
        if encoded["length"][0] * network.top_lambda < 2:  # it would keep fewer than two spans
            return []
        word_of = encoded["subtoken_map"][0]
        with torch.inference_mode():
            batch = collator([{key: column[0] for key, column in encoded.items()}])
            starts, ends, _, logits = (output.cpu() for output in network(batch, return_all_outputs=True))
        _, links = create_mention_to_antecedent(starts.numpy(), ends.numpy(), logits.numpy())
        probabilities = logits[0].softmax(dim=-1)  # [spans, spans + 1]; the last column is "no antecedent"
        row_of = {
            span: row for row, span in enumerate(zip(starts[0].tolist(), ends[0].tolist(), strict=True))
        }

        clusters = []
        for cluster in create_clusters(links):
            spans = sorted(cluster)
            rows = [row_of[span] for span in spans]
            scores = probabilities[rows][:, rows].sum(dim=1).clamp(max=1).tolist()
            scores[0] = scores[1]  # the first mention takes the score of the link to it
            clusters.append(
                [
                    (slice(word_of[start], word_of[end] + 1), score)
                    for (start, end), score in zip(spans, scores, strict=True)
                    if start <= end and None not in (word_of[start], word_of[end])  # None: a special token
                ]
            )
        return clusters

    def _parts(self, tokenizer: Any, head: dict[str, Any], device: str) -> tuple[type, Any]:
        """The package's model class, and the collator that goes with it."""
        from fastcoref.coref_models.modeling_fcoref import FCorefModel
        from fastcoref.utilities.collate import LeftOversCollator

        return FCorefModel, LeftOversCollator(tokenizer, device, head["max_segment_len"])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        folder, device = self._folder_and_device()
        import_fastcoref()
        from transformers import AutoConfig, AutoTokenizer

        with loading(self.files.name):
            config = AutoConfig.from_pretrained(folder, attn_implementation="eager", trust_remote_code=False)
            if not hasattr(config, "coref_head"):
                raise ModelError(f"{self.files.name} is not a fastcoref model: its config has no coref_head")
            tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True, trust_remote_code=False)
            tokenizer.model_max_length = WINDOW_SUBWORDS
            model_class, collator = self._parts(tokenizer, config.coref_head, device)
            network, report = for_transformers_5(model_class).from_pretrained(
                folder, config=config, dtype="float32", output_loading_info=True
            )
            self._require_weights([key for key in report["missing_keys"] if ".pooler." not in key])
            return network.to(device).eval(), collator


class LingMess(FCoref):
    """The larger and more accurate model, with one scorer for each kind of mention pair."""

    default_model = "biu-nlp/lingmess-coref"

    def _parts(self, tokenizer: Any, head: dict[str, Any], device: str) -> tuple[type, Any]:
        from fastcoref.coref_models.modeling_lingmess import LingMessModel
        from fastcoref.utilities.collate import PadCollator

        return LingMessModel, PadCollator(tokenizer, device)


def import_fastcoref() -> None:
    """Imports the package without letting it configure logging, which it does if no one else has."""
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        import fastcoref  # noqa: F401
    finally:
        logging.root.removeHandler(placeholder)


def for_transformers_5(model_class: Any) -> Any:
    """One of the package's model classes, with the `post_init` call that transformers now requires."""

    class Model(model_class):
        def init_weights(self) -> None:
            # The constructor calls this where `post_init` belongs, and `post_init` calls it again.
            if hasattr(self, "all_tied_weights_keys"):
                super().init_weights()
            else:
                self.post_init()

    return Model
