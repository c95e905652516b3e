"""The path that a GPU takes, on a device that fails where CUDA does."""

import pytest

from comealps_datasets.api.demo import SAMPLE
from comealps_datasets.dataset.store.reading import read_documents
from tests.support.annotating import chains, texts
from tests.support.pretend_device import run_on_pretend_device

pytestmark = pytest.mark.model


@pytest.mark.parametrize(("preset", "workers"), [("default", 1), ("fast", 2)])
def test_a_build_gives_the_cpus_mentions(cli, tmp_path, preset, workers):
    for lang in ("en", "de"):
        story = (SAMPLE / f"{lang}.txt").read_text("utf-8")
        (tmp_path / lang).write_text(f"{story}\n" * (1 if workers == 1 else 40), "utf-8")
    command = "annotate", "--file-source", "en", "--file-target", "de", "--target", "de", "--preset", preset
    run_on_pretend_device(*command, "--no-cache", "--workers", workers, "--output", "device")
    cli(*command, "--workers", 1, "--output", "cpu")
    found, expected = (
        [(chains(d), texts(d.target_mentions)) for d in read_documents(name, "custom-en-de")]
        for name in ("device", "cpu")
    )
    assert found == expected and all(mentions for _, mentions in found)
