import pytest

from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import ComealpsError


class Tool:
    def __init__(self, precision="fp32"):
        self.fingerprint = lambda: {"precision": precision}


def test_a_result_is_kept_for_one_key_and_one_fingerprint(tmp_path):
    cache = Cache(tmp_path)
    assert cache.result(Tool(), "a", lambda: 1) == 1
    assert cache.result(Tool(), "a", lambda: 2) == 1
    assert cache.result(Tool(), "b", lambda: 3) == 3
    assert cache.result(Tool("int8"), "a", lambda: 4) == 4


def test_only_the_missing_results_are_computed(tmp_path):
    cache = Cache(tmp_path)
    cache.result(Tool(), "b", lambda: "kept")
    begun = cache.begin(Tool(), "abc", lambda missing: [lambda: missing] * 2)
    assert list(map(cache.finish, begun)) == [[0, 2], "kept", [0, 2]]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:12] + b"\0" + b[13:]])
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.result(Tool(), "a", lambda: list(range(50)))
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.result(Tool(), "a", lambda: "again") == "again"
    assert cache.result(Tool(), "a", lambda: "a third time") == "again"


def test_a_cache_that_cannot_be_written_names_the_way_out(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ComealpsError, match="--no-cache"):
        Cache(tmp_path / "file").result(Tool(), "a", lambda: 1)
