"""Coreference in strings: the pipeline, without a translation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from comealps_datasets.api.strings import Placed, placed
from comealps_datasets.languages.codes import language_code
from comealps_datasets.pipeline import batches
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.workers import map_in_workers
from comealps_datasets.records.document import Gender, MentionType, Number, PronounType, SourceMention
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings
from comealps_datasets.records.validated import validated
from comealps_datasets.system.batching import batched
from comealps_datasets.tools.protocols import can_run_in_workers


@dataclass(frozen=True, slots=True)
class TextMention:
    """Offsets are code points into the string as it was given. docs/resolving.md explains the fields."""

    text: str
    start: int
    end: int
    head: str
    head_start: int
    head_end: int
    type: MentionType | None
    pronoun_type: PronounType | None
    gender: Gender | None
    number: Number | None
    reliability: float | None


@dataclass(frozen=True, slots=True)
class Resolution:
    """A string and its chains of two mentions or more. Chains and mentions are in text order."""

    text: str
    chains: list[list[TextMention]]


class CoreferenceResolver:
    """Finds the coreference chains of strings. Its models load at the first call, and nothing is cached.

    Args:
        lang: The texts' language, as an ISO 639 code or a BCP 47 tag.
        preset: `fast`, `default` or `accurate`.
        model: A model in place of the preset's: one of `comealps list`, a folder or a Hub id.
        scheme: The annotation scheme to follow, among those that the model has learnt.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32`, `bf16` or `int8`.

    Example:
        >>> resolver = CoreferenceResolver(lang="en", preset="fast")
        >>> [[mention.text for mention in chain] for chain in resolver("Ida left. She ran.").chains]
        [['Ida', 'She']]
    """

    def __init__(
        self,
        lang: str = "en",
        preset: str = "default",
        *,
        model: str | None = None,
        scheme: str | None = None,
        device: str = "auto",
        precision: str = "auto",
    ) -> None:
        values = {"preset": preset, "device": device, "precision": precision}
        settings = validated(Settings, values | {"method": "merge", "no_cache": True}, "CoreferenceResolver")
        code = language_code(lang)
        if model or scheme:
            own = Pipeline(settings, code, code).settings.coreference[0].partition(":")[2]
            spec = f"headword:{model or own}#{scheme or ''}".removesuffix("#")
            settings = settings.model_copy(update={"coreference": (spec,)})
        self._pipeline = Pipeline(settings, code, code)

    def __call__(self, text: str) -> Resolution:
        """Resolve one document.

        Args:
            text: A string of up to 2,000,000 characters. For several, `pipe` is faster.

        Returns:
            The text and its chains.
        """
        return _resolved(self._pipeline, [placed(text, self._pipeline.source_language.code, "the text")])[0]

    def pipe(self, texts: Iterable[str], *, workers: int | None = None) -> Iterator[Resolution]:
        """Resolve many documents, in batches. It reads only a few batches ahead of what it has given.

        Args:
            texts: Strings, each a document of its own.
            workers: How many processes; by default one for each core, if there is enough text.

        Returns:
            A result for each text, in order.

        Example:
            >>> [len(result.chains) for result in resolver.pipe(["Ida left. She ran.", "It rains."])]
            [1, 0]
        """
        if isinstance(texts, str | bytes):
            raise InputError("pipe takes several strings; for one, call the resolver itself")
        if workers is not None and workers < 1:
            raise InputError(f"workers must be 1 or more, not {workers}")
        pipeline = self._pipeline
        if not all(map(can_run_in_workers, pipeline.tools)) or (
            workers is None and pipeline.models.is_on_gpu
        ):
            workers = 1
        each = (placed(text, pipeline.source_language.code, f"texts[{n}]") for n, text in enumerate(texts))
        some = batched(each, lambda text: batches.size_of(text.document), batches.BATCH_CHARACTERS)
        found = map_in_workers(_resolved, some, pipeline, pipeline.remake, workers, pipeline.memory)
        return (result for batch in found for result in batch)

    # Without its models, for `Dataset.map` and for other processes.
    def __getstate__(self) -> Callable[[], Pipeline]:
        return self._pipeline.remake

    def __setstate__(self, remake: Callable[[], Pipeline]) -> None:
        self._pipeline = remake()


def _resolved(pipeline: Pipeline, texts: Sequence[Placed]) -> list[Resolution]:
    results = []
    documents = batches.annotate(pipeline, [text.document for text in texts]).documents
    for text, document in zip(texts, documents, strict=True):
        chains: dict[str, list[TextMention]] = {}
        for mention in document.source_mentions:
            chains.setdefault(mention.cluster_id, []).append(_mention(mention, text))
        results.append(Resolution(text.text, list(chains.values())))
    return results


def _mention(mention: SourceMention, within: Placed) -> TextMention:
    span, head = within.offsets(mention.span), within.offsets(mention.head)
    return TextMention(
        within.text[slice(*span)],
        *span,
        within.text[slice(*head)],
        *head,
        mention.type,
        mention.pronoun_type,
        mention.gender,
        mention.number,
        mention.reliability,
    )
