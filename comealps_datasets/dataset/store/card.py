"""The dataset card: the metadata that `datasets` and the Hub read, and prose from the templates in cards/."""

import json
import re
import shlex
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import jinja2
import pyarrow as pa
import yaml
from langcodes import Language

from comealps_datasets.corpus.parallel.options import NO_TARGET
from comealps_datasets.dataset.schema.features import COLUMNS, fields_of, schema
from comealps_datasets.dataset.schema.manifest import CONFIG_NAME, DATA, ConfigInfo, Form, Manifest
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store.licenses import CorpusNotes, credits, known_corpora, license_metadata
from comealps_datasets.dataset.store.quality import figures_for
from comealps_datasets.records.document import Mention, SourceMention, UnlinkedPronoun, Zero
from comealps_datasets.records.errors import InputError

CARD = "README.md"
MANIFESTS_KEY = "comealps_manifests"  # in the card's metadata; it also marks the card as ours
CODE_KEY = "comealps_code"  # there too: what `pip install` takes
CARDS = files("comealps_cards")
_PREFERRED_DEFAULT = "wmt24pp-en-fr"
# With seventy configs, PyYAML without libyaml takes a second for each.
_LOADER, _DUMPER = (getattr(yaml, f"C{name}", getattr(yaml, name)) for name in ("SafeLoader", "SafeDumper"))
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B")


def read_card(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="ignore")  # a cut may fall inside a character


def split_card(card: str) -> tuple[dict[str, Any], str]:
    """The metadata and the prose of a card. One without well-formed metadata is all prose."""
    block = re.match(r"\s*---\n(.*?)\n---[ \t]*(?:\n|$)", card, re.DOTALL)
    try:
        metadata = block and yaml.load(block[1], _LOADER)
    except yaml.YAMLError:
        return {}, card
    return (metadata, card[block.end() :]) if block and isinstance(metadata, dict) else ({}, card)


@lru_cache(maxsize=1)  # a writer asks several times, and YAML is slow
def listed_manifests(card: str) -> dict[str, str] | None:
    """The paths of the manifests that count, by config. None if the card is not one of ours."""
    paths = split_card(card)[0].get(MANIFESTS_KEY)
    pattern = rf"{DATA}/{CONFIG_NAME}/manifest-\w+\.json"
    if isinstance(paths, list) and all(re.fullmatch(pattern, str(path)) for path in paths):
        return {path.split("/")[1]: path for path in paths}
    return None


def not_our_card(location: object) -> InputError:
    return InputError(
        f"{location}/{CARD} is not the card of a COME-ALPs dataset; name another place, or move it away"
    )


def with_entries(card: str, earlier: str, manifests: Mapping[str, str]) -> str:
    """`card`, listing also the configs whose `manifests` cannot be read, as the `earlier` card did."""
    (metadata, prose), old = split_card(card), split_card(earlier)[0]
    for key in ("configs", "dataset_info"):
        kept = (entry for entry in old.get(key, ()) if entry.get("config_name") in manifests)
        metadata[key] += [{k: v for k, v in entry.items() if k != "default"} for entry in kept]
    metadata[MANIFESTS_KEY] += manifests.values()
    return _front_matter(metadata) + prose


def _front_matter(metadata: Mapping[str, Any]) -> str:
    return f"---\n{yaml.dump(metadata, Dumper=_DUMPER, sort_keys=False)}---\n"


@dataclass(frozen=True)
class _Part:
    """One split of one config, as the template sees it."""

    config: str
    split: str
    info: ConfigInfo
    statistics: Statistics
    form: Form
    version: int  # of its format

    @property
    def label(self) -> str:
        return f"`{self.config}` ({self.split})"

    @property
    def language(self) -> str:
        """The name of the target's."""
        code = self.info.target_lang
        return "no target" if code == NO_TARGET else Language.get(code).display_name()

    @property
    def making(self) -> str:
        """Equal for the splits that were annotated in the same way."""
        return json.dumps(
            [self.preset, self.other_flags, self.info.settings, self.info.tools], sort_keys=True
        )

    @property
    def preset(self) -> str:
        return dict(pairwise(self.info.command)).get("--preset", "default")

    @property
    def source_files(self) -> list[str]:
        return [
            name for flag, name in pairwise(self.info.command) if flag == "--file-source" and name != "HIDDEN"
        ]

    @property
    def other_flags(self) -> list[str]:
        """Those of the settings that it was given beside its preset."""
        flags = {f"--{key.replace('_', '-')}" for key in self.info.settings}
        return [word for word in dict.fromkeys(self.info.command) if word in flags]


