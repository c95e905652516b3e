"""The headword resolver on its own: a CoNLL or text file in, CorefUD out."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from textwrap import shorten

from comealps_datasets.corpus.gold.conllu import format_side, is_conll, read_conll, replace_entities
from comealps_datasets.corpus.lines import read_lines
from comealps_datasets.corpus.pairs import MAX_DOCUMENT_CHARACTERS, clean_segment, storable
from comealps_datasets.corpus.parallel.identification import guess_language
from comealps_datasets.languages.codes import language_code
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.catalogue import default_model, find_model, read_config
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.cache import constant
from comealps_datasets.pipeline.workers import map_in_workers
from comealps_datasets.records.document import Sentences, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.treebank import Entity, TreebankDocument
from comealps_datasets.system.batching import batched
from comealps_datasets.text.segmentation import segment
from comealps_datasets.text.speakers import Turn, turns, with_labelled_speakers
from comealps_datasets.tools.headword import HeadwordTool

_SAMPLE_WORDS = _BATCH_WORDS = 2_000
_WORKER_BYTES = 2_000_000_000  # enough for the largest of our models
_SUFFIX = re.compile(r"\.[a-z][a-z0-9_]*\Z", re.IGNORECASE)


def resolve(
    path: str | Path,
    *,
    model: str | None = None,
    scheme: str | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    device: str = "auto",
    precision: str = "auto",
    workers: int | None = None,
) -> str:
    """Resolve the coreference in a file. For strings, use `CoreferenceResolver`.

    Args:
        path: CoNLL-U or CoNLL-2012, of which only the words are read; or plain text, which is one
            document with a sentence or a paragraph on each line.
        model: One of `comealps list`, a folder or a Hub id; by default the language's.
        scheme: The annotation scheme to follow, among those that the model has learnt.
        lang: The text's language; by default that of `scheme`, or else told from its words.
        encoding: Of the file; by default UTF-8.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32`, `bf16` or `int8`.
        workers: How many processes; by default one for each core, if there are enough documents.

    Returns:
        The file as CorefUD, with the model's chains in place of any that it had.

    Example:
        >>> Path("story.conllu").write_text(resolve("story.txt"), encoding="utf-8")
    """
    # Unlike `Path.exists`, this takes a string that is too long for a file's name.
    if isinstance(path, str) and not os.path.exists(path) and not _SUFFIX.search(path):  # noqa: PTH110
        raise InputError(
            f"there is no file {shorten(path, 60)!r}; to resolve a string, call CoreferenceResolver()(text)"
        )
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a pipe; give one CoNLL-U, CoNLL-2012 or text file")
    lines = None if is_conll(path.name, read_lines(path, encoding)) else _text_lines(path, encoding)
    if lines is None:
        words = [node.form for written in read_conll(path, encoding) for node in written.unannotated().nodes]
    else:
        words = re.findall(r"\w+", " ".join(lines))
    lang = language_code(lang) if lang else _language(words[:_SAMPLE_WORDS], model, scheme)
    tool = HeadwordTool(
        model or _default_model(lang, scheme), scheme, language_of(lang), ModelStore(device, precision)
    )
    if lines is None:
        find = partial(document_entities, tool, workers=workers)
        return storable(replace_entities(path, find, encoding))  # ids hold its name
    side = segment(with_labelled_speakers(Side(lang, lines), language_of(lang)))
    (entities,) = _entities(tool, [side.sentence_forms], list(turns(side)))
    return format_side(storable(path.stem), side, entities)


def document_entities(
    tool: HeadwordTool, documents: Iterable[TreebankDocument], workers: int | None = None
) -> Iterator[tuple[Entity, ...]]:
    """Of each document, in order."""
    texts = (document.sentence_forms for document in documents)
    some = batched(texts, lambda text: sum(map(len, text)), _BATCH_WORDS)
    count = 1 if tool.models.is_on_gpu else workers
    return chain.from_iterable(map_in_workers(_entities, some, tool, constant(tool), count, _WORKER_BYTES))


def _entities(
    tool: HeadwordTool, texts: Sequence[Sentences], spoken: Sequence[Turn] = ()
) -> list[tuple[Entity, ...]]:
    from comealps_datasets.models.headword.model import as_entities

    return [as_entities(tool.linked(output, spoken).chains) for output in tool.run_network(texts)]


def _text_lines(path: Path, encoding: str | None) -> tuple[str, ...]:
    lines, size = [], 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        lines.append(clean_segment(line, f"{path}, line {number:,}"))
        size += len(line)
        if size > MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"{path} is past the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it")
    if not any(lines):
        raise InputError(f"{path} is empty")
    return tuple(filter(None, lines))


def _language(words: Sequence[str], model: str | None, scheme: str | None) -> str:
    names = [model] if model else ["headword-en", "headword-multi"]
    schemes = [item for name in names for item in read_config(find_model(name)).schemes.items()]
    asked = [known.lang for name, known in schemes if name.casefold() == (scheme or "").casefold()]

    guess = guess_language([" ".join(words)])
    likeliest = max((known.lang for _, known in schemes), key=lambda lang: guess.probabilities.get(lang, 0.0))
    return asked[0] if asked else guess.confident_language or likeliest


def _default_model(lang: str, scheme: str | None) -> str:
    name = default_model(lang)
    if scheme is None or scheme.casefold() in read_config(find_model(name)).schemes:
        return name
    other = "headword-multi" if name == "headword-en" else "headword-en"
    return other if scheme.casefold() in read_config(find_model(other)).schemes else name
