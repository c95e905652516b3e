"""The documents of a recipe's `[[corpus]]`."""

from fnmatch import fnmatch
from pathlib import Path

from comealps_datasets.corpus.gold.labelled import read_gap, read_plain
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.training.data.genders import with_genders_swapped
from comealps_datasets.training.data.templates import read_templates
from comealps_datasets.training.recipe import Corpus, Part


def read_corpus(corpus: Corpus, part: Part, data_dir: Path) -> list[TreebankDocument]:
    """Without files of their own, dev and test are each a tenth of the training files' documents."""
    if part != "train" and not corpus.hold_out:
        return []
    if part != "train" and (path := getattr(corpus, part)):
        return _read(corpus, data_dir / path)
    documents = _read(corpus, data_dir / corpus.train)
    wanted = [d for d in documents if not any(fnmatch(d.doc_id, pattern) for pattern in corpus.exclude)]
    held_out = {0: "train" if corpus.dev else "dev", 9: "train" if corpus.test else "test"}
    ordered = sorted(wanted, key=lambda document: document.doc_id)
    if corpus.hold_out:
        ordered = [d for place, d in enumerate(ordered) if held_out.get(place % 10, "train") == part]
    return list(with_genders_swapped(ordered)) if corpus.swap_genders else ordered


def _read(corpus: Corpus, path: Path) -> list[TreebankDocument]:
    if path.suffix == ".toml":
        return list(read_templates(path, corpus.lang))
    if path.suffix == ".txt":
        return list(read_plain(path, corpus.lang))
    if path.suffix == ".tsv":
        return list(read_gap(path, corpus.lang))
    return read_treebank(path, lang=corpus.lang)
