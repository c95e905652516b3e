import subprocess
import sys

import pytest

from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.awesome import AwesomeAlign
from comealps_datasets.tools.third_party import install_command


def test_a_local_model_is_known_by_its_content_and_not_its_path(tmp_path):
    def fingerprint(name, weights, config, vocabulary="a"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").write_text(weights)
        (tmp_path / name / "config.json").write_text(config)
        (tmp_path / name / "vocab.txt").write_text(vocabulary)
        return AwesomeAlign(str(tmp_path / name)).files.identity["revision"]

    original = fingerprint("a", "weights", "{}")
    assert fingerprint("b", "weights", "{}") == original
    assert fingerprint("c", "retrained", "{}") != original
    assert fingerprint("d", "weights", '{"top_lambda": 1}') != original
    assert fingerprint("e", "weights", "{}", "b") != original


def test_safetensors_are_preferred_to_a_pickle(tmp_path):
    (tmp_path / "pytorch_model.bin").touch()
    assert AwesomeAlign(str(tmp_path)).files.weights.name == "pytorch_model.bin"
    (tmp_path / "model.safetensors").touch()
    assert AwesomeAlign(str(tmp_path)).files.weights.name == "model.safetensors"


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"it has no model\.safetensors"):
        _ = AwesomeAlign(str(tmp_path)).files.weights
    with pytest.raises(ModelError, match="typo': there is no such folder"):
        _ = AwesomeAlign(str(tmp_path / "typo")).files.weights


def test_an_absent_package_gives_its_install_command():
    assert install_command("json", "paper") is None
    assert install_command("no_such_package", "paper") == 'pip install ".[paper]"'


def test_asking_what_is_missing_loads_no_heavy_library():
    script = """
import sys
from comealps_datasets.tools.aligners import awesome, eflomal, fast_align, simalign
from comealps_datasets.tools.resolvers import fastcoref, maverick, neuralcoref
for tool in (awesome.AwesomeAlign, eflomal.Eflomal, fast_align.FastAlign, simalign.SimAlign,
             fastcoref.FCoref, fastcoref.LingMess, maverick.Maverick, neuralcoref.NeuralCoref):
    tool().missing()
print(sorted({"torch", "transformers", "spacy", "huggingface_hub"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
