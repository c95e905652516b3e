import os
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest
from tqdm import tqdm

from comealps_datasets import InputError, Settings, annotate
from comealps_datasets.pipeline.cache_folder import CacheFolder

BLOCK = 4096


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Opens the cache as another process would, with room for `limit` small entries."""
    monkeypatch.setenv("COMEALPS_CACHE", str(tmp_path / "cache"))

    def opened(limit=10):
        monkeypatch.setenv("COMEALPS_CACHE_LIMIT", str(limit * BLOCK))
        return CacheFolder()

    return opened


def digest(number):
    return sha256(str(number).encode()).hexdigest()


def plant(cache, numbers):
    """Bare files, as the first release wrote them. The lower its number, the older an entry is."""
    for number in numbers:
        path = cache.path / digest(number)[:2] / f"{digest(number)}.json.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x")
        os.utime(path, (number, number))


def use(cache, numbers):
    for number in numbers:
        cache.write(digest(number), b"x")


def present(cache):
    found = {Path(entry.path).name.partition(".")[0] for entry in cache.entries()}
    return [number for number in range(1000) if digest(number) in found]


def building(cache):
    cache.begin()
    return cache


def test_the_least_recently_used_go_first_and_an_earlier_releases_entries_count(folder):
    cache = folder()
    plant(cache, range(20))
    cache.read(digest(0))
    use(cache, [20])
    assert present(cache) == [0, *range(13, 21)]


def test_the_limit_holds_after_every_write_of_many_short_processes(folder):
    for number in range(40):
        use(folder(), [number])
        assert min(number + 1, 9) <= len(present(folder())) <= 10


def test_a_build_keeps_what_it_has_read_and_written_until_it_ends_well(folder):
    cache = building(folder())
    plant(cache, range(5))
    cache.read(digest(0))
    use(cache, range(10, 30))
    assert present(cache) == [0, *range(10, 30)]
    cache.finish()
    assert len(present(cache)) == 9


def test_a_killed_build_past_the_limit_is_resumed_whole(folder):
    plant(again := building(folder()), range(20))
    for number in range(20):
        again.read(digest(number))
    use(again, range(20, 25))
    assert present(again) == list(range(25))


@pytest.mark.parametrize("limit", [0, 100])
def test_counting_costs_each_write_a_constant_also_far_over_the_limit(folder, monkeypatch, limit):
    counted, entries = [], CacheFolder.entries
    monkeypatch.setattr(CacheFolder, "entries", lambda self: (counted.append(e) or e for e in entries(self)))
    use(folder(limit), range(200))
    use(building(folder(limit)), range(200, 500))
    assert 300 < len(counted) < 12 * 500


def test_builds_that_trim_at_once_lose_none_of_their_own(folder):
    caches = [building(folder()) for _ in range(4)]
    plant(caches[0], range(50))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: use(caches[n], range(100 + n, 300, 4)), range(4)))
    assert present(caches[0]) == list(range(100, 300))


def test_a_draft_that_a_kill_left_goes_and_other_files_stay(folder):
    cache = folder()
    (cache.path / "ab").mkdir(parents=True)
    old, new, other = (cache.path / "ab" / name for name in ("." + "0" * 32, "." + "1" * 32, "notes.json.gz"))
    for path in (old, new, other):
        path.touch()
    for path in (old, other):
        os.utime(path, (0, 0))
    cache.trim(0)
    assert sorted((cache.path / "ab").iterdir()) == [new, other]


@pytest.mark.model
def test_a_failed_build_keeps_its_results_past_the_limit_and_a_finished_one_does_not(
    folder, tmp_path, monkeypatch
):
    cache = folder(0)
    (tmp_path / "chains.json").write_text("{}")
    settings = Settings(coreference=f"file:{tmp_path}/chains.json", method="coref")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(tqdm, "update", lambda *_: 1 / 0)
        annotate(["Ida left."], ["Ida ging."], target_lang="de", settings=settings)
    assert len(list(cache.entries())) == 2  # the analysis, and the chains
    annotate(["Ida left."], ["Ida ging."], target_lang="de", settings=settings)
    assert not list(cache.entries())


@pytest.mark.parametrize(
    ("given", "size"), [("", 5 * 10**9), ("1.5 gb", 15 * 10**8), ("2MiB", 2**21), ("0", 0)]
)
def test_sizes(monkeypatch, given, size):
    monkeypatch.setenv("COMEALPS_CACHE_LIMIT", given)
    assert CacheFolder().limit == size


@pytest.mark.parametrize("given", ["lots", "-1", "5,5GB", "5 apples", "1.5.2GB", "..5GB"])
def test_a_limit_that_is_no_size_is_named(monkeypatch, given):
    monkeypatch.setenv("COMEALPS_CACHE_LIMIT", given)
    with pytest.raises(InputError, match="COMEALPS_CACHE_LIMIT"):
        CacheFolder()


@pytest.mark.parametrize("flag", ["--clear", "--clear-all"])
def test_the_command_shows_and_clears_results_and_leaves_downloads(folder, cli, tmp_path, flag):
    cache = folder(1000)
    assert "results: 0, 0 bytes" in cli("cache", "--clear")
    plant(cache, range(3))
    use(cache, [3, 4])
    download = tmp_path / "cache/downloads/corpus.txt"
    download.parent.mkdir()
    download.write_text("text")
    shown = cli("cache")
    for part in ("results: 5, 20.5 kB", "limit: 4.1 MB", "downloads: 4 bytes"):
        assert part in shown
    assert "results: 0," in cli("cache", flag) and not present(cache)
    assert download.exists()
