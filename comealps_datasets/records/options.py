"""An option is one field of a pydantic model: a flag, a key of `config.json` and a keyword argument."""

from os import PathLike
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str | int | PathLike) else value)


def option(default: Any, metavar: str, help: str, *, flag: str | None = None, **constraints: Any) -> Any:
    """A `bool` is a switch. A `tuple`'s flag may repeat; with `FILE...` as `metavar`, it takes several."""
    return Field(default, title=metavar, description=help, serialization_alias=flag, **constraints)


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def flags(cls) -> dict[str, str]:
        """By the field of each option, its flag as `config.json` spells it."""
        return {name: f.serialization_alias or name for name, f in cls.model_fields.items() if f.description}
