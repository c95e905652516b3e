"""Checks what verdicts rest on.

`pairs` judges both translations of each pair in the English-French anaphora set of Bawden and others. A block
has one source and four pairs, which translate its antecedent with nouns of both genders.
`genders` holds the classes of nouns and verbs against UD's test trees, with and without a record's lexicon.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from comealps_datasets import Settings, annotate_files, evaluate
from comealps_datasets.evaluation.agreement import NONE, PLURAL, SINGULAR, Grammar, shows_gender, tagged
from comealps_datasets.evaluation.translation.results import SystemScore
from comealps_datasets.models.analyser.labels import features_of
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side
from comealps_datasets.records.parse import UPOS, Token
from comealps_datasets.training.data.trees import read_trees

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


def print_genders(data_dir: Path, lang: str, sentences: int | None) -> None:
    """A word is misread if its classes leave out the gold one, since only that can make a verdict wrong."""
    trees = read_trees(data_dir / "ud" / f"{lang}-test.conllu.gz", lang)[:sentences]
    pipeline = Pipeline(Settings(method="coref", tokenized=True), lang, lang)
    texts = tuple(" ".join(tree.forms) for tree in trees)
    document = Document(doc_id=lang, source=Side(lang, texts), target=Side(lang, ("",) * len(texts)))
    (job,) = pipeline.run_models([pipeline.steps.segmented(document)], resolve=False)
    side, grammar = pipeline.steps.bitexts(job)[0].source, Grammar(pipeline.target_language)
    plain = copy(grammar)
    plain.lexicon = None
    readers = {"nouns": (plain.noun, "NOUN"), "verbs": (plain.verb, "VERB")}
    readers |= {"nouns, with the lexicon": (grammar.noun, "NOUN")} if grammar.lexicon else {}
    golds = [
        (word, UPOS[labels[2]], tagged(Token("", 0, "", features_of(*(max(each, 0) for each in labels[4:])))))
        for tree, words in zip(trees, side.segment_words, strict=True)
        for labels, word in zip(tree.labels, words, strict=False)
    ]
    # In most languages no pronoun tells a plural's gender.
    blurred = NONE if "f.pl" in grammar.record.pronouns else PLURAL
    golds = [
        (word, tag, gold | blurred if gold & PLURAL else gold)
        for word, tag, gold in golds
        if shows_gender(gold)
    ]
    for name, (read, upos) in readers.items():
        pairs = [(read(side, word), gold) for word, tag, gold in golds if tag == upos]
        if known := [(ours, gold) for ours, gold in pairs if ours and not ours >= SINGULAR]:
            misread = sum(not ours & gold for ours, gold in known)
            shares = f"{len(known) / len(pairs):.1%} | {misread / len(known):.1%}"
            print(f"| {lang} | {name} | {len(pairs):,} | {shares} |")


def print_pairs(data_dir: Path) -> None:
    path = data_dir / "pronouns" / "discourse" / "anaphora.json"
    rows = [(block, pair) for block in json.loads(path.read_bytes()).values() for pair in block["trg"]]
    pairs = [(pair.get("correct") or pair["semi-correct"], pair["incorrect"]) for _, pair in rows]
    for name, references in {
        "its own correct translation": [correct for correct, _ in pairs],
        "its block's first translation": [block["trg"][0]["correct"] for block, _ in rows],
    }.items():
        counts = outcomes([block["src"] for block, _ in rows], references, pairs)
        print(f"Against {name}: {counts.total()} of {len(pairs)} pairs get a verdict; {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("pairs", "genders"))
    parser.add_argument("langs", nargs="*", metavar="LANG", help="for `genders`")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--sentences", type=int, metavar="N", help="only the first N trees of each")
    args = parser.parse_args()
    if args.what == "pairs":
        print_pairs(args.data_dir)
    for lang in args.langs:
        print_genders(args.data_dir, lang, args.sentences)


if __name__ == "__main__":
    main()
