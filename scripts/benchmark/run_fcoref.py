"""Runs the fastcoref package's `predict` on lists of words, one JSON line each. Argument: the model."""

import json
import sys

from fastcoref.modeling import CorefModel, FCorefModel, LeftOversCollator

from comealps_datasets.tools.resolvers.fastcoref import for_transformers_5


def main() -> None:
    network = for_transformers_5(FCorefModel)
    network._supports_sdpa = False
    model = CorefModel(sys.argv[1], network, LeftOversCollator, False, device="cpu", nlp=None)
    documents = [json.loads(line) for line in sys.stdin]
    results = model.predict(documents, is_split_into_words=True)
    if len(results) != len(documents):
        sys.exit(f"F-coref resolved {len(results)} of {len(documents)} documents")
    for result in results:
        print(json.dumps(result.clusters, default=int))


if __name__ == "__main__":
    main()
