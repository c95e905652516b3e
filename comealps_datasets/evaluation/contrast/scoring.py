"""The order of a contrastive evaluation's steps: make the items, score them, count."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.views.links import check_min_reliability
from comealps_datasets.evaluation.bootstrap import RESAMPLES, SEED, check_sampling
from comealps_datasets.evaluation.contrast.items import ContrastiveSet, Item
from comealps_datasets.evaluation.contrast.results import Contrast, accuracies, outcomes
from comealps_datasets.evaluation.contrast.scores import Scores, model_scores, read_scores
from comealps_datasets.evaluation.filters import Filters
from comealps_datasets.evaluation.translation.signature import digest, joined
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import InputError


def contrast(
    config: str,
    *,
    model: str | Path | None = None,
    scores: Scores | None = None,
    dataset: str | Path = "comealps",
    split: str = "test",
    subset: str | None = None,
    context: int = 0,
    separator: str = "",
    prefix: str | None = None,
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
    """How often a Hugging Face seq2seq `model` prefers the reference to the same with a wrong pronoun.

    It reads `context` segments before each. Any other system gives its `scores`: a log-probability for each
    candidate of the `contrastive` export, in its order, whatever the filters keep.
    """
    if (model is None) == (scores is None):
        raise InputError("name either a model with --model or a file of log-probabilities with --scores")
    if scores is not None and (context or separator or prefix):
        raise InputError(
            "--context, --prefix and --separator shape a model's input; leave them out with --scores"
        )
    if context < 0:
        raise InputError(f"--context is a number of segments, and cannot be {context}")
    check_sampling(resamples, seed)
    stored = StoredDataset(dataset)
    test_set = ContrastiveSet(stored, config, split, word_lists)
    filters = Filters.of(pronouns, min_distance, min_reliability, test_set.source)
    ratings = (m.reliability for row in stored.documents(config, split) for m in row.source_mentions)
    check_min_reliability(min_reliability, ratings, config)
    answers = [each for row in stored.documents(config, split, subset) for each in test_set.items(row)]
    everything = [each for each in answers if isinstance(each, Item)]
    kept = [n for n, item in enumerate(everything) if filters.keeps(item.mention, item.distance)]
    items = [everything[n] for n in kept]
    if not items:
        which = (
            " that the filters keep" if everything else ": no pronoun of its reference can change its gender"
        )
        raise InputError(f"{config} has no contrastive item{which}")

    fields: dict[str, object] = {"config": config, "split": split, "subset": subset, **filters.given()}
    fields["items"] = digest([item.as_dict() for item in items])
    if scores is not None:
        given = read_scores(scores, everything)
        values = [given[n] for n in kept]
    else:
        from comealps_datasets.evaluation.attention.seq2seq import Seq2Seq

        network = Seq2Seq(
            str(model), device=device, precision=precision, cache=Cache("default" if cache else None)
        )
        if prefix is None:
            prefix = network.task_prefix(test_set.source.code, test_set.target.code)
        scored = model_scores(network, items, context=context, prefix=prefix, separator=separator)
        values = list(tqdm(scored, "scoring", len(items), disable=None if progress else True))
        identity = network.fingerprint()
        fields["model"] = f"{identity['model']}.{digest([identity, prefix, separator])}"
        fields |= {"revision": identity["revision"], "precision": identity["precision"], "context": context}
    return Contrast(
        **accuracies(outcomes(items, values), resamples, seed),
        ties=sum(correct == max(incorrect) for correct, *incorrect in values),
        left_out=dict(Counter(each for each in answers if isinstance(each, str)).most_common()),
        signature=joined(fields | {"resamples": resamples, "seed": seed}),
    )
