from types import SimpleNamespace

import pytest
import torch

from comealps_datasets import InputError
from comealps_datasets.models.encoders.int8 import has_int8
from comealps_datasets.models.encoders.runtime import choose_runtime


@pytest.mark.parametrize(("has_bf16", "expected"), [(True, "bf16"), (False, "fp32")])
def test_a_torch_without_the_int8_operators_runs_in_floats(monkeypatch, has_bf16, expected):
    assert has_int8()
    capabilities = {"avx2": True, "avx512_vnni": True, "avx512_bf16": has_bf16}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    monkeypatch.setattr(torch.ops, "onednn", SimpleNamespace())
    assert choose_runtime("cpu").precision == expected
    with pytest.raises(InputError, match="lacks the operators for int8"):
        choose_runtime("cpu", "int8")
