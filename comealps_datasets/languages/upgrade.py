"""A record of format 2, as format 3 has it."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from comealps_datasets.languages.keys import Agreement, Function

# The keys that the analyser has made needless.
_RETIRED = (
    *("adverbs", "bound_reflexives", "demonstrative_determiners", "indefinites", "names_with_articles"),
    *("object_pronouns", "possessive_clitics", "pronouns_for_any_person", "subject_pronouns"),
    *("dropping.hosts", "models.span_model", "models.span_schemes"),
)
_TABLES = ("pronouns", "nouns", "endings", "determiners", "paradigms")
_FUNCTIONS = {"nom": "subject", "acc": "object"}


def upgrade(table: Any) -> Iterator[str]:
    """Changes `table`, and gives the keys that it drops. What is malformed is left for validation to name."""
    if not isinstance(table, dict):
        return
    for name in _RETIRED:
        inner, _, key = name.rpartition(".")
        holder = table.get(inner) if inner else table
        if isinstance(holder, dict) and holder.pop(key, None) is not None:
            yield name
    new: dict[str, Any] = {}
    for section in [name for name in ("agreement", "evaluation") if isinstance(table.get(name), dict)]:
        old = table.pop(section)
        for group in ("lists", "tables"):
            old |= old.pop(group) if isinstance(old.get(group), dict) else {}
        for key, value in old.items():
            if key in _TABLES and isinstance(value, dict):
                _add_rows(key, value, new.setdefault("nouns" if key == "endings" else key, {}))
            elif key in Agreement.model_fields:
                new[key] = value
            else:
                yield f"{section}.{key}"
    if new:
        table["agreement"] = new


def _add_rows(key: str, rows: dict[str, Any], new: dict[str, list[str]]) -> None:
    for name, value in rows.items():
        words = " ".join(map(str, value if isinstance(value, list) else [value])).replace(",", " ").split()
        if key == "paradigms":
            name = _FUNCTIONS.get(function := name.partition(" ")[0], function)
            name = name if name in get_args(Function) else "governed"
        elif key == "determiners":
            name = re.sub(r"\.(nom|acc|dat|gen)\b", "", name)
        new.setdefault(name, []).append(" ".join(f"*{word}" if key == "endings" else word for word in words))
