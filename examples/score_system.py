"""Scores translations with sacreBLEU and on their pronouns. Export the lines first, and translate them:

comealps export wmt24-en-de --format text --output lines
python examples/score_system.py wmt24-en-de lines/wmt24-en-de.test.target.txt baseline.de mine.de
"""

import argparse
from pathlib import Path

from sacrebleu import BLEU, CHRF

from comealps_datasets import evaluate


def lines_of(path: str) -> list[str]:
    with Path(path).open(encoding="utf-8-sig") as file:
        return [line.strip() for line in file]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("reference", help="the export's target.txt")
    parser.add_argument("systems", nargs="+", help="translations of the export's source.txt")
    args = parser.parse_args(arguments)
    reference, outputs = lines_of(args.reference), {path: lines_of(path) for path in args.systems}
    for path, lines in outputs.items():
        if len(lines) != len(reference):  # sacreBLEU would score the shorter of the two
            parser.error(f"{path} has {len(lines)} lines, but the reference has {len(reference)}")

    result = evaluate(args.config, outputs)
    bleu, chrf = BLEU(trg_lang=result.target_lang, references=[reference]), CHRF(references=[reference])
    for system, lines in zip(result.systems, outputs.values(), strict=True):
        words, characters = (metric.corpus_score(lines, None).score for metric in (bleu, chrf))
        print(f"{system.name}: BLEU {words:.1f}, chrF {characters:.1f}, strict {system.strict or 0:.1f}")
    print(bleu.get_signature(), chrf.get_signature(), result.signature, sep="\n")


if __name__ == "__main__":
    main()
