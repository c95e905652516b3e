"""Which preset made a split. A manifest has the settings and not the name, so it is told from those."""

from collections.abc import Sequence
from typing import NamedTuple

from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.records.settings import PRESETS, Settings


class Preset(NamedTuple):
    name: str
    other_flags: list[str]  # those of the settings that it does not account for
    command: list[str]  # the recorded one, with `--preset` in place of the flags that it stands for


def preset_of(info: ConfigInfo) -> Preset:
    """Of the presets whose settings the split has, the one that accounts for the most."""
    default = Settings().published()
    changed = {key: value for key, value in info.settings.items() if value != default.get(key)}
    presets = {name: Settings(preset=name).changed() for name in PRESETS}
    fitting = [name for name, settings in presets.items() if settings.items() <= changed.items()]
    name = max(fitting, key=lambda name: len(presets[name]))
    command = _without(info.command, [_flag(key) for key in presets[name]])
    return Preset(
        name,
        [_flag(key) for key in changed if key not in presets[name]],
        [*command, "--preset", name] if command and presets[name] else command,
    )


def _flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _without(command: Sequence[str], flags: Sequence[str]) -> list[str]:
    kept, flag = [], ""
    for word in command:
        flag = word if word.startswith("--") else flag
        if flag not in flags:
            kept.append(word)
    return kept
