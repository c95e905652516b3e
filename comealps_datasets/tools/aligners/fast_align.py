"""fast_align (Dyer, Chahuneau and Smith, 2013), as a program on the PATH."""

import hashlib
import shutil
import subprocess
from pathlib import Path

from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.statistical import StatisticalAligner


class FastAlign(StatisticalAligner):
    tool = "fast_align"

    @staticmethod
    def missing() -> str | None:
        if shutil.which("fast_align"):
            return None
        return "build https://github.com/clab/fast_align and put fast_align on the PATH, or use eflomal"

    def _version(self) -> str:
        """The program has no version number, so its digest stands for one."""
        return hashlib.sha256(Path(str(shutil.which(self.tool))).read_bytes()).hexdigest()

    def _run(self, source: list[str], target: list[str], folder: Path) -> tuple[str, str]:
        corpus = folder / "corpus"
        corpus.write_bytes("".join(map("{} ||| {}\n".format, source, target)).encode())
        return self._direction(corpus), self._direction(corpus, "-r")

    def _direction(self, corpus: Path, *flags: str) -> str:
        command = [self.tool, "-i", str(corpus), "-d", "-o", "-v", *flags]  # as its authors advise
        try:
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout
        except subprocess.CalledProcessError as error:
            last_line = error.stderr.strip().rpartition("\n")[2]
            raise ModelError(f"fast_align ended with status {error.returncode}: {last_line}") from error
