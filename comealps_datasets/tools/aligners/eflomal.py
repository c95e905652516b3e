"""eflomal (Östling and Tiedemann, 2016). It samples without a seed, so two runs differ slightly."""

import subprocess
from importlib.metadata import version
from pathlib import Path

from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.statistical import StatisticalAligner
from comealps_datasets.tools.third_party import install_command


class Eflomal(StatisticalAligner):
    tool = "eflomal"

    @staticmethod
    def missing() -> str | None:
        return install_command("eflomal", "eflomal")

    def _version(self) -> str:
        return version("eflomal")

    def _run(self, source: list[str], target: list[str], folder: Path) -> tuple[str, str]:
        from eflomal import Aligner

        forward, backward = folder / "forward", folder / "backward"
        try:
            Aligner().align(source, target, links_filename_fwd=str(forward), links_filename_rev=str(backward))
        except subprocess.CalledProcessError as error:
            raise ModelError(f"eflomal ended with status {error.returncode}") from error
        return forward.read_text(encoding="ascii"), backward.read_text(encoding="ascii")
