"""A segment pair's links from the analyser's vectors: scored on the encoder's device, decoded anywhere."""

from typing import NamedTuple

import numpy as np

from comealps_datasets.models.parsing import ParsedText
from comealps_datasets.records.document import Alignment, SegmentSimilarity
from comealps_datasets.tools.aligners.embedding import THRESHOLD
from comealps_datasets.tools.aligners.matching import Encoded, Similarity, match, similarity_of
from comealps_datasets.tools.aligners.windows import CutPair

_PART_WORDS = 400


class SegmentScores(NamedTuple):
    parts: list[Similarity]  # none if a side is empty
    cut: CutPair | None = None  # if the pair is too long to be one part


def segment_scores(
    source: ParsedText | None, target: ParsedText | None, left: range, right: range
) -> SegmentScores:
    if not (source and target and left and right):
        return SegmentScores([])
    rows, columns = Encoded(source.link_vectors, source.starts), Encoded(target.link_vectors, target.starts)
    if max(len(left), len(right)) <= _PART_WORDS:
        return SegmentScores([similarity_of(rows.part(left), columns.part(right))])
    cut = CutPair((["_"] * len(left), ["_"] * len(right)), len, _PART_WORDS)
    places = ((left[i[0] : i[-1] + 1], right[j[0] : j[-1] + 1]) for i, j in cut.places)
    return SegmentScores([similarity_of(rows.part(i), columns.part(j)) for i, j in places], cut)


def decode_segment(scores: SegmentScores) -> tuple[Alignment, SegmentSimilarity | None]:
    if not scores.parts:
        return Alignment(()), None
    found = [match(part, THRESHOLD, True) for part in scores.parts]
    similarity = np.mean(list(map(_segment_similarity, scores.parts, found)), 0).round(3).tolist()
    return scores.cut.join(found) if scores.cut else found[0], SegmentSimilarity(*similarity)


def _segment_similarity(pair: Similarity, alignment: Alignment) -> SegmentSimilarity:
    cosines = pair.products / np.maximum(np.outer(*pair.norms), 1e-6)
    best_scores = [[0.0] * len(starts) for starts in pair.starts]
    for i, j, score in alignment.links:
        best_scores[0][i], best_scores[1][j] = max(best_scores[0][i], score), max(best_scores[1][j], score)
    best = float(cosines.max(0).mean() + cosines.max(1).mean()) / 2
    return SegmentSimilarity(
        best, float(cosines.mean()), sum(sum(side) / len(side) for side in best_scores) / 2
    )
