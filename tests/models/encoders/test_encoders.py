import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer, T5EncoderModel

from comealps_datasets.models.encoders import int8
from comealps_datasets.models.encoders.linear import Linear
from comealps_datasets.models.encoders.loading import load_encoder
from comealps_datasets.models.encoders.runtime import choose_runtime
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.records.errors import InputError

TEXTS = ["Ida bought a lamp, and it broke at once.", "She left."]


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("FacebookAI/roberta-base", AutoModel),
        ("google-bert/bert-base-multilingual-cased", AutoModel),
        ("google-t5/t5-small", T5EncoderModel),
    ],
)
@torch.no_grad()
def test_packed_sequences_get_the_vectors_that_transformers_gives(name, reference):
    ids = AutoTokenizer.from_pretrained(name)(TEXTS).input_ids
    theirs = reference.from_pretrained(name)
    expected = torch.cat([theirs(input_ids=torch.tensor([each])).last_hidden_state[0] for each in ids])
    ours = load_encoder(ModelFiles(name), None).eval()
    ours.prepare(choose_runtime("cpu", "fp32"), ids[0])
    found = ours(torch.tensor(ids[0] + ids[1]), list(map(len, ids)))
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)

    ours.adapt(2, rank=4)
    lengths, rows = list(map(len, ids)), torch.tensor([1, 4, len(ids[0]) + 1])
    some = ours.adapted(ours.frozen(torch.tensor(ids[0] + ids[1]), lengths), lengths, rows)
    torch.testing.assert_close(some, expected[rows], atol=1e-3, rtol=1e-3)


def test_int8_stays_near_fp32_in_both_directions_and_a_row_ignores_its_neighbours():
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(96, 64), torch.randn(96), torch.randn(40, 64, requires_grad=True)
    layer = Linear(weight, bias)
    layer.compress("int8")
    found, expected = layer(rows), rows @ weight.T + bias
    gradients = [torch.autograd.grad(each.square().sum(), rows)[0] for each in (found, expected)]
    for ours, theirs in ((found, expected), gradients):
        assert 0 < (ours - theirs).norm() / theirs.norm() < 0.03
    assert torch.equal(layer(rows[:20]), found[:20])


@pytest.mark.parametrize("instructions", [{}, {"avx2": True}])
def test_every_kind_of_cpu_gives_the_product_and_leaves_the_input_whole(instructions, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: instructions)
    torch.manual_seed(0)
    weight, rows = torch.randn(96, 64), torch.randn(40, 64)
    layer, expected = Linear(weight, None), rows @ weight.T
    layer.compress("int8")
    with torch.no_grad():
        found = layer(rows)
        assert torch.equal(rows @ weight.T, expected) and torch.equal(layer(rows, inplace=True), found)
    assert (found - expected).norm() / expected.norm() < 0.03


@given(st.lists(st.floats(-1e6, 1e6, width=32), min_size=1, max_size=40), st.sampled_from([63, 127]))
def test_a_row_is_quantized_to_the_nearest_steps(values, limit):
    row = torch.tensor([values])
    stored, scale = int8._quantize(row, limit)
    steps = int8._signed(stored).double()
    assert steps.abs().max() <= limit and (steps - row.double() / scale).abs().max() <= 0.5001


def test_the_largest_int8_values_do_not_overflow():
    layer = Linear(torch.ones(32, 64), None)
    layer.compress("int8")
    torch.testing.assert_close(layer(torch.ones(20, 64)), torch.full((20, 32), 64.0))


@pytest.mark.parametrize(("device", "precision"), [("tpu", "auto"), ("cuda:99", "auto"), ("cpu", "fp8")])
def test_an_impossible_runtime_is_refused(device, precision):
    with pytest.raises(InputError):
        choose_runtime(device, precision)
