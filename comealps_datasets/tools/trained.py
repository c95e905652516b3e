"""A model that `comealps train` made, as a tool: fingerprinted at once, and loaded when it is needed."""

from typing import TYPE_CHECKING

from comealps_datasets.models.catalogue import find_model, read_config
from comealps_datasets.models.store import ModelStore

if TYPE_CHECKING:
    from comealps_datasets.models.model import Model


class TrainedTool:
    concurrent = True

    def __init__(self, name: str, model_store: ModelStore) -> None:
        self.name, self.files, self.models = name, find_model(name), model_store
        self.config = read_config(self.files)

    def fingerprint(self) -> dict[str, str]:
        return self.files.identity | self.models.runtime.fingerprint()

    def model(self) -> "Model":
        return self.models.model(self.files)
