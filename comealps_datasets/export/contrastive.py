"""The contrastive test set, as JSON Lines."""

import logging
from collections.abc import Iterable, Iterator

from comealps_datasets.evaluation.contrast.items import ContrastiveSet
from comealps_datasets.export.plain import json_line
from comealps_datasets.records.document import Document

logger = logging.getLogger(__name__)


def items(test_set: ContrastiveSet, documents: Iterable[Document]) -> Iterator[str]:
    found, left_out = test_set.select(documents)
    yield from (json_line(item.as_dict()) for item in found)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in left_out.items())
    logger.log(
        logging.INFO if found else logging.WARNING,
        f"contrastive items: {len(found):,}; pronouns left out: {reasons or 'none'}",
    )
