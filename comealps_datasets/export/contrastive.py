"""The contrastive test set, as JSON Lines."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from comealps_datasets.evaluation.contrast.items import ContrastiveSet, Item
from comealps_datasets.export.plain import json_line
from comealps_datasets.records.document import Document

logger = logging.getLogger(__name__)


def items(test_set: ContrastiveSet, documents: Iterable[Document]) -> Iterator[str]:
    written, left_out = 0, Counter[str]()
    for answer in (each for document in documents for each in test_set.items(document)):
        if isinstance(answer, Item):
            written += 1
            yield json_line(answer.as_dict())
        else:
            left_out[answer] += 1
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in left_out.most_common())
    logger.log(
        logging.INFO if written else logging.WARNING,
        f"contrastive items: {written:,}; pronouns left out: {reasons or 'none'}",
    )
