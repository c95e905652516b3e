"""What is known of one language: our record of it in lists/, and what a user's file adds."""

import json
import logging
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property, reduce
from hashlib import sha256
from pathlib import Path
from typing import Any

from comealps_datasets.languages.codes import language_code
from comealps_datasets.languages.keys import Record, Table, WordClasses
from comealps_datasets.languages.upgrade import upgrade
from comealps_datasets.languages.word_lists import Forms, Words, folded
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.validated import validated

logger = logging.getLogger(__name__)

FORMATS = {1: WordClasses, 2: Record, 3: Record}
SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("lists").glob("*.toml"))}

Records = Sequence[tuple[str, WordClasses]]  # each with its language's code


class Language(Record):
    code: str
    digest: str = ""  # of what a user's word lists add
    cut_as: "Language | None" = None  # if text is cut by another record than this

    @cached_property
    def pronouns(self) -> Forms:
        return Forms(self.first_person | self.second_person | self.third_person | self.other_pronouns)

    @cached_property
    def function_words(self) -> Forms:
        return Forms(self.articles | self.adpositions | self.conjunctions | self.auxiliaries | self.particles)

    @cached_property
    def _persons(self) -> dict[str, int]:
        """A form of several persons has the lowest."""
        persons = {3: self.third_person, 2: self.second_person, 1: self.first_person}
        return {form: person for person, forms in persons.items() for form in forms}

    def person(self, form: str) -> int | None:
        """1, 2 or 3 for a personal, possessive or reflexive pronoun."""
        return self._persons.get(folded(form))

    def is_pronoun(self, form: str) -> bool:
        return form in self.pronouns

    def is_closed_class(self, form: str) -> bool:
        return self.is_pronoun(form) or form in self.function_words


def language_of(code: str, own: Records = ()) -> Language:
    """Our record of a language, which may be empty, together with what the user's `own` add to it."""
    ours = shipped(language_code(code))
    added = [record for lang, record in own if lang == ours.code]
    if not added:
        return ours
    # Format 1 promised that a user's lists do not change how text is cut.
    cut_as = None if isinstance(added[0], Record) else ours
    return reduce(_extended, added, ours).model_copy(update={"cut_as": cut_as, "digest": digest_of(added)})


def digest_of(records: Sequence[Table]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, Table):
            return {key: getattr(value, key) for key in value.model_fields_set}
        return value.text if isinstance(value, Words) else sorted(value)

    return sha256(json.dumps(records, default=plain, sort_keys=True).encode()).hexdigest()[:16]


@cache
def shipped(code: str) -> Language:
    """Any `code` will do, even an empty one."""
    path = SHIPPED.get(code)
    record = parse_records(path.read_text("utf-8"), path)[0][1] if path else Record()
    return Language.model_construct(code=code, **dict(record))


def _extended(ours: Any, theirs: Any) -> Any:
    """Words and patterns are added to ours. A choice takes the place of ours."""
    if isinstance(ours, Table):
        values = {key: getattr(ours, key) for key in type(ours).model_fields}
        given = {key: getattr(theirs, key) for key in theirs.model_fields_set}
        return ours.model_construct(ours.model_fields_set | set(given), **_extended(values, given))
    if isinstance(ours, dict):
        return ours | {key: _extended(ours[key], new) if key in ours else new for key, new in theirs.items()}
    if isinstance(ours, tuple):
        return tuple(dict.fromkeys(ours + theirs)) if theirs else ()
    if isinstance(ours, Forms):
        return Forms(ours | theirs)
    return ours | theirs if isinstance(ours, Words) else theirs


def parse_records(text: str, path: Path) -> Records:
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a TOML file of word lists: {error}") from None
    version = tables.pop("format", 1)
    if version not in list(FORMATS):
        raise InputError(f"{path}: this release reads word lists with format = 1 to 3 only")
    if version == 2 and (retired := [key for table in tables.values() for key in upgrade(table)]):
        logger.info(
            "%s: the analyser does the work of these keys, so they are ignored: %s",
            path,
            ", ".join(dict.fromkeys(retired)),
        )
    try:
        records = [_record(tag, table, FORMATS[version]) for tag, table in tables.items()]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not any(record.model_fields_set for _, record in records) and not (version == 2 and retired):
        raise InputError(f'{path} has no word lists; write, for example, [uk] and then third_person = "він"')
    return records


def _record(tag: str, table: object, model: type[WordClasses]) -> tuple[str, WordClasses]:
    if not isinstance(table, dict):
        raise InputError(f"{tag!r} must stand under the heading of its language, such as [uk]")
    if newer := [key for key in table if key in Record.model_fields and key not in model.model_fields]:
        raise InputError(f"[{tag}]: the key {newer[0]!r} needs format = 3 as the file's first line")
    return language_code(tag), validated(model, table, f"[{tag}]")
