"""Tiny models of the real classes, against the plain calls of transformers."""

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, BertConfig, MambaConfig, MambaForCausalLM

from comealps_datasets.evaluation.translators.loading import load_translator
from comealps_datasets.evaluation.translators.task import Task
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.document import Document, Side
from comealps_datasets.records.errors import InputError, ModelError
from tests.support.translation_models import DECODER_ONLY, SEQ2SEQ

SOURCE = "I have a lamp. It is old."
TARGETS = [f"Ich habe eine Lampe. {words} ist alt." for words in ("Sie", "Er", "Die Lampe")]
CODES = {
    "m2m100": ("en", "de"),
    "nllb": ("eng_Latn", "deu_Latn"),
    "mbart25": ("en_XX", "de_DE"),
    "mbart50": ("en_XX", "de_DE"),
}
PROMPT = "Translate this English text into German.\nEnglish: {}\nGerman:"
EACH = pytest.mark.parametrize("kind", [*SEQ2SEQ, *DECODER_ONLY])


@pytest.fixture
def load(tiny):
    def loaded(kind, attention=False, **task):
        task = Task("en", "de", **task)
        return load_translator(str(tiny(kind)), task, "cpu", "fp32", Cache(None), with_attention=attention)

    return loaded


def plain_inputs(kind, folder, source, target):
    """As each model's own documentation has them."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    if kind in SEQ2SEQ:
        if kind in CODES:
            tokenizer.src_lang, tokenizer.tgt_lang = CODES[kind]
        return dict(tokenizer(source, text_target=target, return_tensors="pt"))
    text = f"{PROMPT.format(source)} {target}".strip()
    if kind == "chat":
        text = f"<|start|>user\n{PROMPT.format(source)}<|end|>\n<|start|>assistant\n{target}"
    ids = tokenizer(text, return_tensors="pt").input_ids
    return {"input_ids": ids, "labels": ids}


@EACH
@pytest.mark.parametrize("targets", [TARGETS, ["Sie ist alt.", "Er ist alt."]])
def test_log_probabilities_differ_as_those_of_a_plain_forward_pass(load, tiny, kind, targets):
    model, whole = load(kind), []
    for target in targets:
        inputs = plain_inputs(kind, tiny(kind), SOURCE, target)
        with torch.inference_mode():
            whole.append(
                -model.network(**inputs).loss.item() * (inputs["labels"].numel() - (kind in DECODER_ONLY))
            )
    ours = model.log_probabilities([model.encode(SOURCE, target) for target in targets])
    assert abs(whole[1] - whole[0]) > 0.01
    assert np.subtract(ours, ours[0]) == pytest.approx(np.subtract(whole, whole[0]), abs=2e-3)


@EACH
def test_attention_is_that_of_a_plain_forward_pass(load, tiny, kind):
    model = load(kind, attention=True)
    pair = model.encode(SOURCE, TARGETS[0])
    with torch.inference_mode():
        output = model.network(**plain_inputs(kind, tiny(kind), SOURCE, TARGETS[0]), output_attentions=True)
    read, written = len(pair.source.ids), len(pair.target.ids)
    if kind in SEQ2SEQ:
        source, target = (
            output.encoder_attentions[-1],
            output.decoder_attentions[-1][..., :written, 1:written],
        )
    else:
        source, target = (
            output.attentions[-1][..., :read, :read],
            output.attentions[-1][..., read - 1 : -1, read:-1],
        )
    assert model.source_attention(pair) == pytest.approx(source[0].mean(0).numpy(), abs=1e-4)
    assert model.target_attention(pair)[:, :-1] == pytest.approx(target[0].mean(0).numpy(), abs=1e-4)
    for tokens, text in zip(pair, (SOURCE, TARGETS[0]), strict=True):
        assert "".join(text[slice(*span)] for span in dict.fromkeys(tokens.offsets) if span).count("amp") == 1


@EACH
def test_a_batch_is_continued_as_each_of_its_texts_alone(load, kind):
    model = load(kind)
    requests = [(model.encode(SOURCE, "Ich habe eine Lampe."), 6), (model.encode("It rains.", ""), 3)]
    requests.append((model.encode("Ida bought a lamp.", ""), 8))
    alone = [model.continue_all([request])[0] for request in requests]
    assert any(alone) and model.continue_all(requests) == alone


@pytest.mark.parametrize(
    ("kind", "start"),
    [
        ("mbart25", ["de_DE"]),
        ("mbart50", ["</s>", "de_DE"]),
        ("nllb", ["</s>", "deu_Latn"]),
        ("marian", ["<pad>"]),
    ],
)
def test_decoding_starts_from_the_targets_language(load, monkeypatch, kind, start):
    model, seen = load(kind), []
    monkeypatch.setattr(model, "_continue", lambda rows, limits: seen.extend(rows) or [""])
    model.continue_all([(model.encode(SOURCE, ""), 1)])
    assert model.tokenizer.convert_ids_to_tokens(seen[0].decoded) == start


def test_an_opus_model_of_several_targets_is_told_which(load):
    model = load("marian-multi")
    assert model.tokenizer.convert_ids_to_tokens(model.encode(SOURCE, "").source.ids[0]) == ">>deu<<"


def task_of(tmp_path, content, config="talks"):
    (path := tmp_path / "prompt.txt").write_bytes(content.encode())
    return Task.of(config, Document(doc_id="d", source=Side("en", ()), target=Side("pt", ())), path, None, "")


def test_a_prompt_is_read_as_an_editor_saves_it_and_the_source_stays_text(load, tmp_path):
    task = task_of(
        tmp_path, '\ufeffInto {target_lang}, as {"a": 1}:\r\n{source}\r\n=\r\n\r\n', "news-en-pt_BR"
    )
    assert task.filled("") == 'Into Portuguese (Brazil), as {"a": 1}:\n{source}\n='
    model = load("llama", prompt=task.prompt)
    source, target = model.encode("A {target_lang}.", "Sie")
    assert model.tokenizer.decode(source.ids + target.ids).endswith("\nA {target_lang}.\n= Sie")


@pytest.mark.parametrize(
    ("content", "message"), [("Translate:", "must have {source} once"), ("{source} {lang}", "target_lang")]
)
def test_a_prompt_that_cannot_be_filled_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        task_of(tmp_path, content)


def test_models_that_cannot_be_run_are_named_as_that(tiny, tmp_path):
    BertConfig().save_pretrained(tmp_path / "bert")
    MambaForCausalLM(MambaConfig(vocab_size=9, hidden_size=4, num_hidden_layers=1)).save_pretrained(
        tmp_path / "mamba"
    )
    AutoTokenizer.from_pretrained(tiny("llama")).save_pretrained(tmp_path / "mamba")
    for name, message in {"bert": "encoder, which writes no translation", "mamba": "--scores"}.items():
        with pytest.raises(ModelError, match=message):
            load_translator(str(tmp_path / name), Task("en", "de"), "cpu", "fp32", Cache(None))
