"""Finding a resolver or an aligner by name: one of ours, or one that a package adds by entry point."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Generic, TypeVar, cast

from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.errors import InputError, ModelError, unknown
from comealps_datasets.records.settings import without_folders
from comealps_datasets.tools.protocols import Installable

T = TypeVar("T")


@dataclass(frozen=True)
class Registry(Generic[T]):
    kind: str
    group: str
    own: Mapping[str, str]  # name -> "module:Class"
    aliases: Mapping[str, str]

    def _points(self) -> dict[str, EntryPoint]:
        points = {name: EntryPoint(name, value, self.group) for name, value in self.own.items()}
        for point in entry_points(group=self.group):
            points.setdefault(point.name, point)
        return points

    def names(self) -> list[str]:
        return list(self._points())

    def name_of(self, spec: str) -> str:
        """The registered name in `NAME` or `NAME:ARGUMENT`, however it is spelt."""
        given = spec.partition(":")[0]
        known = {_key(name): name for name in self.names()} | dict(self.aliases)
        if _key(given) not in known:
            raise unknown(self.kind, given, self.names())
        return known[_key(given)]

    def _load(self, name: str) -> Any:
        point = self._points()[name]
        try:
            return point.load()
        except (ImportError, AttributeError) as error:
            raise ModelError(f"the {self.kind} {name!r} ({point.value}) cannot be loaded: {error}") from error

    def missing(self, name: str) -> str | None:
        """The step that would install the tool, or None if it is ready."""
        try:
            tool = self._load(name)
            return tool.missing() if isinstance(tool, Installable) else None
        except ModelError as error:
            return str(error)

    def make(self, spec: str, store: ModelStore, **options: Any) -> T:
        """The tool, given its argument and whichever of the rest its constructor names."""
        tool = self._load(self.name_of(spec))
        options |= {"model_store": store, "device": store.device, "precision": store.precision}
        wanted = {key: value for key, value in options.items() if key in inspect.signature(tool).parameters}
        return cast(T, tool(spec.partition(":")[2] or None, **wanted))

    def make_all(self, specs: Iterable[str], store: ModelStore, **options: Any) -> dict[str, T]:
        """Each tool under the name that a dataset gives it."""
        named: dict[str, str] = {}
        for spec in specs:
            argument = spec.partition(":")[2]
            name = without_folders(self.name_of(spec) + (f":{argument}" if argument else ""))
            if spec in named.values() or (name in named and not argument):
                raise InputError(f"the {self.kind} {spec!r} is named twice")
            named[f"{name} ({len(named) + 1})" if name in named else name] = spec
        return {name: self.make(spec, store, **options) for name, spec in named.items()}


def _key(name: str) -> str:
    return name.strip().lower().replace("-", "").replace("_", "")
