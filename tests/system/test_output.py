import os
import subprocess
import sys

import pytest

from comealps_datasets.system.output import write_files


def test_text_is_utf8_with_its_line_ends_and_folders_are_made(tmp_path):
    write_files({tmp_path / "a/b/text": ["é\n", "\r\n"], tmp_path / "bytes": [b"\xff"]})
    assert (tmp_path / "a/b/text").read_bytes() == b"\xc3\xa9\n\r\n"
    assert (tmp_path / "bytes").read_bytes() == b"\xff"


@pytest.mark.parametrize("failure", [ValueError, KeyboardInterrupt])
def test_a_failure_replaces_no_file_and_leaves_nothing(tmp_path, failure):
    def failing():
        yield "half"
        raise failure

    (earlier := tmp_path / "earlier").write_text("earlier")
    with pytest.raises(failure):
        write_files({earlier: ["new"], tmp_path / "new/folder/file": failing()})
    assert list(tmp_path.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"


@pytest.mark.skipif(os.name != "posix", reason="needs links, modes and named pipes")
def test_a_link_a_mode_and_a_pipe_stay_what_they_are(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(private)
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_files({link: ["new"], pipe: ["piped"]})
        assert (reader.read(), pipe.is_fifo()) == (b"piped", True)
    assert (link.is_symlink(), private.read_text(), private.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_stdout_that_the_shell_appends_to_a_file_keeps_the_earlier_lines(tmp_path, name):
    (log := tmp_path / "log").write_text("earlier\n")
    program = f"from comealps_datasets.system.output import *; write_files({{Path({name!r}): ['new']}})"
    with log.open("ab") as file:
        subprocess.run([sys.executable, "-c", program], stdout=file, check=True)
    assert log.read_text() == "earlier\nnew"
