"""The documents of a recipe's `[[corpus]]`."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from comealps_datasets.corpus.gold.labelled import read_gap, read_plain
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.dataset.schema.features import from_row
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.views.links import check_min_reliability, with_reliable_links
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import Node, NodeMention, TreebankDocument
from comealps_datasets.text.segmentation import segment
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
    if corpus.config:
        return list(_projected(path, corpus.config, corpus.min_reliability))
    if path.suffix == ".toml":
        return list(read_templates(path, corpus.lang))
    if path.suffix == ".txt":
        return list(read_plain(path, corpus.lang))
    if path.suffix == ".tsv":
        return list(read_gap(path, corpus.lang))
    return read_treebank(path, lang=corpus.lang)


def _projected(folder: Path, config: str, min_reliability: float) -> Iterator[TreebankDocument]:
    """Silver data: a config's target side, with its chains cut at the links that are not so reliable."""
    stored = StoredDataset(folder)
    for name, split in stored.manifest(config).splits.items():
        if split.form != "text":
            raise InputError(f"split {name} of {config} in {folder} has no text; `comealps get` adds it")
        ratings = (m["reliability"] for row in stored.rows(config, name) for m in row["source_mentions"])
        check_min_reliability(min_reliability, ratings, f"split {name} of {config}")
        for row in stored.rows(config, name):
            document = from_row(with_reliable_links(row, min_reliability))
            side = segment(document.target, tokenized=split.info.settings.get("tokenized", False))
            chains = defaultdict(list)
            for mention in (*document.target_mentions, *document.target_only_mentions):
                words, head = side.words_in(mention.span), side.words_in(mention.head)
                chains[mention.cluster_id].append(NodeMention(tuple(words), head[0]))
            sentences = tuple(tuple(map(Node, forms)) for forms in side.sentence_forms)
            entities = (tuple(sorted(chain, key=lambda m: m.nodes)) for chain in chains.values())
            yield TreebankDocument(document.doc_id, sentences, tuple(e for e in entities if len(e) > 1))
