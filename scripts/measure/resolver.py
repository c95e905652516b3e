"""Prints a headword model's CoNLL F1, without singletons, on the test sets of `coreference/` and on MMC.

A model that lacks a corpus's scheme takes its default one for the language. Where a corpus marks only some
mentions, the model's other mentions do not count against it.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.evaluation.coreference import score_documents
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.headword.model import as_entities
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side, Span
from comealps_datasets.records.settings import Settings
from comealps_datasets.records.treebank import TreebankDocument
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.training.data.corpora import read_corpus
from comealps_datasets.training.pinned import pinned_model
from comealps_datasets.training.recipe import Corpus, read_recipe
from scripts.data import gold_sets, running


def _set(scheme: str, lang: str, path: str, *, partial: bool = False, tenth: bool = False) -> Corpus:
    """With `tenth`, every tenth document, as a recipe holds them out."""
    path = f"coreference/{path}"
    test = None if tenth else path
    return Corpus(scheme=scheme, lang=lang, singletons=False, partial=partial, train=path, test=test)


SETS = {
    "gum": _set("gum", "en", "gum/test"),
    "ontogum": _set("ontonotes", "en", "ontogum/test"),
    "litbank": _set("litbank", "en", "corefud/CorefUD_English-LitBank"),
    "codi-crac": _set("gum", "en", "codi-crac/test.conll.gz"),
    "wikicoref": _set("ontonotes", "en", "wikicoref/test.conll.gz"),
    "fantasycoref": _set("ontonotes", "en", "fantasycoref/test.conll.gz"),
    "tne": _set("gum", "en", "tne/test.conll.gz", partial=True),
    "vispro": _set("ontonotes", "en", "vispro/test.conll.gz", partial=True),
    "gicoref": _set("ontonotes", "en", "gicoref/test.conll.gz", partial=True),
    "democrat": _set("democrat", "fr", "democrat/dem1921_sg.test.conll"),
    "ancor": _set("ancor", "fr", "fr-ancor/test.conll.gz"),
    "pcc": _set("pcc", "de", "pcc/coreference-conll", tenth=True),
    "gerdracor": _set("gerdracor", "de", "de-gerdracor/test.conll.gz"),
    "openboek": _set("openboek", "nl", "nl-openboek/test.conll.gz"),
    "ecmt": _set("ecmt", "ko", "ko-ecmt/test.conll.gz"),
    "ancora": _set("ancora", "es", "corefud/CorefUD_Spanish-AnCora", tenth=True),
    "rucor": _set("rucor", "ru", "corefud/CorefUD_Russian-RuCor", tenth=True),
}
MMC = "mmc-zh"


def corpus_row(corpus: Corpus, key: Sequence[TreebankDocument], model: str, models: ModelStore) -> str:
    tool = HeadwordTool(model, None, language_of(corpus.lang), models)
    tool.scheme = corpus.scheme if corpus.scheme in tool.config.schemes else tool.scheme
    texts = [tuple(tuple(node.form for node in sentence) for sentence in d.sentences) for d in key]
    response = []
    for document, output in zip(key, tool.run_network(texts), strict=True):
        entities = as_entities(tool.linked(output).chains)
        if corpus.partial:
            marked = {mention.head for entity in document.entities for mention in entity}
            entities = tuple(filter(None, (tuple(m for m in e if m.head in marked) for e in entities)))
        response.append(replace(document, entities=entities))
    head, exact = (100 * score_documents(key, response, match=m).conll for m in ("head", "exact"))
    return f"{corpus.lang} | {tool.scheme} | {len(key)} | {head:.1f} | {exact:.1f}"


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
    parser.add_argument("--held-out", type=Path, metavar="RECIPE", help="its held-out documents instead")
    args = parser.parse_args()
    model, models = pinned_model(args.model).name if "@" in args.model else args.model, ModelStore()
    print(
        "| Test set | Language | Scheme | Documents | Head match | Exact match |\n|---|---|---|--:|--:|--:|"
    )
    if args.held_out:
        for corpus in (corpus for corpus in read_recipe(args.held_out).corpus if corpus.hold_out):
            key = read_corpus(corpus, "dev", args.held_out.parent if corpus.beside_recipe else args.data_dir)
            print(
                f"| {corpus.config or corpus.train} | {corpus_row(corpus, key, model, models)} |", flush=True
            )
        return
    for name in args.set or [*SETS, MMC]:
        if name == MMC:
            row = mmc_row(model, args.data_dir)
        else:
            row = corpus_row(SETS[name], read_corpus(SETS[name], "test", args.data_dir), model, models)
        print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
