"""Wrote the folders beside it, with the Python of an install of commit 47ae232. Never run it again."""

import os
import re
import shlex
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from comealps_datasets.cli.main import main

SOURCE = "Tom bought a lamp for a rug.\nHe sat.\nIt broke.\nHe cooked.\n"
TARGET = "汤姆用一块地毯买了一盏灯。\n坐下了。\n它坏了。\n他自己做了饭。\n"
CHAINS = '{"1": {"0-3": {"text": "Tom"}, "29-31": {"text": "He"}, "47-49": {"text": "He"}}, '
CHAINS += '"2": {"11-17": {"text": "a lamp"}, "37-39": {"text": "It"}}}'


def comealps(command):
    assert main(shlex.split(command)) == 0


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    with TemporaryDirectory() as inputs:
        for name, text in {"en": SOURCE, "zh": TARGET, "chains.json": CHAINS, "ids": "ch_1\n" * 4}.items():
            Path(inputs, name).write_text(text, "utf-8")
        files = f"--file-source {inputs}/en --file-target {inputs}/zh --doc-ids {inputs}/ids"
        tools = f"--coreference file:{inputs}/chains.json --precision fp32"
        comealps(f"annotate {files} {tools} --target zh --name own --output dataset")
        for form in ("tagged", "conllu", "jsonl"):
            comealps(f"export own --format {form} --whole-target --dataset dataset --output export")
        tagged = Path("export/own.test.target.xml").read_text("utf-8")
        Path(inputs, "target.xml").write_text(re.sub("<mention[^>]*>它</mention>", "它", tagged), "utf-8")
        comealps(f"amend own {inputs}/target.xml --dataset {shutil.copytree('dataset', 'amended')}")
    for lock in Path().rglob(".comealps-lock"):
        lock.unlink()
