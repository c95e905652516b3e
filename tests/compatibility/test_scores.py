"""The headline scores, on a small part of the data that is kept for tuning, may not fall unnoticed.

Each figure is what the shipped models score, in percent. The arithmetic is fp32, which CPUs round alike.
"""

from dataclasses import replace

import pytest

from comealps_datasets import Settings, align, resolve, score
from comealps_datasets.corpus.mmax2 import read_parcorfull
from comealps_datasets.records.document import Side
from scripts.data import parcorfull
from scripts.measure.aligner import TUNING_PAIRS, error_rate

pytestmark = pytest.mark.model

FP32 = {"device": "cpu", "precision": "fp32"}
SLACK = 0.75  # for a few near ties that another CPU decides otherwise; a fall of a point fails


@pytest.mark.parametrize(
    ("model", "scheme", "lang", "folder", "step", "pinned"),
    [
        ("headword-en", "ontonotes", "en", "ontogum/dev", 8, 75.71),
        ("headword-multi", "pcc", "de", "pcc/coreference-conll", 10, 62.61),  # what training holds out
    ],
)
def test_resolver_conll_f1(data_dir, tmp_path, model, scheme, lang, folder, step, pinned):
    files = sorted((data_dir / "coreference" / folder).iterdir(), key=lambda path: path.stem)[::step]
    key, response = tmp_path / "key.conll", tmp_path / "response.conllu"
    # PCC names its documents by their files alone.
    key.write_text("".join(f.read_text("utf-8").replace("(__)", f"({f.stem})") for f in files), "utf-8")
    response.write_text(resolve(key, model=model, scheme=scheme, **FP32), "utf-8")
    assert 100 * score(key, response, lang=lang).conll > pinned - SLACK


@pytest.mark.parametrize(("pair", "pinned"), [("enfr", 3.84), ("zhen", 11.59)])
def test_alignment_error_rate(data_dir, pair, pinned):
    lines, gold = (
        (data_dir / f"alignment/{pair}.{ending}").read_text("utf-8").splitlines()[:TUNING_PAIRS]
        for ending in ("src-tgt", "gold")
    )
    pairs = [[side.split() for side in line.split("|||")] for line in lines]
    assert error_rate(list(align(pairs, **FP32)), gold) < pinned + SLACK


def opening(gold, segments):
    """A gold document as far as its first `segments` go."""
    source, target = (
        Side(s.lang, s.segments[:segments]) for s in (gold.document.source, gold.document.target)
    )
    end = len("\n".join(source.segments))
    chains = (tuple(mention for mention in chain if mention.end <= end) for chain in gold.source_chains)
    return replace(
        gold,
        document=replace(gold.document, source=source, target=target),
        source_chains=tuple(filter(None, chains)),
        scored_segments=min(gold.scored_segments, segments),
    )


@pytest.mark.parametrize(
    ("subcorpus", "documents", "projection", "end_to_end"),
    [("news", ["01", "03", "04", "08", "09"], 69.76, 52.74), ("TED", ["001_769"], 61.46, 51.42)],
    ids=["de", "fr"],
)
def test_target_conll_f1(data_dir, subcorpus, documents, projection, end_to_end):
    """From the gold English chains, and from the text alone."""
    by_id = {gold.document.doc_id: gold for gold in read_parcorfull(data_dir / "parcorfull", subcorpus)}
    golds = [opening(by_id[f"{subcorpus}-{name}"], 70) for name in documents]
    from_gold = parcorfull.annotate(golds, Settings(**FP32), gold_english=True)
    from_text = parcorfull.third_person(parcorfull.annotate(golds, Settings(**FP32), gold_english=False))
    assert 100 * parcorfull.score(from_gold).conll > projection - SLACK
    assert 100 * parcorfull.score(from_text).conll > end_to_end - SLACK
