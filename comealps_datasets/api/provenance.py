"""How a `Dataset` in memory was made.

It is stored in `info.description`, which `datasets` keeps through `map`, `filter` and `save_to_disk`.
"""

import re
from typing import TYPE_CHECKING, Any

from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.licenses import credits

if TYPE_CHECKING:
    from datasets import Dataset, IterableDataset

_OPENING = "Made by COME-ALPs: "
_RECORD = re.compile(rf"(?m)^{_OPENING}(.*)")


def described(dataset: "Dataset", info: ConfigInfo) -> "Dataset":
    """With its licence, its citation and the record of its making."""
    vars(dataset.info).update(credits([info]), config_name=info.name)
    dataset.info.description += f"\n\n{_OPENING}{info.model_dump_json(exclude={'command'})}"
    return dataset


def provenance(dataset: "Dataset | IterableDataset") -> ConfigInfo | None:
    """None if it has no record, or was put together from datasets that were made in different ways."""
    records = set(_RECORD.findall(dataset.info.description))
    try:
        return ConfigInfo.model_validate_json(records.pop()) if len(records) == 1 else None
    except ValueError:
        return None


def own_credits(dataset: "Dataset | IterableDataset") -> dict[str, Any]:
    """The licence and the citation that any dataset's `info` may have."""
    return {"license": dataset.info.license or None, "citation": dataset.info.citation or None}