def render_card(
    manifests: Iterable[Manifest], repo_id: str | None = None, code_url: str | None = None
) -> str:
    """The README of a folder, or of `repo_id` on the Hub. It depends on nothing but the arguments."""
    ordered = sorted(manifests, key=lambda manifest: manifest.name)
    parts = [
        _Part(manifest.name, name, split.info, split.statistics, split.form, manifest.format_version)
        for manifest in ordered
        for name, split in sorted(manifest.splits.items())
    ]
    stand_off = {part.config for part in parts if part.form != "text"}
    example = min(
        parts, key=lambda p: (p.config in stand_off, p.config != _PREFERRED_DEFAULT, p.info.corpus == "demo")
    )
    default = None if example.config in stand_off else example.config
    figures = _grouped(parts, _figures)
    prose = _template().render(
        parts=parts,
        corpora=_grouped(parts, lambda part: (_corpus_notes(part.info), part.info.license)),
        offers=_grouped(parts, lambda part: (_corpus_notes(part.info).title, part.config not in stand_off)),
        makings=_grouped(parts, lambda part: part.making).values(),
        measured={key: own for key, own in figures.items() if not isinstance(key, str)},
        unmeasured={key: own for key, own in figures.items() if isinstance(key, str)},
        get_commands=dict.fromkeys(_get_command(part, repo_id) for part in parts if part.form != "text"),
        example=example,
        default=default,
        repo_id=repo_id,
        code_url=code_url,
        known_corpora=known_corpora(),
        columns=COLUMNS,
        fields={
            record.__name__: fields_of(record) for record in (Mention, SourceMention, Zero, UnlinkedPronoun)
        },
    )
    metadata = _metadata(ordered, parts, default) | ({CODE_KEY: code_url} if code_url else {})
    return f"{_front_matter(metadata)}\n{prose}"


def _grouped(parts: Iterable[_Part], key: Callable[[_Part], Hashable]) -> dict[Hashable, list[_Part]]:
    groups: dict[Hashable, list[_Part]] = {}
    for part in parts:
        groups.setdefault(key(part), []).append(part)
    return groups


def _metadata(manifests: Sequence[Manifest], parts: Sequence[_Part], default: str | None) -> dict[str, Any]:
    languages = {lang for part in parts for lang in (part.info.source_lang, part.info.target_lang)}
    languages.discard(NO_TARGET)
    documents = sum(part.statistics.documents for part in parts)
    versions = {manifest.format_version for manifest in manifests}
    features = {v: _yaml_type(pa.struct(schema(v)))["struct"] for v in versions}  # YAML writes each only once
    return {
        "pretty_name": "COME-ALPs",
        "annotations_creators": ["machine-generated"],
        "language_creators": ["found"],
        "language": sorted({lang.partition("-")[0] for lang in languages}),
        **license_metadata(part.info for part in parts),
        "multilinguality": ["translation"],
        "size_categories": [_SIZES[max(len(str(documents)) - 3, 0)]],
        "task_categories": ["translation", "token-classification"],
        "task_ids": ["coreference-resolution"],
        "tags": ["coreference", "document-level", "parallel-corpus"],
        "configs": [
            {
                "config_name": manifest.name,
                **({"default": True} if manifest.name == default else {}),
                # `datasets` keys its cache on this, and not on the content of the files.
                "description": f"Content digest {manifest.digest}",
                "data_files": [
                    {"split": name, "path": manifest.paths(name)} for name in sorted(manifest.splits)
                ],
            }
            for manifest in manifests
        ],
        "dataset_info": [
            {
                "config_name": manifest.name,
                **{
                    key: text
                    for key, text in credits(s.info for s in manifest.splits.values()).items()
                    if text
                },
                "features": features[manifest.format_version],
                "splits": [
                    {"name": name, "num_bytes": split.num_bytes, "num_examples": split.statistics.documents}
                    for name, split in sorted(manifest.splits.items())
                ],
            }
            for manifest in manifests
        ],
        MANIFESTS_KEY: [manifest.path for manifest in manifests],
    }


def _yaml_type(arrow: pa.DataType) -> dict[str, Any]:
    """A type as cards spell it. `datasets` can write this too, but only through a private method."""
    if pa.types.is_struct(arrow):
        return {"struct": [{"name": field.name, **_yaml_type(field.type)} for field in arrow]}
    if pa.types.is_list(arrow):
        item = _yaml_type(arrow.value_type)
        return {"list": item.get("dtype") or item.get("struct") or item}
    return {"dtype": "float64" if pa.types.is_float64(arrow) else str(arrow)}


def _corpus_notes(info: ConfigInfo) -> CorpusNotes:
    return known_corpora().get(info.corpus) or CorpusNotes(
        title=_text(info.name if info.corpus == "custom" else info.corpus),
        description=_text(info.description or "No description was given."),
        citation=info.citation or "",
    )


def _get_command(part: _Part, repo_id: str | None) -> str:
    command = f"comealps get {part.config}" + (f" --from {repo_id}" if repo_id else "")
    if part.info.corpus == "custom":
        target = "" if part.info.target_lang == NO_TARGET else " --file-target TARGET"
        return f"{command} --split {part.split} --file-source SOURCE{target}"
    return command


def _figures(part: _Part) -> tuple[tuple[str, float], ...] | str:
    """Those measured for its language, or why there are none."""
    figures = figures_for(part.info)
    return figures if isinstance(figures, str) else tuple(figures.items())


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (CARDS / name).read_text(encoding="utf-8")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "text": _text,
        "fenced": _fenced,
        "shell": shlex.join,
        "tally": _tally,
        "number": "{:,}".format,
    }
    return environment.get_template("card.md.jinja")


def _text(value: object) -> str:
    """One line of Markdown that shows `value` as it is: no tag, link, heading, list or table cell."""
    line = " ".join(str(value).split())
    return re.sub(r"[\\`*_\[\]<>&|#~$]|^[-+=]|(?<=\d)[.)](?= |$)", r"\\\g<0>", line)


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.strip()}\n{fence}"


def _tally(counts: Mapping[str, int], without: str = "") -> str:
    return (
        ", ".join(f"{_text(name)} {n:,}" for name, n in sorted(counts.items()) if name != without) or "none"
    )
