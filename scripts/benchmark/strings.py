"""`CoreferenceResolver` against NeuralCoref, each in a short program as its users would write it."""

import gzip
import os
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from comealps_datasets.tools.resolvers.neuralcoref import ENVIRONMENT
from scripts.benchmark import report
from scripts.benchmark.processes import Cost, run
from scripts.benchmark.texts import read_lines, write_lines

SENTENCE = "Ida bought a lamp, and she loves it."
_CALLS = 20

_OURS = """
from comealps_datasets import CoreferenceResolver
resolve = CoreferenceResolver(preset={preset!r})
chains = lambda result: result.chains
"""
_NEURALCOREF = """
import neuralcoref, spacy
resolve = neuralcoref.add_to_pipe(spacy.load("en_core_web_sm"))
chains = lambda result: result._.coref_clusters
"""
_ONCE = f"assert chains(resolve({SENTENCE!r}))\n"
_AGAIN = f"""
import timeit
print(sorted(timeit.repeat(lambda: resolve({SENTENCE!r}), number=1, repeat={_CALLS}))[{_CALLS // 2}])
"""
_ALL = """
import sys
texts = (line.decode().strip() for line in sys.stdin.buffer)
print(sum(bool(chains(result)) for result in resolve.pipe(texts)))
"""


def short_texts(data_dir: Path, count: int) -> list[str]:
    """The English of Tatoeba's pairs, without repeats: everyday sentences of a few words."""
    files = sorted(data_dir.glob("parallel/tatoeba/*.tsv.gz"))
    lines = (line for path in files for line in gzip.decompress(path.read_bytes()).decode().split("\n"))
    return list(islice(dict.fromkeys(line.partition("\t")[0] for line in lines if line), count))


def compare(texts: Sequence[str], presets: Sequence[str], scratch: Path, *, alone: bool) -> None:
    programs = {f'`preset="{name}"`': (sys.executable, _OURS.format(preset=name)) for name in presets}
    if not alone:
        programs["NeuralCoref"] = os.environ[ENVIRONMENT.variable], _NEURALCOREF
    file, printed = write_lines(scratch / "short-texts.txt", texts), scratch / "printed.txt"

    def timed(name: str, work: str) -> Cost:
        python, start = programs[name]
        return run([python, "-c", start + work], stdin=file, stdout=printed)

    report.heading("One sentence", "", "Seconds from start to exit", "Milliseconds for a later call")
    for name in programs:
        timed(name, _ONCE + _AGAIN)  # which also brings its files into memory
        later = float(read_lines(printed)[-1])
        report.row(name, f"{timed(name, _ONCE).seconds:.1f}", f"{1000 * later:.0f}")

    words, first = sum(len(text.split()) for text in texts), None
    report.cost_heading(f"`pipe` on {len(texts):,} short texts, {words:,} words", "Texts with a chain")
    for name in programs:
        cost = timed(name, _ALL)
        first = first or cost
        report.cost_row(name, cost, words, first, read_lines(printed)[-1])
