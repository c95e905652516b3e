"""Writing files so that a failure leaves the earlier ones whole, and nothing beside them."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


def write_files(
    contents: Mapping[Path, Iterable[str | bytes]], check: Callable[[Path, Path], None] | None = None
) -> None:
    """Write each file from its parts, text as UTF-8. None is replaced until all the new ones are complete.

    `check` then gets each file's path and its draft's, and may raise. A pipe or a device is written to.
    """
    folders = {folder for path in contents for folder in path.parents if not folder.exists()}
    drafts: dict[Path, Path] = {}
    try:
        for path, parts in contents.items():
            encoded = (part.encode() if isinstance(part, str) else part for part in parts)
            if (stream := _stream(path)) is not None:
                with stream as file:
                    file.writelines(encoded)
                continue
            final = path.resolve()  # a link stays one
            final.parent.mkdir(parents=True, exist_ok=True)
            drafts[final] = final.with_name(f".{uuid4().hex}.partial")
            with explaining_a_full_disk(path):
                _write_draft(drafts[final], final, encoded)
        if check:
            for final, draft in drafts.items():
                check(final, draft)
        for final, draft in drafts.items():
            draft.replace(final)
    except BaseException:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise


def _stream(path: Path) -> BinaryIO | None:
    """What `path` opens as, unless it is a file to replace.

    /dev/stdout may lead to a file that the shell opened with `>>`, and only its descriptor knows that.
    """
    link, descriptors = path, Path("/dev/fd").resolve()
    while link.exists():
        if link.name.isdecimal() and link.parent.resolve() == descriptors:
            sys.stdout.flush()
            return os.fdopen(os.dup(int(link.name)), "wb")
        if not link.is_symlink():
            return None if link.is_file() else link.open("wb")
        link = link.parent / link.readlink()
    return None


def _write_draft(draft: Path, final: Path, parts: Iterable[bytes]) -> None:
    try:
        file = draft.open("wb")
    except OSError as error:  # the draft's name would mean nothing to the user
        raise OSError(error.errno, error.strerror, str(final)) from error
    with file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave an empty file in the earlier one's place
    with suppress(OSError):  # there may be no earlier file, or no modes on this file system
        shutil.copymode(final, draft)


@contextmanager
def explaining_a_full_disk(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise OSError(
            f"the disk is full ({os.strerror(error.errno)}) while writing {output}; "
            "what was there is unchanged: free some space and run the command again"
        ) from error
