"""Judges both translations of each pair in the English-French anaphora set of Bawden and others.

A block has one source and four pairs, which translate its antecedent with nouns of both genders.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from comealps_datasets import annotate_files, evaluate
from comealps_datasets.evaluation.translation.results import SystemScore

Text = Sequence[str]  # a sentence of context, and the one with the pronoun


def balances(system: SystemScore) -> Mapping[str, int]:
    """For each document, the correct pronouns of its second sentence less the wrong ones."""
    found: dict[str, int] = defaultdict(int)
    for judgement in system.judgements:
        if judgement.segment == 1:
            found[judgement.doc_id] += {"correct": 1, "wrong": -1, "undecided": 0}[judgement.verdict]
    return found


def outcomes(sources: list[Text], references: list[Text], pairs: list[tuple[Text, Text]]) -> Counter[str]:
    with TemporaryDirectory() as folder:
        files = Path(folder, "text.en"), Path(folder, "text.fr")
        for path, texts in zip(files, (sources, references), strict=True):
            path.write_text("\n\n".join(map("\n".join, texts)) + "\n", "utf-8")
        annotate_files(*files, target_lang="fr", output=Path(folder, "dataset"))
        systems = {str(side): [line for pair in pairs for line in pair[side]] for side in (0, 1)}
        good, bad = evaluate("custom-en-fr", systems, dataset=Path(folder, "dataset")).systems
    judged = {
        j.doc_id for s in (good, bad) for j in s.judgements if j.segment == 1 and j.verdict != "undecided"
    }
    ours, theirs = balances(good), balances(bad)
    return Counter(
        "wins" if ours[doc] > theirs[doc] else "loses" if ours[doc] < theirs[doc] else "ties"
        for doc in judged
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    path = parser.parse_args().data_dir / "pronouns" / "discourse" / "anaphora.json"
    rows = [(block, pair) for block in json.loads(path.read_bytes()).values() for pair in block["trg"]]
    pairs = [(pair.get("correct") or pair["semi-correct"], pair["incorrect"]) for _, pair in rows]
    for name, references in {
        "its own correct translation": [correct for correct, _ in pairs],
        "its block's first translation": [block["trg"][0]["correct"] for block, _ in rows],
    }.items():
        counts = outcomes([block["src"] for block, _ in rows], references, pairs)
        print(f"Against {name}: {counts.total()} of {len(pairs)} pairs get a verdict; {dict(counts)}")


if __name__ == "__main__":
    main()
