"""A user's settings, checked against a pydantic model, with errors of one line."""

import tomllib
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from comealps_datasets.records.errors import InputError, unknown

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], values: Any, where: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes a required one missing; the spelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        *tables, key = problem["loc"] or ("",)
        if problem["type"] == "extra_forbidden":
            for table in tables:
                if isinstance(table, str):
                    model = _table_model(model.model_fields[table].annotation)
            raise InputError(f"{where}: {unknown('key', str(key), model.model_fields)}") from None
        flags = {name: field.serialization_alias for name, field in model.model_fields.items()}
        place = ".".join(flags.get(part) or part for part in map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        given = "" if isinstance(problem["input"], dict) else f", not {problem['input']!r}"
        raise InputError(f"{where}: {place}{': ' * bool(place)}{message}{given}") from None


def validated_toml(model: type[Model], text: str, where: str) -> Model:
    try:
        return validated(model, tomllib.loads(text), where)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{where} is not TOML: {error}") from None


def _table_model(annotation: Any) -> Any:
    return next(iter(get_args(annotation)), annotation)
