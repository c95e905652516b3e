"""The models of one pipeline, each loaded on first use and once, however many tools and threads ask."""

from collections.abc import Callable, Hashable
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar, cast

from comealps_datasets.models.catalogue import read_config
from comealps_datasets.models.files import ModelFiles

if TYPE_CHECKING:
    from comealps_datasets.models.encoders.base import Encoder
    from comealps_datasets.models.encoders.runtime import Runtime
    from comealps_datasets.models.encoders.subwords import Subwords
    from comealps_datasets.models.model import Model

T = TypeVar("T")

# One model loads at a time: loading takes several times the memory that the model then keeps.
_LOADING = RLock()


class ModelStore:
    """It refers to no tool: in a cycle with one, a model would outlive its config into the next."""

    def __init__(self, device: str = "auto", precision: str = "auto") -> None:
        self.device, self.precision = device, precision
        self._loaded: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[type["ModelStore"], tuple[str, str]]:
        """Another process loads the models itself."""
        return ModelStore, (self.device, self.precision)

    @cached_property
    def runtime(self) -> "Runtime":
        from comealps_datasets.models.encoders.runtime import choose_runtime

        return choose_runtime(self.device, self.precision)

    @property
    def is_on_gpu(self) -> bool:
        return self.device != "cpu" and self.runtime.device.type != "cpu"

    def encoder(
        self, files: ModelFiles, layers: int, update: ModelFiles | None = None
    ) -> tuple["Encoder", "Subwords"]:
        """The first `layers` of a pretrained encoder, ready to run, and its vocabulary."""
        from comealps_datasets.models.encoders.loading import load_encoder
        from comealps_datasets.models.encoders.subwords import Subwords
        from comealps_datasets.models.encoders.update import apply_update

        def load() -> tuple["Encoder", Subwords]:
            subwords, encoder = Subwords(files), load_encoder(files, layers)
            if update:
                apply_update(update, encoder)
            encoder.prepare(self.runtime, subwords.calibration())
            return encoder, subwords

        return self._once((files, layers, update), load)

    def model(self, files: ModelFiles) -> "Model":
        """One that `comealps train` made: a `HeadwordModel` if it resolves."""
        from comealps_datasets.models.headword.model import HeadwordModel
        from comealps_datasets.models.model import Model

        return self._once(
            files, lambda: (HeadwordModel if read_config(files).schemes else Model).load(files, self.runtime)
        )

    def _once(self, key: Hashable, load: Callable[[], T]) -> T:
        if key not in self._loaded:
            with _LOADING:
                if key not in self._loaded:
                    self._loaded[key] = load()
        return cast(T, self._loaded[key])
