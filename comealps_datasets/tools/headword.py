"""A headword model as a tool: named and fingerprinted at once, loaded when it is first needed."""

from typing import TYPE_CHECKING

from comealps_datasets.models.headword.catalogue import choose_scheme, find_model, read_config
from comealps_datasets.models.store import ModelStore

if TYPE_CHECKING:
    from comealps_datasets.models.headword.model import HeadwordModel


class HeadwordTool:
    """Without a `model_store` it makes its own, for the device and the precision in `runtime`."""

    concurrent = True

    def __init__(
        self,
        name: str,
        scheme: str | None,
        lang: str | None,
        *runtime: str,
        model_store: ModelStore | None = None,
    ) -> None:
        self.files = find_model(name)
        self.config = read_config(self.files)
        self.scheme = choose_scheme(self.config, scheme, lang)
        self._store = model_store or ModelStore(*runtime)

    def fingerprint(self) -> dict[str, str]:
        return self.files.identity | self._store.runtime.fingerprint() | {"scheme": self.scheme}

    def model(self) -> "HeadwordModel":
        return self._store.headword(self.files)
