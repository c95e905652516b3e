import pytest

from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.store import ModelStore
from comealps_datasets.tools.aligners.embedding import LABSE, LABSE_LAYER
from comealps_datasets.tools.aligners.matching import Matcher
from comealps_datasets.training.aligner import tune_aligner

pytestmark = pytest.mark.model


def test_tuning_writes_an_update_that_loads_and_makes_the_teachers_links_surer(tmp_path):
    pair = tuple("She said that the old lamp was broken".split()), tuple("她 说 那盏 旧 灯 坏 了".split())  # noqa: SIM905
    tune_aligner([pair] * 48, tmp_path, progress=False)
    store = ModelStore()
    tuned = ModelFiles(str(tmp_path))
    teacher, before, after = (
        Matcher(*store.encoder(LABSE, layer, update), store.runtime, 0.45, True).align([pair])[0].links
        for layer, update in ((LABSE_LAYER + 1, None), (LABSE_LAYER, None), (LABSE_LAYER, tuned))
    )
    taught = {link[:2] for link in teacher}
    old, new = (sum(link.score for link in links if link[:2] in taught) for links in (before, after))
    assert new > old > 5
