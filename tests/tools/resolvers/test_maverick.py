import json
import os
import subprocess
from pathlib import Path

import pytest

from comealps_datasets.records.document import Side
from comealps_datasets.records.errors import ModelError
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.resolvers.maverick import ENVIRONMENT, Maverick

SENTENCES = ("Ida met Zoé Okonkwo 🙂 at noon .", "She thanked her .", "They left together .")


@pytest.mark.model
@pytest.mark.skipif(bool(Maverick.missing()), reason=f"Maverick: {Maverick.missing()}")
def test_the_chains_are_those_of_mavericks_own_predict(tmp_path):
    script = Path(__file__).with_name("make_maverick_checkpoint.py")
    words = json.dumps([sentence.split() for sentence in SENTENCES])
    subprocess.run([os.environ[ENVIRONMENT.variable], "-I", script, tmp_path, words], check=True)
    expected = json.loads((tmp_path / "encoder" / "found.json").read_text())

    resolver = Maverick(str(tmp_path), device="cpu")
    chains = resolver.resolve(segment(Side("en", SENTENCES), tokenized=True), "doc")
    joined = " ".join(SENTENCES)
    found = [{joined[mention.start : mention.end] for mention in chain} for chain in chains]
    assert found
    assert set().union(*found) == {text for cluster in expected if len(cluster) > 1 for text in cluster}
    assert all(any(set(cluster) <= chain for chain in found) for cluster in expected if len(cluster) > 1)
    assert str(tmp_path) not in json.dumps(resolver.fingerprint())


def test_without_its_environment_nothing_is_downloaded(monkeypatch, tmp_path):
    monkeypatch.delenv(ENVIRONMENT.variable, raising=False)
    with pytest.raises(ModelError, match=r"Maverick is not installed.*COMEALPS_MAVERICK_PYTHON"):
        Maverick(str(tmp_path)).fingerprint()
