from functools import cache

import pytest

from tests.support.translation_models import write_model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny model of the given kind."""
    return cache(lambda kind: write_model(kind, tmp_path_factory.mktemp("models") / kind))
