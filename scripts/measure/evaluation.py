"""Scores WMT24's systems, and checks that the scores measure what they claim to.

The first rows are the reference, the reference with its pronouns swapped for another gender, one system
with its third-person pronouns deleted, and the second human reference where there is one.
"""

import argparse
import random
import re
from collections.abc import Sequence
from itertools import combinations, groupby
from pathlib import Path

from comealps_datasets import evaluate
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.evaluation.bootstrap import RESAMPLES, SEED
from comealps_datasets.evaluation.translation.figures import estimates
from comealps_datasets.evaluation.translation.outputs import Output
from comealps_datasets.evaluation.translation.results import SystemScore
from comealps_datasets.languages.record import language_of

_BEST = 15
_ENDINGS = ("", "e", "em", "en", "er", "es")
SWAPS = {
    "de": {"er": "sie", "sie": "er", "es": "er", "ihn": "sie", "ihm": "ihr", "ihnen": "ihm"}
    | {"dessen": "deren", "deren": "dessen"}
    | {a + ending: b + ending for a, b in (("sein", "ihr"), ("ihr", "sein")) for ending in _ENDINGS},
    "zh": {"他": "她", "她": "他", "它": "他"},
}


def swapped(text: str, lang: str) -> str:
    def other(match: re.Match[str]) -> str:
        word = SWAPS[lang].get(match[0].lower())
        return match[0] if word is None else word.title() if match[0].istitle() else word

    return re.sub(r"(?<![其吉])[他她它]" if lang == "zh" else r"\w+", other, text)


def without_pronouns(text: str, lang: str) -> str:
    pronouns = language_of(lang).third_person
    pattern = r"(?<![其吉])[他她它]们?" if lang == "zh" else r"\w+"
    return re.sub(pattern, lambda match: "" if match[0] in pronouns else match[0], text)


def print_pairs(systems: Sequence[SystemScore]) -> None:
    documents = ([list(run) for _, run in groupby(s.judgements, lambda j: j.doc_id)] for s in systems)
    pairs = list(combinations([estimates(each, RESAMPLES, SEED) for each in documents], 2))
    print(f"\nOf {len(pairs)} pairs among the {len(systems)} best in `score`, at p < 0.05:")
    for name in ("score", "strict", "hard", "hard_strict"):
        tests = (getattr(a, name).against(getattr(b, name))[1] for a, b in pairs)
        print(f"- {name}: {sum(p is not None and p < 0.05 for p in tests)}")


def print_sample(systems: Sequence[SystemScore], size: int, seed: int) -> None:
    """Empty and untranslated sentences are left out: nobody doubts those."""
    wrong = [(s.name, j) for s in systems for j in s.judgements if j.verdict == "wrong" and j.output.pronoun]
    for name, judgement in random.Random(seed).sample(wrong, min(size, len(wrong))):
        print(f"\n{name}, {judgement.mention_id}: {judgement.reason}")
        for words in judgement.source, judgement.reference, judgement.output:
            print("   ", "".join(f"[{text}]" if mark else text for text, mark in words.passage))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=SWAPS)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--dataset", default="comealps", help="a folder that has wmt24-en-LANG")
    parser.add_argument("--system", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--details", type=Path, metavar="FILE")
    parser.add_argument(
        "--sample", type=int, default=0, metavar="N", help="print N wrong verdicts, to be read"
    )
    parser.add_argument("--seed", type=int, default=0, help="of that sample")
    args = parser.parse_args()
    config, pair, folder = f"wmt24-en-{args.lang}", f"en-{args.lang}", args.data_dir / "wmt24" / "txt"
    reference = [line for d in read_documents(args.dataset, config) for line in d.target.segments]
    systems: dict[str, Output] = {
        "the reference": reference,
        "the reference, swapped": [swapped(line, args.lang) for line in reference],
    }
    outputs = folder / "system-outputs" / pair
    systems["GPT-4, pronouns deleted"] = [
        without_pronouns(x, args.lang) for x in read_lines(outputs / "GPT-4.txt")
    ]
    if (second := folder / "references" / f"{pair}.refB.txt").exists():
        systems["refB"] = list(read_lines(second))
    fixed = len(systems)
    for path in sorted(outputs.glob("*.txt")):
        if args.system is None or path.stem in args.system:
            systems[path.stem] = path
    result = evaluate(config, systems, dataset=args.dataset, progress=True)
    real = sorted(result.systems[fixed:], key=lambda system: -(system.strict or 0))
    print("| System | Strict | 95% interval | Hard cases, strict | Score | Decided | Names |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for s in (*result.systems[:fixed], *real):
        print(
            f"| {s.name} | {s.strict or 0:.1f} | {s.strict_low or 0:.1f} to {s.strict_high or 0:.1f} "
            f"| {s.hard_strict.score or 0:.1f} | {s.score or 0:.1f} | {s.n / len(s.judgements):.0%} "
            f"| {s.as_dict()['names']['score'] or 0:.1f} |"
        )
    first = result.systems[0]
    print(
        f"\n{len(first.judgements)} pronouns, {first.strict_n} in strict, {first.hard_strict.n} of them hard"
    )
    print(f"`{result.signature}`")
    print_pairs(sorted(real, key=lambda system: -(system.score or 0))[:_BEST])
    print_sample(real, args.sample, args.seed)
    if args.details:
        result.write_details(args.details)


if __name__ == "__main__":
    main()
