"""The files of the known corpora: found in a data folder, or downloaded once into the cache."""

import gzip
import hashlib
import json
import logging
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path

from tqdm import tqdm

from comealps_datasets.records.errors import InputError
from comealps_datasets.system.locations import cache_root
from comealps_datasets.system.output import write_files

logger = logging.getLogger(__name__)

MAX_ARCHIVE_BYTES = 500_000_000  # unpacked; the largest real archive is about a tenth of it
_BLOCK = 1 << 16
_TIMEOUT_SECONDS = 30
_BUSY = (429, 502, 503, 504)
_RETRIES, _MAX_WAIT_SECONDS = 4, 300


@dataclass(frozen=True)
class Download:
    """A published file. `path` is where it lies under a data folder, or under the cache's `downloads`."""

    path: str
    url: str
    sha256: str | None = None  # None where no trusted copy was at hand to compute it from
    fields: tuple[str, ...] = ()  # of a JSON Lines file: `sha256` is of these in each row, not of the bytes

    def sha256_of(self, path: Path) -> str:
        if not self.fields:
            return _sha256(path)
        try:
            rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
            values = [[row[name] for name in self.fields] for row in rows]
        except (ValueError, LookupError, TypeError):
            return "none (it does not have those rows)"
        return hashlib.sha256(json.dumps(values).encode()).hexdigest()


@dataclass(frozen=True)
class Member:
    """A file inside a published .tgz or .zip archive. `path` is where it lies if it was unpacked by hand."""

    path: str
    archive: Download
    name: str
    other_archive: str | None = None  # the path of another edition, which serves if it is there


def locate(file: Download | Member, data_dir: Path | None = None) -> Path:
    """The local copy of `file`. With a `data_dir`, it must be there and nothing is downloaded."""
    root = cache_root() / "downloads" if data_dir is None else data_dir
    path = root / file.path
    if isinstance(file, Member):
        if path.is_file():
            return path
        if file.other_archive and (root / file.other_archive).is_file():
            return _unpacked(root / file.other_archive, file.name)
        if data_dir is not None and not (root / file.archive.path).is_file():
            raise InputError(
                f"{root / file.archive.path} is missing, and so is its unpacked file {path}; "
                f"download {file.archive.url} to the first path"
            )
        return _unpacked(locate(file.archive, data_dir), file.name)
    if not path.is_file():
        if data_dir is not None:
            raise InputError(f"{path} is missing; download {file.url} to that path")
        _download(file, path)
    elif data_dir is None and file.sha256 not in (None, file.sha256_of(path)):
        raise InputError(
            f"{path} is damaged: it is not the file published at {file.url}; delete it and rerun"
        )
    return path


def digest(paths: Sequence[Path]) -> str:
    """A digest of the contents of `paths`."""
    return hashlib.sha256(" ".join(map(_sha256, paths)).encode()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(file: Download, path: Path) -> None:
    def check(_: Path, draft: Path) -> None:
        if file.sha256 not in (None, found := file.sha256_of(draft)):
            raise InputError(
                f"{file.url} arrived with SHA-256 {found}, not {file.sha256}; "
                "try again, or give a copy that you trust with --data-dir"
            )

    path.parent.mkdir(parents=True, exist_ok=True)  # it stays, for a file that has to be put there by hand
    write_files({path: _blocks(file.url, path)}, check)


def _blocks(url: str, path: Path) -> Iterator[bytes]:
    # The Hub's client library, which finds the system's certificates everywhere; but not the Hub's own
    # session or its backoff, which uses that session: a user may have added their token to it.
    from huggingface_hub import is_offline_mode
    from huggingface_hub.utils import httpx

    as_published = {"Accept-Encoding": "identity"}  # and read raw: some servers call a .tgz an encoding
    try:
        if is_offline_mode():
            raise ConnectionError("HF_HUB_OFFLINE is set")
        for attempt in range(_RETRIES + 1):
            with httpx.stream(
                "GET", url, headers=as_published, follow_redirects=True, timeout=_TIMEOUT_SECONDS
            ) as response:
                if response.is_success:
                    size = int(response.headers.get("Content-Length", 0)) or None
                    with tqdm(desc=path.name, total=size, unit="B", unit_scale=True, disable=None) as bar:
                        for block in response.iter_raw(_BLOCK):
                            bar.update(len(block))
                            yield block
                    return
            answer = f"HTTP {response.status_code} {response.reason_phrase}"
            wait = _seconds(response.headers.get("Retry-After", ""), default=2**attempt)
            if response.status_code not in _BUSY or attempt == _RETRIES:
                raise ConnectionError(answer)
            if wait > _MAX_WAIT_SECONDS:
                raise ConnectionError(f"{answer}; try again in {wait / 60:,.0f} minutes")
            logger.info("%s answered %s; trying again in %.0f s", url, answer, wait)
            time.sleep(wait)
    # A SOCKS proxy is an ImportError without the package socksio, and one of another kind a ValueError.
    except (OSError, ImportError, ValueError, httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(
            f"cannot download {url} ({error}); put that file at {path} and rerun, or use --data-dir"
        ) from None


def _seconds(retry_after: str, *, default: float) -> float:
    """`Retry-After` is a number of seconds or a date (RFC 9110, section 10.2.3)."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(mktime_tz(date) - time.time(), 0) if date else default


def _unpacked(archive: Path, name: str) -> Path:
    # Named by the archive's content and by our own name for the member, never by a path in the archive.
    path = cache_root() / "unpacked" / _sha256(archive)[:16] / Path(name).name
    if not path.is_file():
        write_files({path: [_read_member(archive, name)]})
    return path


def _read_member(archive: Path, name: str) -> bytes:
    try:
        content = _from_zip(archive, name) if archive.suffix == ".zip" else _from_tar(archive, name)
    except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{archive} is a damaged archive ({error}); delete it and get it again") from None
    if content is None:
        raise InputError(f"{archive} does not hold {name}; it is not the published archive")
    return content


def _from_tar(archive: Path, name: str) -> bytes | None:
    content = None
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        for member in tar:
            _check_size(archive, member.offset_data + member.size)
            if member.isfile() and member.name.removeprefix("./") == name:
                content = tar.extractfile(member).read()  # type: ignore[union-attr]
        stream.read(_BLOCK)  # gzip checks its CRC only at the very end, past tar's padding
    return content


def _from_zip(archive: Path, name: str) -> bytes | None:
    with zipfile.ZipFile(archive) as packed:
        _check_size(archive, sum(member.file_size for member in packed.infolist()))
        return packed.read(name) if name in packed.namelist() else None


def _check_size(archive: Path, unpacked: int) -> None:
    if unpacked > MAX_ARCHIVE_BYTES:
        raise InputError(f"{archive} unpacks past the limit of {MAX_ARCHIVE_BYTES:,} bytes")
