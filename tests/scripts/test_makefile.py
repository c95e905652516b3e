"""Dry runs, in a copy that has empty files in place of the scripts."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="no make")


@pytest.fixture
def make(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    scripts = (path.relative_to(ROOT) for path in ROOT.glob("scripts/*/*.*"))
    for name in ("pyproject.toml", "constraints.txt", *scripts, "runs/done/.keep", ".venv/installed"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    def run(*arguments):
        return subprocess.run(
            ["make", *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    return run


def steps(output):
    return re.findall(r"^touch runs/done/(\S+)", output, re.MULTILINE)


def test_each_model_comes_after_what_it_needs(make):
    order = steps(make("-n", "models"))
    for line in (
        "aligner analyser projection zeros reliability-default silver headword-multi",
        "headword-en-gold headword-en-large reliability-accurate",
        "teaching_text headword-fast flags reliability-fast",
    ):
        assert [step for step in order if step in line.split()] == line.split()


def test_only_what_follows_a_change_runs_again(make):
    make("-t", "models")
    assert steps(make("-n", "models")) == []
    assert steps(make("-n", "models", "-W", "scripts/train/silver.py")) == ["silver", "headword-multi"]


def test_figures_and_the_release_train_nothing_and_call_scripts_that_exist(make):
    assert not re.search(r"comealps train|scripts\.(train|fit)", make("-n", "figures", "release"))
    modules = set(re.findall(r"-m (scripts\S+)", make("-n", "data", "models", "figures", "release")))
    assert modules and all((ROOT / f"{name.replace('.', '/')}.py").exists() for name in modules)


def test_the_demo_installs_no_extra(make, tmp_path):
    (tmp_path / ".venv/installed").unlink()
    assert '--editable "."' in make("-n", "demo")
    assert '--editable ".[dev' in make("-n", "test")
    assert "--index-url" not in make("-n", "demo", "NVIDIA_DRIVER=yes")
