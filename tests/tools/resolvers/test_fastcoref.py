"""Against small random checkpoints, made with fastcoref's own classes."""

import logging
import random
import shutil

import pytest

from comealps_datasets.records.document import Side
from comealps_datasets.records.errors import ModelError
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.resolvers.fastcoref import FCoref, LingMess, for_transformers_5, import_fastcoref

pytestmark = [
    pytest.mark.model,
    pytest.mark.skipif(bool(FCoref.missing()), reason=f"fastcoref: {FCoref.missing()}"),
]

SEGMENTS = ("Ida met Zoé Okonkwo 🙂 at noon.", "She thanked her, and they left the station together.") * 2
TEXT = segment(Side("en", SEGMENTS))
HEAD = {"max_span_length": 4, "top_lambda": 0.4, "ffnn_size": 8, "dropout_prob": 0.1, "max_segment_len": 32}


@pytest.fixture(scope="module", params=[FCoref, LingMess])
def tool(request):
    return request.param


@pytest.fixture(scope="module")
def package_classes(tool):
    import_fastcoref()
    from fastcoref import modeling

    if tool is FCoref:
        return modeling.FCorefModel, modeling.LeftOversCollator
    return modeling.LingMessModel, modeling.PadCollator


@pytest.fixture(scope="module")
def folder(tool, package_classes, tmp_path_factory):
    """Laid out as the published models are: RoBERTa or Longformer, in `pytorch_model.bin`."""
    import torch
    from transformers import AutoConfig, AutoTokenizer

    folder = tmp_path_factory.mktemp("fastcoref")
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    encoder = (
        {"model_type": "roberta"} if tool is FCoref else {"model_type": "longformer", "attention_window": 8}
    )
    config = AutoConfig.for_model(
        **encoder, **sizes, vocab_size=len(tokenizer), initializer_range=0.5, attn_implementation="eager"
    )
    config.coref_head = HEAD | {"max_doc_len": 80}
    config.save_pretrained(folder)
    torch.manual_seed(0)
    model_class = package_classes[0]
    torch.save(for_transformers_5(model_class)(config).state_dict(), folder / "pytorch_model.bin")
    del model_class.base_model_prefix, model_class.config_class  # set by the above, but not in a new process
    return folder


@pytest.fixture(scope="module")
def resolver(tool, folder):
    return tool(str(folder), device="cpu")


def test_the_chains_are_those_of_the_packages_own_predict(resolver, folder, package_classes):
    import torch
    from fastcoref.modeling import CorefModel

    chains = resolver.resolve(TEXT, "doc")
    saved = torch.load(folder / "pytorch_model.bin")
    assert all(torch.equal(saved[key], tensor) for key, tensor in resolver._loaded[0].state_dict().items())

    class Eager(for_transformers_5(package_classes[0])):
        _supports_sdpa = False

    package = CorefModel(str(folder), Eager, package_classes[1], False, device="cpu", nlp=None)
    clusters = package.predict(list(TEXT.forms), is_split_into_words=True).get_clusters(as_strings=False)
    expected = [{TEXT.offsets(range(*span)) for span in cluster if span} for cluster in clusters]
    found = [{(mention.start, mention.end) for mention in chain} for chain in chains]
    assert found
    assert set().union(*found) == set().union(*(cluster for cluster in expected if len(cluster) > 1))
    assert all(any(cluster <= chain for chain in found) for cluster in expected if len(cluster) > 1)
    assert all(0 < mention.confidence <= 1 for chain in chains for mention in chain)


def test_words_are_encoded_as_in_running_text(resolver):
    tokenizer = resolver._loaded[1].tokenizer
    assert tokenizer(["She", "left"], is_split_into_words=True).tokens() == ["<s>", "ĠShe", "Ġleft", "</s>"]


def test_a_document_past_the_models_limit_is_resolved_to_its_end(resolver):
    text = segment(Side("en", (*SEGMENTS * 3, "𠮷" * 5 + " very" * 200, *SEGMENTS * 3)))
    mentions = [(m.start, m.end) for chain in resolver.resolve(text, "doc") for m in chain]
    assert len(set(mentions)) == len(mentions)
    assert min(mentions)[0] < text.segment_offsets[4]
    assert max(mentions)[0] > text.segment_offsets[-4]


@pytest.mark.parametrize("segments", [("",), ("Hi",)])
def test_a_tiny_document_has_no_chains(resolver, segments):
    assert resolver.resolve(segment(Side("en", segments)), "doc") == []


def test_loading_leaves_logging_and_the_random_generator_alone(tool, folder, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    state = random.getstate()
    tool(str(folder), device="cpu").resolve(TEXT, "doc")
    assert (logging.root.handlers, logging.root.level, random.getstate()) == ([], logging.WARNING, state)


def test_a_checkpoint_without_its_head_is_refused(tool, folder, tmp_path):
    import torch

    weights = shutil.copytree(folder, tmp_path / "headless") / "pytorch_model.bin"
    torch.save({key: value for key, value in torch.load(weights).items() if "antecedent" not in key}, weights)
    with pytest.raises(ModelError, match=r"headless lacks 8 of the weights.*antecedent_e2e"):
        tool(str(weights.parent)).resolve(TEXT, "doc")


def test_a_damaged_checkpoint_is_named(tool, folder, tmp_path):
    (shutil.copytree(folder, tmp_path / "damaged") / "pytorch_model.bin").write_text("half a download")
    with pytest.raises(ModelError, match=r"cannot load the model .*damaged"):
        tool(str(tmp_path / "damaged")).resolve(TEXT, "doc")
