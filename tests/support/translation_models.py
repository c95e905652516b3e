"""Tiny translation models of the real classes, with random weights and tokenizers that are trained here."""

import io
import json
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

SEQ2SEQ = ("marian", "m2m100", "nllb", "mbart25", "mbart50")
DECODER_ONLY = ("llama", "chat", "gpt2", "sliding")

_TEXT = [
    "Ida bought a lamp. It broke. She threw it away. It rains. It is old.",
    "I have a dog. The town loves its park.",
    "Ida kaufte eine Lampe. Sie zerbrach. Sie warf sie weg. Es regnet. Er ist alt. Ich habe einen Hund.",
    "Translate this English text into German: Die Stadt liebt ihren seinen Park.",
]
_CHAT = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
_LAYERS = {
    f"{stack}_{name}": size
    for stack in ("encoder", "decoder")
    for name, size in {"layers": 2, "attention_heads": 2, "ffn_dim": 16}.items()
}


def tokenizer_of(kind: str, folder: Path) -> Any:
    """`folder` gets the files that a slow tokenizer is made from."""
    if kind in DECODER_ONLY:
        core = _bpe(pre_tokenizers.ByteLevel(add_prefix_space=False), ["<|start|>", "<|end|>"])
        core.decoder = decoders.ByteLevel()
        chat = _CHAT if kind == "chat" else None
        return transformers.TokenizersBackend(tokenizer_object=core, eos_token="<|end|>", chat_template=chat)
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    if kind == "nllb":
        model = json.loads(
            _bpe(
                pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]), special
            ).to_str()
        )["model"]
        return transformers.NllbTokenizer(vocab=model["vocab"], merges=list(map(tuple, model["merges"])))
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(_TEXT),
        model_writer=written,
        vocab_size=90,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    trained = sentencepiece.SentencePieceProcessor(model_proto=written.getvalue())
    pieces = [(trained.id_to_piece(n), trained.get_score(n)) for n in range(3, len(trained))]
    if kind == "mbart50":
        return transformers.MBart50Tokenizer(vocab=[*((token, 0.0) for token in special[:3]), *pieces])
    if kind == "mbart25":
        return transformers.MBartTokenizer(vocab=[*((token, 0.0) for token in special), *pieces])
    spm, vocab = folder / "pieces.spm", folder / "pieces.json"
    spm.write_bytes(written.getvalue())
    tokens = [*special, *(piece for piece, _ in pieces), *[">>deu<<", ">>nld<<"] * (kind == "marian-multi")]
    vocab.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    if kind == "m2m100":
        return transformers.M2M100Tokenizer(str(vocab), str(spm))
    return transformers.MarianTokenizer(str(spm), str(spm), str(vocab))


def _bpe(pre_tokenizer: Any, special: list[str]) -> Tokenizer:
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizer
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=alphabet, show_progress=False)
    core.train_from_iterator(_TEXT, trainer)
    return core


def write_model(kind: str, folder: Path) -> Path:
    folder.mkdir(parents=True)
    tokenizer = tokenizer_of(kind, folder)
    ids = {
        "vocab_size": len(tokenizer) + 100 * (kind == "m2m100"),
        "eos_token_id": tokenizer.eos_token_id,
        "bos_token_id": 0,
    }
    if kind in DECODER_ONLY:
        sizes = {
            "hidden_size": 16,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "initializer_range": 0.5,
        }
        config = {
            "gpt2": transformers.GPT2Config(**ids, **sizes),
            "sliding": transformers.MistralConfig(
                **ids, **sizes, intermediate_size=16, num_key_value_heads=1, sliding_window=8
            ),
        }.get(kind) or transformers.LlamaConfig(**ids, **sizes, intermediate_size=16)
    else:
        classes = {"mar": "MarianConfig", "m2m": "M2M100Config", "nll": "M2M100Config", "mba": "MBartConfig"}
        start = {"marian": tokenizer.pad_token_id, "mbart25": None}.get(kind, tokenizer.eos_token_id)
        ids |= {"pad_token_id": tokenizer.pad_token_id, "decoder_start_token_id": start}
        config = getattr(transformers, classes[kind[:3]])(**ids, **_LAYERS, d_model=16, init_std=0.5)
    torch.manual_seed(0)
    auto = transformers.AutoModelForCausalLM if kind in DECODER_ONLY else transformers.AutoModelForSeq2SeqLM
    auto.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
