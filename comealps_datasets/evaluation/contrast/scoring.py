"""The order of a contrastive evaluation's steps: make the items, score them, count."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.views.links import check_min_reliability
from comealps_datasets.evaluation.bootstrap import RESAMPLES, SEED, check_sampling
from comealps_datasets.evaluation.contrast.items import ContrastiveSet
from comealps_datasets.evaluation.contrast.results import Contrast, Run, accuracies, outcomes
from comealps_datasets.evaluation.contrast.scores import Scores, model_scores, named_scores, read_scores
from comealps_datasets.evaluation.filters import Filters
from comealps_datasets.evaluation.translation.signature import digest, joined
from comealps_datasets.evaluation.translators.task import Task
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import InputError


class _Scored(NamedTuple):
    name: str
    values: list[list[float]]  # of each item's candidates
    signed: dict[str, object]


def contrast(
    config: str,
    *,
    model: str | Path | Sequence[str | Path] | None = None,
    scores: Scores | Sequence[Scores] | None = None,
    dataset: str | Path = "comealps",
    split: str = "test",
    subset: str | None = None,
    context: int | Sequence[int] = 0,
    separator: str = "",
    prefix: str | None = None,
    prompt: str | Path | None = None,
    hard: bool = False,
    limit: int | None = None,
    pronouns: str | Iterable[str] | None = None,
    min_distance: int = 0,
    min_reliability: float = 0.0,
    word_lists: str | Path | None = None,
    device: str = "auto",
    precision: str = "auto",
    cache: bool = True,
    resamples: int = RESAMPLES,
    seed: int = SEED,
    progress: bool = False,
) -> Contrast:
    """Test how often a system prefers the reference to the same with a pronoun of a wrong gender.

    Each model runs with each size of context, and each run is tested against the first.

    Args:
        config: The config to make the items of.
        model: Hugging Face encoder-decoder or decoder-only models, by id or folder.
        scores: Instead of a model, files or lists with a log-probability for each candidate of the
            `contrastive` export with the same `hard` and `limit`, whatever the filters keep.
        dataset: A folder, or a dataset on the Hub.
        split: The split to read.
        subset: Only the documents of this subset.
        context: How many earlier segments a model reads.
        separator: The model's token between segments.
        prefix: Text before the source; by default the task's, in the model's config.
        prompt: A file with the model's input, in which `{source}` stands for the text.
        hard: Only the hard cases.
        limit: A fixed sample of so many items, which the filters then choose among.
        pronouns: Only these English pronouns.
        min_distance: Only pronouns so many sentences or more after their noun.
        min_reliability: Only pronouns whose link is rated so or higher.
        word_lists: A file of language records that extend ours.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: Of the models: `auto`, `fp32` or `bf16`.
        cache: Keep parses and the models' scores for later runs.
        resamples: Of the bootstrap.
        seed: Of the bootstrap.
        progress: Show progress bars.

    Returns:
        The first run's accuracies, and in `systems` those of every run.

    Example:
        >>> result = contrast("iwslt17-en-de", model="HuggingFaceTB/SmolLM2-135M", context=[0, 2], hard=True)
        >>> result.systems[1].delta, result.systems[1].p
    """
    models = list(dict.fromkeys(map(str, [model] if isinstance(model, str | Path) else model or ())))
    sizes = list(dict.fromkeys(context if isinstance(context, Iterable) else [context])) or [0]
    if bool(models) == (scores is not None):
        raise InputError("name either a model with --model or a file of log-probabilities with --scores")
    if scores is not None and (any(sizes) or separator or prefix or prompt):
        raise InputError(
            "--context, --prompt, --prefix and --separator are for a model; leave them out with --scores"
        )
    if min(sizes) < 0:
        raise InputError(f"--context is a number of segments, and cannot be {min(sizes)}")
    check_sampling(resamples, seed)
    stored = StoredDataset(dataset)
    test_set = ContrastiveSet(
        stored, config, split, word_lists, hard=hard, limit=limit, device=device, cache=cache
    )
    filters = Filters.of(pronouns, min_distance, min_reliability)
    ratings = (m.reliability for row in stored.documents(config, split) for m in row.source_mentions)
    check_min_reliability(min_reliability, ratings, config)
    documents = list(stored.documents(config, split, subset))
    task = Task.of(config, documents[0], prompt, prefix, separator)
    for name in models:  # a slip in the last name should not wait for the first model's results
        ModelFiles(name).path("config.json")
    everything, left_out = test_set.select(documents)
    kept = [n for n, item in enumerate(everything) if filters.keeps(item.mention, item.distance)]
    items = [everything[n] for n in kept]
    if not items:
        why = " that the filters keep" if everything else ": no pronoun of its reference can change gender"
        raise InputError(f"{config} has no {'hard ' * hard}contrastive item{why}")

    def by_model(name: str) -> Iterator[_Scored]:
        from comealps_datasets.evaluation.translators.loading import load_translator

        translator = load_translator(name, task, device, precision, Cache("default" if cache else None))
        identity = translator.fingerprint()
        signed = {"model": f"{identity['model']}.{digest([identity, translator.wording])}"}
        signed |= {key: identity[key] for key in ("revision", "precision")}
        for size in sizes:
            label = f"{name}, context {size}" if len(sizes) > 1 else name
            values = tqdm(
                model_scores(translator, items, size), label, len(items), disable=None if progress else True
            )
            yield _Scored(label, list(values), {**signed, "context": size})

    scored = [run for name in models for run in by_model(name)]
    for name, given in named_scores(scores) if scores is not None else ():
        values = read_scores(given, everything)
        scored.append(_Scored(name, [values[n] for n in kept], {}))
    fields = {
        "config": config,
        "split": split,
        "subset": subset,
        "hard": "yes" if hard else None,
        "limit": limit,
    }
    fields |= filters.given() | {"items": digest([item.as_dict() for item in items])}
    found = [outcomes(items, run.values) for run in scored]
    runs = [
        Run(
            name=run.name,
            **accuracies(own, None if own is found[0] else found[0], resamples, seed),
            ties=sum(correct == max(incorrect) for correct, *incorrect in run.values),
            signature=joined({**fields, **run.signed, "resamples": resamples, "seed": seed}),
        )
        for run, own in zip(scored, found, strict=True)
    ]
    return Contrast(**vars(runs[0]), systems=tuple(runs), left_out=left_out)
