"""A headword model as a tool: named and fingerprinted at once, loaded when it is first needed."""

from functools import cached_property
from typing import TYPE_CHECKING

from comealps_datasets.models.headword.catalogue import choose_scheme, find_model, read_config
from comealps_datasets.models.lazy import Lazy

if TYPE_CHECKING:
    from comealps_datasets.models.encoders.runtime import Runtime
    from comealps_datasets.models.headword.model import HeadwordModel


class HeadwordTool:
    concurrent = True

    def __init__(self, name: str, scheme: str | None, lang: str | None, device: str, precision: str) -> None:
        self.files = find_model(name)
        self.config = read_config(self.files)
        self.scheme = choose_scheme(self.config, scheme, lang)
        self._asked = device, precision
        self._model: Lazy[HeadwordModel] = Lazy()

    @cached_property
    def _runtime(self) -> "Runtime":
        from comealps_datasets.models.encoders.runtime import choose_runtime

        return choose_runtime(*self._asked)

    def fingerprint(self) -> dict[str, str]:
        return self.files.identity | self._runtime.fingerprint() | {"scheme": self.scheme}

    def model(self) -> "HeadwordModel":
        return self._model.get(self._load)

    def _load(self) -> "HeadwordModel":
        from comealps_datasets.models.headword.model import HeadwordModel

        return HeadwordModel.load(self.files, self._runtime)
