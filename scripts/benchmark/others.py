"""The commands and functions that read a dataset, to be run in order in the folder of the annotated talks."""

import sys
from collections.abc import Sequence
from pathlib import Path

from scripts.benchmark.processes import installed

_CONFIG = "custom-en-de"
_LOADED = f"""
import comealps_datasets as comealps
from datasets import load_dataset
talks = load_dataset("comealps", "{_CONFIG}", split="test", cache_dir="arrow")
"""
_TOKENIZER = """
from transformers import AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
"""


def _comealps(line: str) -> Sequence[str | Path]:
    return installed("comealps"), *line.replace("CONFIG", _CONFIG).split()


def _python(code: str) -> Sequence[str]:
    return sys.executable, "-c", _LOADED + code


COMMANDS = {
    "`list`": _comealps("list"),
    "`validate`": _comealps("validate"),
    **{
        f"`export --format {name}`": _comealps(f"export CONFIG --format {name} --output {name}")
        for name in ("tagged", "jsonl", "conllu")
    },
    "`amend`": _comealps("amend CONFIG conllu/CONFIG.test.source.conllu conllu/CONFIG.test.target.conllu"),
    "`view`": _comealps("view CONFIG --output page.html"),
    "`resolve --model headword-fast`": _comealps(
        "resolve source.txt --model headword-fast --output key.conllu"
    ),
    "`score`": _comealps("score key.conllu key.conllu"),
    "`load_dataset`": _python(""),
    "`mention_view`": _python("sum(1 for _ in comealps.mention_view(talks))"),
    "`context_view`": _python("sum(1 for _ in comealps.context_view(talks, k=2))"),
    "`token_view`": _python(_TOKENIZER + "sum(1 for _ in comealps.token_view(talks, tokenizer, k=2))"),
}
