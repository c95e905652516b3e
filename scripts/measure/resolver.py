"""Prints a headword model's CoNLL F1, without singletons, on the documents that its recipe never saw."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from comealps_datasets.api.resolution import document_entities
from comealps_datasets.evaluation.coreference import score_documents
from comealps_datasets.models.catalogue import find_model
from comealps_datasets.pipeline.threads import map_in_threads, worker_count
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.training.recipe import Corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a shipped resolver, or a folder that `comealps train` wrote")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--scheme", action="append", help="only this corpus; may repeat")
    parser.add_argument("--precision", default="auto")
    args = parser.parse_args()
    corpora = map(Corpus.model_validate, find_model(args.model).json("training.json")["recipe"]["corpus"])
    tool = HeadwordTool(args.model, None, None, "auto", args.precision)
    print("| scheme | documents | head match | exact match |\n|---|--:|--:|--:|")
    for corpus in corpora:
        if not corpus.hold_out or (args.scheme and corpus.scheme not in args.scheme):
            continue
        key, tool.scheme = corpus.documents(args.part, args.data_dir), corpus.scheme
        found = map_in_threads(partial(document_entities, tool), key, worker_count([tool]))
        response = [replace(document, entities=each) for document, each in zip(key, found, strict=True)]
        head, exact = (100 * score_documents(key, response, match=m).conll for m in ("head", "exact"))
        print(f"| {corpus.scheme} | {len(key)} | {head:.1f} | {exact:.1f} |", flush=True)


if __name__ == "__main__":
    main()
