"""Every other command and public function, to be run in this order in the folder of a text.

`publish` is left out, since it needs a Hub.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from scripts.benchmark.processes import installed

CORPUS = "wmt24-en-de"  # nothing was tuned for speed on it
RECIPE = """
start_from = "headword-fast"
training = { epochs = 1 }

[[corpus]]
scheme = "projected"
lang = "de"
singletons = false
train = "comealps"
config = "custom-en-de"
"""

_CONFIG = "custom-en-de"
_FILES = "--preset fast --file-source source.txt --file-target target.txt --target de --doc-ids ids.txt"
_TRANSLATOR = "google-t5/t5-small"
_LOADED = f"""
import comealps_datasets as comealps
talks = comealps.load("{_CONFIG}", "test")
"""
_TOKENS = f"""
from transformers import AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained("{_TRANSLATOR}")
examples = comealps.token_view(talks, tokenizer, k=2)
"""
_BATCHES = """
from torch.utils.data import DataLoader
sum(1 for _ in DataLoader(examples, batch_size=16, collate_fn=comealps.CoreferenceCollator(tokenizer)))
"""
_IN_MEMORY = """
import comealps_datasets as comealps
source, target, ids = (open(f"{name}.txt").read().split("\\n")[:-1] for name in ("source", "target", "ids"))
comealps.annotate(source, target, target_lang="de", doc_ids=ids, settings=comealps.Settings(preset="fast"))
"""


def _comealps(line: str) -> Sequence[str | Path]:
    return installed("comealps"), *line.replace("CONFIG", _CONFIG).split()


def _python(code: str) -> Sequence[str]:
    return sys.executable, "-c", code


COMMANDS = {
    "`annotate --preset fast`": _comealps(f"annotate {_FILES}"),
    "the same from the cache, as a shard": _comealps(f"annotate {_FILES} --shard 0/1 --output shards"),
    "the same from the cache, in Python": _python(_IN_MEMORY),
    "`gather`": _comealps("gather --output shards"),
    "`get --from`": _comealps("get CONFIG --from comealps --output copy"),
    "`list`": _comealps("list"),
    "`cache`": _comealps("cache"),
    "`validate`": _comealps("validate"),
    **{
        f"`export --format {name}`": _comealps(f"export CONFIG --format {name} --output {name}")
        for name in ("tagged", "dict", "conllu", "conll2012", "jsonl", "text", "contrastive")
    },
    "`amend`": _comealps("amend CONFIG conllu/CONFIG.test.source.conllu conllu/CONFIG.test.target.conllu"),
    "`view`": _comealps("view CONFIG --output page.html"),
    "`load`": _python(_LOADED),
    "`show`, each row": _python(_LOADED + "[comealps.show(row)._repr_html_() for row in talks]"),
    "`save`": _python(_LOADED + "comealps.save(talks, output='saved')"),
    "`mention_view`": _python(_LOADED + "comealps.mention_view(talks)"),
    "`context_view`": _python(_LOADED + "comealps.context_view(talks, k=2)"),
    "`token_view`": _python(_LOADED + _TOKENS),
    "the same with `CoreferenceCollator`": _python(_LOADED + _TOKENS + _BATCHES),
    "`align --preset fast`": _comealps("align pairs.txt --preset fast --output links.txt"),
    "`resolve --model headword-fast`": _comealps(
        "resolve conllu/CONFIG.test.source.conllu --model headword-fast --output found.conllu"
    ),
    "`score`": _comealps("score conllu/CONFIG.test.source.conllu found.conllu"),
    "`evaluate`": _comealps("evaluate CONFIG --system target.txt"),
    "`contrast`, with T5-small": _comealps(f"contrast CONFIG --model {_TRANSLATOR}"),
    "`attention --forced`, with T5-small": _comealps(f"attention CONFIG --model {_TRANSLATOR} --forced"),
    "`train`, an epoch of `headword-fast`": _comealps("train recipe.toml --output trained"),
}
