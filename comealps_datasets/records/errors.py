"""The errors that a user can act on. Each message is one line: the cause, the place, the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class ComealpsError(Exception):
    """The base of every error that a user can act on. The command line shows it without a traceback.

    Example:
        >>> try:
        ...     load("iwslt17-en-xx")
        ... except ComealpsError as error:
        ...     print(error)
    """


class InputError(ComealpsError, ValueError):
    """A file, a setting or an argument is not what it must be."""


class ModelError(ComealpsError):
    """A model or an outside tool is missing, damaged or failed."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a name that is not among `known`, which it lists, the nearest first."""
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return InputError(f"unknown {kind} {name!r}{hint}; choose from: {', '.join(choices) or 'none'}")
