"""The shipped annotations against today's models and rules. `make release` runs this."""

import json

import pytest

from comealps_datasets import Settings, get
from comealps_datasets.dataset.publishing.release import find_release, released_configs
from comealps_datasets.dataset.store.quality import models_of
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.pipeline.annotation import Pipeline
from scripts.release import sample

pytestmark = pytest.mark.model

OUTDATED = "the release is out of date: run `make release`"


@pytest.mark.parametrize("config", released_configs())
def test_todays_presets_and_models_made_every_split(config):
    for split in find_release(config)[0].manifest(config).splits.values():
        settings, info = Settings(preset=sample.PRESET), split.info
        tools = Pipeline(settings, info.source_lang, info.target_lang).fingerprints()
        assert (info.settings, models_of(info.tools)) == (settings.published(), models_of(tools)), OUTDATED


@pytest.mark.parametrize(("config", "split"), sample.SPLITS.items())
def test_todays_rules_give_the_released_documents(config, split, data_dir, tmp_path):
    """Exactly in fp32, where only a rule can move a decision. The release differs from that by rounding."""
    stored, rebuilt = json.loads(sample.FILE.read_bytes())[config], sample.annotated(config, data_dir)
    assert rebuilt == {doc_id: pytest.approx(facts, abs=0.005) for doc_id, facts in stored.items()}, OUTDATED

    get(config, splits=[split], data_dir=data_dir, output=tmp_path)
    documents = [d for d in read_documents(tmp_path, config, split=split) if d.doc_id in stored]
    released = {fact for document in documents for fact in sample.facts(document)}
    exact = {fact for facts in stored.values() for fact in facts}
    assert len(exact) > 100 and len(released & exact) > 0.9 * max(len(released), len(exact))
