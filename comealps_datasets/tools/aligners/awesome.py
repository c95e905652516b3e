"""awesome-align (Dou and Neubig, 2021): its own tokenizer, network and defaults, so its own links."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from comealps_datasets.models.files import loading
from comealps_datasets.records.document import Alignment, Link, WordPair
from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.windows import CutPair, Part
from comealps_datasets.tools.third_party import NeuralTool

LAYER = 8
THRESHOLD = 0.001


class AwesomeAlign(NeuralTool):
    """Its model is a BERT."""

    package, extra, default_model = "awesome-align", "paper", "google-bert/bert-base-multilingual-cased"
    options = (("layer", LAYER), ("threshold", THRESHOLD))

    def align(self, pairs: Sequence[WordPair]) -> list[Alignment]:
        network, tokenizer = self._loaded
        limit = network.config.max_position_embeddings - 2
        cuts = (CutPair(pair, lambda word: len(tokenizer.tokenize(word)), limit) for pair in pairs)
        return [cut.join(map(self._alignment, cut.parts)) for cut in cuts]

    def _alignment(self, part: Part) -> Alignment:
        import torch
        from awesome_align import modeling

        network, tokenizer = self._loaded
        # The package keeps the special tokens' ids in module globals, which its command sets too.
        modeling.PAD_ID = tokenizer.pad_token_id
        modeling.CLS_ID, modeling.SEP_ID = tokenizer.cls_token_id, tokenizer.sep_token_id
        inputs, word_maps = [], []
        for words in part:
            subwords = [tokenizer.tokenize(word) for word in words]
            ids = tokenizer.convert_tokens_to_ids([subword for word in subwords for subword in word])
            inputs.append(torch.tensor([tokenizer.build_inputs_with_special_tokens(ids)]))
            word_maps.append([[index for index, word in enumerate(subwords) for _ in word]])
        [scores] = network.get_aligned_word(
            *inputs,
            *word_maps,
            device=network.bert.embeddings.word_embeddings.weight.device,
            src_len=0,
            tgt_len=0,
            align_layer=LAYER,
            softmax_threshold=THRESHOLD,
            test=True,
            output_prob=True,
        )
        return Alignment(tuple(Link(i, j, float(score)) for (i, j), score in scores.items()))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        folder, device = self._folder_and_device()
        import torch
        from awesome_align.configuration_bert import BertConfig
        from awesome_align.modeling import BertForMaskedLM
        from awesome_align.tokenization_bert import BertTokenizer
        from transformers.modeling_utils import load_state_dict

        with loading(self.files.name):
            config = BertConfig.from_pretrained(folder)
            if config.model_type != "bert":
                raise ModelError(
                    f"awesome-align needs a BERT model, but {self.files.name} is {config.model_type}"
                )
            config.num_hidden_layers = min(config.num_hidden_layers, LAYER)
            with torch.device("meta"):  # no time is spent on random weights
                network = BertForMaskedLM(config)
            # The package cannot read safetensors, so we hand it the weights.
            weights = load_state_dict(str(self.files.weights))
            renamed = {_encoder_key(key): tensor for key, tensor in weights.items()}
            absent, _ = network.bert.load_state_dict(renamed, strict=False, assign=True)
            self._require_weights(absent)
            network.bert.to(device, torch.float32)
            return network.eval(), BertTokenizer.from_pretrained(folder)


def _encoder_key(key: str) -> str:
    """Google's own BERT checkpoints still call a layer norm's parameters gamma and beta."""
    return key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
