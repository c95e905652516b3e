"""Prints a headword model's CoNLL F1, without singletons, on the test sets of `coreference/` and on MMC.

A corpus is resolved in the model's scheme of its name, or else in the default one for its language.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.evaluation.coreference import score_documents
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.headword.linking import link
from comealps_datasets.models.headword.model import as_entities
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side, Span
from comealps_datasets.records.settings import Settings
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.training.data.corpora import read_corpus
from comealps_datasets.training.pinned import pinned_model
from comealps_datasets.training.recipe import Corpus
from scripts.data import gold_sets, running


class TestSet(NamedTuple):
    lang: str
    path: str
    is_whole: bool = True  # else every tenth document, as a recipe holds them out


SETS = {
    "gum": TestSet("en", "gum/test"),
    "ontonotes": TestSet("en", "ontogum/test"),
    "litbank": TestSet("en", "corefud/CorefUD_English-LitBank"),
    "codi-crac": TestSet("en", "codi-crac/test.conll.gz"),
    "wikicoref": TestSet("en", "wikicoref/test.conll.gz"),
    "fantasycoref": TestSet("en", "fantasycoref/test.conll.gz"),
    "tne": TestSet("en", "tne/test.conll.gz"),
    "vispro": TestSet("en", "vispro/test.conll.gz"),
    "gicoref": TestSet("en", "gicoref/test.conll.gz"),
    "democrat": TestSet("fr", "democrat/dem1921_sg.test.conll"),
    "ancor": TestSet("fr", "fr-ancor/test.conll.gz"),
    "pcc": TestSet("de", "pcc/coreference-conll", is_whole=False),
    "gerdracor": TestSet("de", "de-gerdracor/test.conll.gz"),
    "openboek": TestSet("nl", "nl-openboek/test.conll.gz"),
    "ecmt": TestSet("ko", "ko-ecmt/test.conll.gz"),
    "ancora": TestSet("es", "corefud/CorefUD_Spanish-AnCora", is_whole=False),
    "rucor": TestSet("ru", "corefud/CorefUD_Russian-RuCor", is_whole=False),
}
MMC = "mmc-zh"


def corpus_row(name: str, model: str, models: ModelStore, data_dir: Path) -> str:
    lang, path, is_whole = SETS[name]
    tool = HeadwordTool(model, None, language_of(lang), models)
    tool.scheme = name if name in tool.config.schemes else tool.scheme
    corpus = Corpus(scheme=name, lang=lang, singletons=False, train=path, test=path if is_whole else None)
    key, scheme = read_corpus(corpus, "test", data_dir / "coreference"), tool.config.schemes[tool.scheme]
    texts = [tuple(tuple(node.form for node in sentence) for sentence in d.sentences) for d in key]
    found = (as_entities(link(evidence, scheme, tool.language).chains) for evidence in tool.evidence(texts))
    response = [replace(document, entities=each) for document, each in zip(key, found, strict=True)]
    head, exact = (100 * score_documents(key, response, match=m).conll for m in ("head", "exact"))
    return f"{lang} | {tool.scheme} | {len(key)} | {head:.1f} | {exact:.1f}"


def mmc_row(model: str, data_dir: Path) -> str:
    """Its Chinese as a source, with speakers. A mention matches the gold span that holds its head."""
    rows = list(map(json.loads, read_lines(data_dir / "mmc/en-zh.jsonl")))
    pipeline = Pipeline(Settings(coreference=(f"headword:{model}",), method="coref"), "zh", "en")
    scenes = (
        Document(
            doc_id=row["doc_id"],
            source=Side("zh", tuple(row["target"]), speakers=tuple(row["speakers"])),
            target=Side("en", tuple(row["source"])),
        )
        for row in rows
    )
    keys = ([[Span(*mention) for mention in chain] for chain in row["target_chains"]] for row in rows)
    found = (document.source_mentions for document in running.annotated(pipeline, scenes))
    scheme = next(iter(pipeline.fingerprints()["resolvers"].values()))["scheme"]
    conll = gold_sets.head_match(zip(found, keys, strict=True)).conll
    return f"zh | {scheme} | {len(rows)} | {100 * conll:.1f} | "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a shipped resolver, perhaps as NAME@COMMIT, or a model's folder")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--set", action="append", choices=[*SETS, MMC], help="default: all")
    args = parser.parse_args()
    model, models = pinned_model(args.model).name if "@" in args.model else args.model, ModelStore()
    print(
        "| Test set | Language | Scheme | Documents | Head match | Exact match |\n|---|---|---|--:|--:|--:|"
    )
    for name in args.set or [*SETS, MMC]:
        row = mmc_row(model, args.data_dir) if name == MMC else corpus_row(name, model, models, args.data_dir)
        print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
