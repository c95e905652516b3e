"""Scores WMT24's systems, and checks that the scores measure what they claim to.

The first rows are the reference with its pronouns swapped for another gender, one system with its
third-person pronouns deleted, and the second human reference where there is one. Czech has no systems here,
so it gets WMT24++'s `original_target` and a swapped copy.
`--reverse` scores the English with he and she swapped.
"""

import argparse
import json
import random
import re
from collections.abc import Sequence
from pathlib import Path

from comealps_datasets import evaluate
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.evaluation.translation.outputs import Output
from comealps_datasets.evaluation.translation.results import SystemScore
from comealps_datasets.evaluation.translation.verdicts import OMISSIONS
from comealps_datasets.languages.record import language_of

_ENDINGS = ("", "e", "em", "en", "er", "es")
SWAPS = {
    "de": {"er": "sie", "sie": "er", "es": "er", "ihn": "sie", "ihm": "ihr", "ihnen": "ihm"}
    | {"dessen": "deren", "deren": "dessen"}
    | {a + ending: b + ending for a, b in (("sein", "ihr"), ("ihr", "sein")) for ending in _ENDINGS},
    "cs": {
        "on": "ona",
        "ona": "on",
        "ho": "ji",
        "jej": "ji",
        "ji": "ho",
        "mu": "jí",
        "jí": "mu",
        "jeho": "její",
    }
    | {"něj": "ni", "něho": "ní", "ni": "něj", "němu": "ní", "něm": "ní", "ním": "ní", "ní": "ním"}
    | {f"její{ending}": "jeho" for ending in ("", "ho", "mu", "m", "ch", "mi")},
    "en": {"he": "she", "she": "he", "him": "her", "his": "her", "her": "his"},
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


def print_sample(systems: Sequence[SystemScore], size: int, seed: int) -> None:
    """Of the wrong and the missing pronouns. Omitted sentences are left out: nobody doubts those."""
    faults = [(s.name, j) for s in systems for j in s.judgements if j.is_fault and j.reason not in OMISSIONS]
    print(f"\n{len(faults)} pronouns are wrong or missing")
    for name, judgement in random.Random(seed).sample(faults, min(size, len(faults))):
        print(f"\n{name}, {judgement.mention_id}: {judgement.reason}")
        for words in judgement.source, judgement.reference, judgement.output:
            print("   ", "".join(f"[{text}]" if mark else text for text, mark in words.passage))


def wmt24(
    lang: str, data_dir: Path, names: Sequence[str] | None
) -> tuple[dict[str, Output], dict[str, Output]]:
    """The checks, and the real systems."""
    pair, folder = f"en-{lang}", data_dir / "wmt24" / "txt"
    outputs = folder / "system-outputs" / pair
    checks: dict[str, Output] = {
        "GPT-4, pronouns deleted": [without_pronouns(x, lang) for x in read_lines(outputs / "GPT-4.txt")]
    }
    if (second := folder / "references" / f"{pair}.refB.txt").exists():
        checks["refB"] = second
    paths = sorted(outputs.glob("*.txt"))
    return checks, {path.stem: path for path in paths if names is None or path.stem in names}


def czech(data_dir: Path) -> dict[str, Output]:
    lines = [json.loads(row)["original_target"] for row in read_lines(data_dir / "wmt24pp/en-cs_CZ.jsonl")]
    return {"original_target": lines, "original_target, swapped": [swapped(line, "cs") for line in lines]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=("de", "zh", "cs"))
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--dataset", default="comealps", help="has wmt24-en-LANG, or wmt24pp-en-cs")
    parser.add_argument("--system", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--reverse", action="store_true")
    parser.add_argument("--workers", type=int, metavar="N")
    parser.add_argument("--details", type=Path, metavar="FILE")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print N faults, to be read")
    parser.add_argument("--seed", type=int, default=0, help="of that sample")
    args = parser.parse_args()
    config = "wmt24pp-en-cs" if args.lang == "cs" else f"wmt24-en-{args.lang}"
    sides = [d.source if args.reverse else d.target for d in read_documents(args.dataset, config)]
    checks: dict[str, Output] = {
        "the reference, swapped": [swapped(line, side.lang) for side in sides for line in side.segments]
    }
    systems: dict[str, Output] = {}
    if args.lang == "cs" and not args.reverse:
        checks, systems = {}, czech(args.data_dir)
    elif not args.reverse:
        more, systems = wmt24(args.lang, args.data_dir, args.system)
        checks |= more
    options = {"dataset": args.dataset, "reverse": args.reverse, "workers": args.workers}
    result = evaluate(config, checks | systems, **options, progress=True)
    real = sorted(result.systems[len(checks) :], key=lambda system: -(system.strict or 0))
    print("| System | Strict | 95% interval | Hard cases, strict | Score | Decided | Names |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for s in (*result.systems[: len(checks)], *real):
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
    print_sample(real, args.sample, args.seed)
    if args.details:
        result.write_details(args.details)


if __name__ == "__main__":
    main()
