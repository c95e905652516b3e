"""Fills --data-dir from corpora.toml, and names the files that have to be put there by hand.

What is there already is checked, and never replaced. The exit status is 1 while something is missing.
"""

import argparse
import gzip
import sys
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import filter as matching
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.downloads.files import Download, Member, locate
from comealps_datasets.corpus.downloads.registry import find_corpus, known_configs
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.system.output import write_files

TABLE = Path(__file__).with_name("corpora.toml")


class Corpus(NamedTuple):
    name: str
    license: str
    source: str
    configs: Sequence[str] = ()  # whose builders have the addresses and the checksums
    folder: str = ""
    files: Sequence[str] = ()  # without a `url`, patterns too
    url: str | None = None
    published: Sequence[str] = ()  # each file's path under `url`; by default its own, less .gz
    conversion: str = ""
    sha256: str | None = None

    def paths(self, data_dir: Path) -> list[Path]:
        return [path for pattern in self.files for path in sorted((data_dir / self.folder).glob(pattern))]

    def missing(self, data_dir: Path) -> list[str]:
        return [pattern for pattern in self.files if not any((data_dir / self.folder).glob(pattern))]


def read_table(path: Path = TABLE) -> list[Corpus]:
    return [Corpus(**entry) for entry in tomllib.loads(path.read_text("utf-8"))["corpus"]]


def checksum(paths: Iterable[Path]) -> str:
    """Of the contents in order, unpacked: no two runs of gzip need give the same bytes."""
    contents = (gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths)
    return sha256(b"".join(sha256(content).digest() for content in contents)).hexdigest()


def fetch(corpus: Corpus, data_dir: Path) -> str:
    """What was done. An `InputError` says what is left to do."""
    if corpus.configs:
        absent = [file for file in _files_of_configs(corpus.configs) if not _is_in(file, data_dir)]
        for file in absent:
            for part in (file.archive, file) if isinstance(file, Member) else (file,):
                if not (data_dir / part.path).exists():
                    write_files({data_dir / part.path: [locate(part).read_bytes()]})
        return "fetched" if absent else "up to date"
    if not (missing := corpus.missing(data_dir)):
        is_same = checksum(corpus.paths(data_dir)) == corpus.sha256
        return "up to date" if is_same else "there, but not the copy that the shipped models and figures had"
    if not corpus.url:
        steps = [f"put {', '.join(missing)} in {data_dir / corpus.folder}", f"From {corpus.source}"]
        raise InputError("\n    ".join(filter(None, [*steps, corpus.conversion])))
    _download(corpus, missing, data_dir / corpus.folder)
    return "fetched"


def _files_of_configs(patterns: Sequence[str]) -> Iterator[Download | Member]:
    for name in (name for pattern in patterns for name in matching(known_configs(), pattern)):
        splits = find_corpus(name).subsets
        subsets = [*splits.get("test", ()), *splits.get("validation", ())]
        yield from (file for subset in subsets for file in subset.files)


def _is_in(file: Download | Member, data_dir: Path) -> bool:
    return any((data_dir / part.path).is_file() for part in (file, getattr(file, "archive", file)))


def _download(corpus: Corpus, missing: Sequence[str], folder: Path) -> None:
    published = corpus.published or [name.removesuffix(".gz") for name in corpus.files]
    copies = {
        name: locate(Download(f"corpora/{corpus.name}/{corpus.sha256}/{path}", f"{corpus.url}/{path}"))
        for name, path in zip(corpus.files, published, strict=True)
    }
    if (found := checksum(copies.values())) != corpus.sha256:
        for copy in copies.values():
            copy.unlink()
        raise InputError(
            f"the files under {corpus.url} arrived with the checksum {found}, not {corpus.sha256}; "
            f"try again, or put {', '.join(missing)} in {folder}"
        )
    contents = {name: copies[name].read_bytes() for name in missing}
    write_files({folder / n: [gzip.compress(c) if n.endswith(".gz") else c] for n, c in contents.items()})


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CORPUS", help="default: all")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--table", type=Path, default=TABLE, help="default: corpora.toml")
    args = parser.parse_args(argv)
    corpora = {corpus.name: corpus for corpus in read_table(args.table)}
    if strays := [name for name in args.names if name not in corpora]:
        parser.error(str(unknown("corpus", strays[0], corpora)))
    left = []
    for corpus in map(corpora.__getitem__, args.names or corpora):
        try:
            print(f"{corpus.name} ({corpus.license}): {fetch(corpus, args.data_dir)}", flush=True)
        except (InputError, OSError, EOFError) as error:
            left.append(f"{corpus.name} ({corpus.license}): {error}")
    if left:
        print("\nStill missing:", *left, sep="\n", file=sys.stderr)
    return int(bool(left))


if __name__ == "__main__":
    sys.exit(main())
