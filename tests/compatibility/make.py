"""Fills a folder from its `inputs/`: run `make.py v3` with the Python of an install of that release.

`v1/` is of commit edd849e, and `v2/` of 47ae232. They stand for what users have stored, so they are never
written again: a later release gets a folder of its own.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from threading import Thread

import torch
from datasets import load_dataset
from transformers import BertConfig, BertModel, BertTokenizer

from comealps_datasets import context_view, mention_view
from comealps_datasets.cli.main import main

HERE = Path(__file__).resolve().parent
EXPECTED = Path("expected")
STORIES = "annotate --name stories-en-fr --target fr --precision fp32"
TEST = "--file-source inputs/stories.en --file-target inputs/stories.fr --doc-ids inputs/stories.ids"
VALIDATION = "--file-source inputs/letters.en.sgm --file-target inputs/letters.fr.sgm --subset letters"


def comealps(command):
    assert main(shlex.split(command)) == 0


def write_rows(name, rows):
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (EXPECTED / f"{name}.jsonl").write_text(lines, "utf-8")


def write_dataset():
    comealps(f"{STORIES} {TEST} --output dataset")
    comealps(f"{STORIES} {VALIDATION} --split validation --output dataset")
    comealps("annotate --config inputs/config.json --output dataset")
    for index in range(2):
        comealps(f"{STORIES} {TEST} --shard {index}/2 --output shards")


def write_what_it_reads_as():
    for form in ("tagged", "dict", "conllu", "conll2012", "text"):
        comealps(f"export stories-en-fr --format {form} --dataset dataset --output {EXPECTED / 'export'}")
    for config in ("stories-en-fr", "notes-en-uk"):
        for split, rows in load_dataset("dataset", config).items():
            write_rows(f"{config}.{split}", rows)
    letters = load_dataset("dataset", "stories-en-fr", split="validation")
    write_rows("mention_view", mention_view(letters))
    write_rows("context_view", context_view(letters, k=1))


def write_stand_off():
    """What `publish` uploads of a config without a licence, taken from a stand-in for the Hub."""
    sys.path.append(str(HERE.parent / "support"))  # the repository's root would shadow the installed release
    from standin_hub import StandInHub

    with StandInHub() as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        command = shlex.split("publish example/stories --dataset dataset --configs stories-en-fr")
        program = Path(sys.executable).with_name("comealps")
        subprocess.run([program, *command], env=os.environ | hub.environment, check=True)
        hub.shutdown()
    files = hub.repositories["example/stories"].files
    del files[".gitattributes"]  # the Hub's own, which would send our Parquet files to Git LFS
    for name, content in files.items():
        path = Path("stand-off", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def write_a_release():
    try:
        from comealps_datasets.dataset.publishing.release import write_release
    except ImportError:  # where 47ae232 had it
        from comealps_datasets.dataset.release import write_release

    for split in ("test", "validation"):
        write_release(Path("dataset"), "stories-en-fr", split, Path("release"))


def write_model():
    """A random encoder, 16 wide, under a resolver that learns four documents by heart."""
    lines = Path("inputs/people.conllu").read_text("utf-8").splitlines()
    words = sorted({line.split("\t")[1].lower() for line in lines if "\t" in line})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(1)
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained("encoder")
    BertTokenizer(vocab={word: index for index, word in enumerate(vocabulary)}).save_pretrained("encoder")
    comealps("train inputs/recipe.toml --output model --precision fp32")
    comealps(f"resolve inputs/people.conllu --model model --precision fp32 --output {EXPECTED}/people.conllu")


if __name__ == "__main__":
    os.chdir(HERE / sys.argv[1])
    write_dataset()
    write_what_it_reads_as()
    write_stand_off()
    write_a_release()
    write_model()
