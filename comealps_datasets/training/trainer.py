"""The training loop."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from tqdm import tqdm

from comealps_datasets.models.encoders.runtime import choose_runtime
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.model import Model
from comealps_datasets.models.store import ModelStore
from comealps_datasets.models.weight_files import save_model, set_parameters, trained_parameters
from comealps_datasets.training.checkpoint import Progress, restore_checkpoint, save_checkpoint
from comealps_datasets.training.data.batches import Data, Step, all_steps, read_data
from comealps_datasets.training.data.passages import gender_languages, parser_scores
from comealps_datasets.training.data.teachers import Teachers
from comealps_datasets.training.gradients import add_gradients, add_passage_gradients, shard_count
from comealps_datasets.training.held_out import held_out_scores
from comealps_datasets.training.recipe import Recipe, Schedule, read_recipe
from comealps_datasets.training.start import changes_encoder, fit_bridge, starting_model
from comealps_datasets.training.threads import thread_pool

_CHECKPOINT_SECONDS = 120
_WARM_UP = 0.05
_LINK_BIASES = (0.0, 0.4, -0.4, 0.8, -0.8)  # the first wins a tie


def train(
    recipe: str | Path | Recipe,
    output: str | Path,
    *,
    data_dir: str | Path = ".",
    device: str = "auto",
    precision: str = "auto",
    progress: bool = True,
) -> dict[str, float]:
    """Train a resolver or an analyser, or resume an interrupted run.

    Args:
        recipe: A TOML file; docs/training.md explains its keys.
        output: The model's folder, which also holds the checkpoint.
        data_dir: The folder that the recipe's paths start from.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        precision: `auto`, `fp32`, `bf16` or `int8`.
        progress: Whether to show a progress bar.

    Returns:
        Held-out scores, from 0 to 1: each scheme's CoNLL F1, and as `trees-LANG` the share of a treebank's
        words with the right tag, parent and relation.

    Example:
        >>> scores = train("uk.toml", "runs/uk")
    """
    home = Path() if isinstance(recipe, Recipe) else Path(recipe).parent
    recipe = recipe if isinstance(recipe, Recipe) else read_recipe(recipe)
    output, schedule = Path(output), recipe.training
    torch.manual_seed(schedule.seed)
    model = starting_model(recipe, choose_runtime(device, precision))
    checkpoint = output / "checkpoint.safetensors"
    with thread_pool(min(torch.get_num_threads(), shard_count(model))) as pool:
        data = read_data(
            recipe, Path(data_dir), home, model, Teachers(ModelStore(device, precision), pool, progress)
        )
        epochs = all_steps(data, recipe)
        output.mkdir(parents=True, exist_ok=True)
        if isinstance(model, HeadwordModel) and changes_encoder(recipe) and not checkpoint.exists():
            fit_bridge(model, str(recipe.start_from), (step.documents for step in epochs[0]), pool)
        state = _run(model, epochs, data, recipe, checkpoint, progress, pool)
        scores = held_out_scores(model, data.held_out, pool, _LINK_BIASES)
        trees = parser_scores(model, data.held_out_passages, pool)

    biases = {name: max(found, key=found.__getitem__) for name, found in scores.items()}
    schemes = {
        name: scheme.model_copy(update={"link_bias": biases.get(name, scheme.link_bias)})
        for name, scheme in model.config.schemes.items()
    }
    genders = tuple(sorted(gender_languages(data.passages).union(model.config.gender_languages)))
    linked = tuple(sorted({passage.lang for passage in data.parallel}.union(model.config.link_languages)))
    config = model.config.model_copy(
        update={"schemes": schemes, "gender_languages": genders, "link_languages": linked}
    )
    save_model(trained_parameters(model), config, output)
    final = {name: scores[name][bias] for name, bias in biases.items()} | trees
    final = {name: round(score, 4) for name, score in final.items()}
    report = {
        "recipe": recipe.model_dump(exclude_none=True),
        **model.runtime.fingerprint(),
        "held_out_by_epoch": state.history,
        "held_out": final,
    }
    (output / "training.json").write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    checkpoint.unlink()
    return final


def _run(
    model: Model,
    epochs: Sequence[Sequence[Step]],
    data: Data,
    recipe: Recipe,
    checkpoint: Path,
    progress: bool,
    pool: Executor,
) -> Progress:
    """Train, and leave the model at its best epoch."""
    schedule, steps = recipe.training, sum(map(len, epochs))
    optimizer = _optimizer(model, schedule)
    best: dict[str, Tensor] = {}
    state = Progress(recipe.model_dump_json())
    if checkpoint.exists():
        best, state = restore_checkpoint(checkpoint, model, optimizer, state.recipe)

    def selection_score(scores: dict[str, float]) -> float:
        return fmean(scores[scheme] for scheme in schedule.choose_on or scores)

    held_out = data.held_out
    if schedule.choose_on:  # the other texts are scored once, at the end
        held_out = [e for e in held_out if any(a.corpus.scheme in schedule.choose_on for a in e.annotations)]
    saved = time.monotonic()
    with tqdm(total=steps, initial=state.step, unit="step", disable=not progress, mininterval=1) as bar:
        for epoch in range(len(state.history), len(epochs)):
            bar.set_description(f"epoch {epoch + 1}/{len(epochs)}")
            for step in epochs[epoch][state.step - sum(map(len, epochs[:epoch])) :]:
                # Seeded by the step, so that a resumed run draws what an unbroken one would.
                torch.manual_seed(schedule.seed * 1_000_003 + state.step)
                loss = _step(model, optimizer, step, schedule, (state.step + 0.5) / steps, pool)
                state.step += 1
                bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update()
                if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    save_checkpoint(checkpoint, model, optimizer, best, state)
                    saved = time.monotonic()
            scores = {name: found[0.0] for name, found in held_out_scores(model, held_out, pool).items()}
            scores |= parser_scores(model, data.held_out_passages, pool)
            scores = {name: round(score, 4) for name, score in scores.items()}
            if all(selection_score(scores) >= selection_score(earlier) for earlier in state.history):
                best = {name: p.detach().cpu().clone() for name, p in trained_parameters(model).items()}
            state.history.append(scores)
            save_checkpoint(checkpoint, model, optimizer, best, state)
            if progress:
                shown = ", ".join(f"{name} {100 * score:.1f}" for name, score in scores.items())
                bar.write(f"epoch {epoch + 1}, held out: {shown}", file=bar.fp)
    set_parameters(model, best, str(checkpoint))
    return state


def _optimizer(model: Model, schedule: Schedule) -> torch.optim.Optimizer:
    parameters = trained_parameters(model)
    lower = [parameters.pop(f"encoder.{name}") for name in trained_parameters(model.encoder)]
    groups = [
        {"params": lower, "peak": schedule.encoder_learning_rate},
        {"params": list(parameters.values()), "peak": schedule.learning_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _step(
    model: Model,
    optimizer: torch.optim.Optimizer,
    step: Step,
    schedule: Schedule,
    done: float,
    pool: Executor,
) -> float:
    """One update, `done` of the way through training. Returns the loss for each word."""
    model.train()
    total = 0.0
    if isinstance(model, HeadwordModel) and step.documents:
        total += add_gradients(model, step.documents, pool, syntax_weight=schedule.syntax_weight)
    if step.passages:
        total += add_passage_gradients(model, step.passages, pool, schedule.parser_weight)
    torch.nn.utils.clip_grad_norm_(trained_parameters(model).values(), 1.0)
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
    optimizer.step()
    optimizer.zero_grad()
    return total
