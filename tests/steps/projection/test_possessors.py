import pytest

from comealps_datasets import annotate

pytestmark = pytest.mark.model


def test_a_possessor_with_the_real_models():
    source, target = "Ida's lamp broke. She wept.", "La lampe d'Ida s'est cassée. Elle a pleuré."
    (row,) = annotate([source], [target], target_lang="fr")
    assert [mention["text"] for mention in row["target_mentions"]] == ["Ida", "Elle"]
