import json
import re

import pytest
import torch
from safetensors.torch import load_file, save_file

from comealps_datasets.models.files import ModelFiles, loading
from comealps_datasets.records.errors import ModelError

READERS = {
    "model.safetensors": load_file,
    "tokenizer.json": lambda path: json.loads(path.read_text()),
    "pytorch_model.bin": torch.load,
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_is_cut_short_is_named_with_the_remedy(tmp_path, monkeypatch, name):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    revision = "0" * 40
    folder, blob = tmp_path / "models--ida--lamp/snapshots" / revision, tmp_path / "blob"
    folder.mkdir(parents=True)
    save_file({"w": torch.ones(99)}, folder / "model.safetensors")
    torch.save(torch.ones(99), folder / "pytorch_model.bin")
    (folder / "tokenizer.json").write_text(json.dumps({"vocab": list(range(99))}))
    blob.write_bytes((folder / name).read_bytes()[:-40])
    (folder / name).unlink()
    (folder / name).symlink_to(blob)
    for model, remedy in (("ida/lamp", f"delete {blob} and rerun"), (str(folder), "copy it again")):
        with (
            pytest.raises(ModelError, match=re.escape(f"{name} is cut short or damaged; {remedy}")),
            loading(model),
        ):
            READERS[name](ModelFiles(model, revision).path(name))


def test_a_missing_package_keeps_its_remedy(tmp_path):
    with pytest.raises(ModelError, match=r"It is missing\. Install it\.$"), loading(str(tmp_path)):
        raise ImportError("\nIt is missing.\nInstall it.\n")
