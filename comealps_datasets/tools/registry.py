"""Finding a resolver or an aligner by name: one of ours, or one that a package adds by entry point."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from comealps_datasets.records.errors import ModelError, unknown


@dataclass(frozen=True)
class Registry:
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
            step: str | None = getattr(self._load(name), "missing", lambda: None)()
        except ModelError as error:
            return str(error)
        return step

    def make(self, spec: str, **options: str) -> Any:
        """The tool, given its argument and those of `options` that its constructor names."""
        tool = self._load(self.name_of(spec))
        wanted = {key: value for key, value in options.items() if key in inspect.signature(tool).parameters}
        return tool(spec.partition(":")[2] or None, **wanted)


def _key(name: str) -> str:
    return name.strip().lower().replace("-", "").replace("_", "")
