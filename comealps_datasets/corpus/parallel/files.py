"""The files that `--file-source` and `--file-target` stand for: of a pattern, a folder or the Hub."""

import glob
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path, PurePosixPath

from comealps_datasets.corpus.hub import Repository, hub_address
from comealps_datasets.corpus.parallel.options import ReadingOptions
from comealps_datasets.corpus.tables.columns import language_of_tag, same_tag
from comealps_datasets.records.errors import InputError

logger = logging.getLogger(__name__)

File = Callable[[], Path]  # one on the Hub is downloaded only when its turn comes

_SAVED = "state.json"  # of `save_to_disk`. Its folder may also hold the caches of `map`, and older shards
_NO_DATA = re.compile(
    r"(.*/)?(\..*|__.*|_SUCCESS|(readme|licen[cs]e|citation)\b[^/]*|dataset_(dict|infos?)\.json"
    r"|[^/]*\.(md|py|png|jpe?g|svg|lock))",
    re.IGNORECASE,
)
_SPLIT = re.compile(r"(?<![a-z])(?:(train(?:ing)?)|(valid(?:ation)?|val|dev)|(test(?:ing)?))(?![a-z])", re.I)
_TAG = r"[a-z]{2,3}(?:_[A-Za-z]{2,4})?"
_PAIR = re.compile(rf"(?<![^/.])({_TAG})-({_TAG})(?![^/.])")
_SHARD = re.compile(r"\d+-of-\d+")


def data_files(given: Sequence[Path], options: ReadingOptions) -> list[File]:
    """In the order given, and those of a pattern or a folder by their names and numbers."""
    return [cache(file) for path in dict.fromkeys(given) for file in _files(path, options)]


def rereadable(path: Path) -> Path:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe; it is read twice, so it must be a file")
    return path


def is_shard(path: Path) -> bool:
    """Whether it was cut from a larger file by size, so that its end means nothing."""
    return _SHARD.search(path.name) is not None


def _files(path: Path, options: ReadingOptions) -> Iterator[File]:
    if address := hub_address(path):
        yield from _on_the_hub(address, options)
    elif (path := path.expanduser()).is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        yield from _in_folder(str(path), names, path.joinpath, options)
    elif path.exists() or glob.escape(str(path)) == str(path):
        yield partial(rereadable, path)
    else:
        for match in _in_order(glob.iglob(str(path), recursive=True), str(path)):  # noqa: PTH207 (may be absolute)
            if not (Path(match).is_dir() and "**" in str(path)):  # whose files match too
                yield from _files(Path(match), options)


def _on_the_hub(address: str, options: ReadingOptions) -> list[File]:
    from fsspec.utils import glob_translate

    repository = Repository(address)
    folder, pattern = f"{repository.path}/".lstrip("/"), re.compile(glob_translate(repository.path))
    if inside := [name.removeprefix(folder) for name in repository.names if name.startswith(folder)]:
        return _in_folder(address, inside, lambda name: repository.fetch(folder + name), options)
    matches = (name for name in repository.names if name == repository.path or pattern.match(name))
    return [partial(repository.fetch, name) for name in _in_order(matches, address)]


def _in_order(names: Iterable[str], place: str) -> list[str]:
    """`part2` comes before `part10`."""
    ordered = sorted(names, key=lambda name: (re.sub(r"\d+", lambda number: number[0].zfill(20), name), name))
    if not ordered:
        raise InputError(f"there is no data file at {place}; check the path")
    return ordered


def _in_folder(
    place: str, names: Iterable[str], fetch: Callable[[str], Path], options: ReadingOptions
) -> list[File]:
    names = _in_order((name for name in names if not _NO_DATA.fullmatch(name)), place)
    names = _one_part(place, names, "language pair", _pair_of, partial(_fitting_pairs, options))
    split = _split_of(options.split)
    names = _one_part(place, names, "split", _split_of, lambda found: [s for s in found if s == split])
    if states := [name for name in names if PurePosixPath(name).name == _SAVED]:
        names = [name.removesuffix(_SAVED) + shard for name in states for shard in _saved(fetch(name))]
    if len(kinds := sorted({PurePosixPath(name.lower().removesuffix(".gz")).suffix for name in names})) > 1:
        listed = ", ".join(kind or "no extension" for kind in kinds[:10])
        raise InputError(
            f"{place} holds files of several kinds ({listed}); "
            f"choose with a pattern, such as '{place}/**/*{kinds[-1]}'"
        )
    return [partial(fetch, name) for name in _in_order(names, place)]


def _saved(state: Path) -> list[str]:
    try:
        return [
            PurePosixPath(file["filename"]).name for file in json.loads(state.read_bytes())["_data_files"]
        ]
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{state} is not as `save_to_disk` writes it; save the dataset again") from None


def _one_part(
    place: str,
    names: list[str],
    kind: str,
    part_of: Callable[[str], str],
    choose: Callable[[list[str]], list[str]],
) -> list[str]:
    """Where every name tells which of several parts of a dataset its file is in, those of the wanted one."""
    parts = list(dict.fromkeys(map(part_of, names)))
    if "" in parts or len(parts) == 1:
        return names
    if len(chosen := choose(parts)) != 1:
        flags = "--split" if kind == "split" else "--source and --target"
        raise InputError(
            f"{place} has several {kind}s: {', '.join((chosen or parts)[:30])}; "
            f"choose one with {flags}, or name its folder or files"
        )
    logger.info("%s has %d %ss; %s is read", place, len(parts), kind, *chosen)
    return [name for name in names if part_of(name) in chosen]


def _split_of(name: str) -> str:
    found = _SPLIT.search(name)
    return ("train", "validation", "test")[found.lastindex - 1] if found and found.lastindex else ""


def _pair_of(name: str) -> str:
    return next((found[0] for found in _PAIR.finditer(name) if all(map(language_of_tag, found.groups()))), "")


def _fitting_pairs(options: ReadingOptions, pairs: list[str]) -> list[str]:
    """The Hub often names a pair in alphabetical order. Ours goes first, and so does our very region."""
    tags = options.source_lang, options.target_lang

    def misfit(pair: str) -> tuple[bool, bool]:
        own = pair.split("-")
        is_reversed = language_of_tag(own[0]) != options.languages[0]
        return not all(map(same_tag, own[::-1] if is_reversed else own, tags)), is_reversed

    fitting = [pair for pair in pairs if set(map(language_of_tag, pair.split("-"))) == set(options.languages)]
    return [pair for pair in fitting if misfit(pair) == min(map(misfit, fitting))]
