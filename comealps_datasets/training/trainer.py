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
from comealps_datasets.models.weight_files import save_model, set_parameters, trained_parameters
from comealps_datasets.pipeline.threads import thread_pool
from comealps_datasets.records.errors import InputError
from comealps_datasets.training.checkpoint import Progress, restore_checkpoint, save_checkpoint
from comealps_datasets.training.examples import Batch, Example, epoch_batches, read_examples
from comealps_datasets.training.gradients import add_gradients, share_count
from comealps_datasets.training.held_out import held_out_scores
from comealps_datasets.training.links import LinkTask
from comealps_datasets.training.recipe import Recipe, Schedule, read_recipe
from comealps_datasets.training.start import fit_bridge, starting_model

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
    """Train a model into the folder `output`, or go on with a run that was stopped there.

    Returns the CoNLL F1 of each scheme on its held-out documents.
    """
    home = Path() if isinstance(recipe, Recipe) else Path(recipe).parent
    recipe = recipe if isinstance(recipe, Recipe) else read_recipe(recipe)
    output, schedule = Path(output), recipe.training
    torch.manual_seed(schedule.seed)
    model = starting_model(recipe, choose_runtime(device, precision))
    examples = read_examples(recipe.corpus, "train", Path(data_dir), home, model)
    held_out = read_examples(recipe.corpus, "dev", Path(data_dir), home, model)
    _check(recipe, examples, held_out)
    links = LinkTask(recipe.links, home) if recipe.links else None
    epochs = [list(epoch_batches(examples, schedule, epoch)) for epoch in range(schedule.epochs)]
    output.mkdir(parents=True, exist_ok=True)

    checkpoint = output / "checkpoint.safetensors"
    with thread_pool(min(torch.get_num_threads(), share_count(model))) as pool:
        if recipe.model and recipe.start_from and not checkpoint.exists():
            fit_bridge(model, recipe.start_from, epochs[0], pool)
        state = _run(model, epochs, links, held_out, recipe, checkpoint, progress, pool)
        scores = held_out_scores(model, held_out, pool, _LINK_BIASES)

    biases = {name: max(found, key=found.__getitem__) for name, found in scores.items()}
    schemes = {
        name: scheme.model_copy(update={"link_bias": biases.get(name, scheme.link_bias)})
        for name, scheme in model.config.schemes.items()
    }
    save_model(trained_parameters(model), model.config.model_copy(update={"schemes": schemes}), output)
    final = {name: round(scores[name][bias], 4) for name, bias in biases.items()}
    report = {
        "recipe": recipe.model_dump(exclude_none=True),
        **model.runtime.fingerprint(),
        "held_out_by_epoch": state.history,
        "held_out": final,
    }
    (output / "training.json").write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    checkpoint.unlink()
    return final


def _check(recipe: Recipe, examples: Sequence[Example], held_out: Sequence[Example]) -> None:
    chosen = set(recipe.training.choose_on)
    if not (schemes := {corpus.scheme for corpus in recipe.corpus if corpus.hold_out}) or chosen - schemes:
        raise InputError("the epoch is chosen on held-out documents; a corpus of its scheme needs hold_out")
    for part, found in (("train on", examples), ("hold out", held_out)):
        annotated = {a.corpus for example in found for a in example.annotations if a.document.entities}
        for corpus in recipe.corpus:
            if corpus not in annotated and (corpus.hold_out or found is examples):
                raise InputError(f"the corpus {corpus.train} has no document with coreference to {part}")


def _run(
    model: HeadwordModel,
    epochs: Sequence[Sequence[Batch]],
    links: LinkTask | None,
    held_out: Sequence[Example],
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

    def merit(scores: dict[str, float]) -> float:
        return fmean(scores[scheme] for scheme in schedule.choose_on or scores)

    if schedule.choose_on:  # the other texts are scored once, at the end
        held_out = [e for e in held_out if any(a.corpus.scheme in schedule.choose_on for a in e.annotations)]
    saved = time.monotonic()
    with tqdm(total=steps, initial=state.step, unit="step", disable=not progress, mininterval=1) as bar:
        for epoch in range(len(state.history), len(epochs)):
            bar.set_description(f"epoch {epoch + 1}/{len(epochs)}")
            for batch in epochs[epoch][state.step - sum(map(len, epochs[:epoch])) :]:
                # Seeded by the step, so that a resumed run draws what an unbroken one would.
                torch.manual_seed(schedule.seed * 1_000_003 + state.step)
                loss = _step(model, optimizer, batch, links, schedule, (state.step + 0.5) / steps, pool)
                state.step += 1
                bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update()
                if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    save_checkpoint(checkpoint, model, optimizer, best, state)
                    saved = time.monotonic()
            scores = {
                name: round(found[0.0], 4) for name, found in held_out_scores(model, held_out, pool).items()
            }
            if all(merit(scores) >= merit(earlier) for earlier in state.history):
                best = {name: p.detach().cpu().clone() for name, p in trained_parameters(model).items()}
            state.history.append(scores)
            save_checkpoint(checkpoint, model, optimizer, best, state)
            if progress:
                shown = ", ".join(f"{name} {100 * score:.1f}" for name, score in scores.items())
                bar.write(f"epoch {epoch + 1}, held-out CoNLL F1: {shown}", file=bar.fp)
    set_parameters(model, best, str(checkpoint))
    return state


def _optimizer(model: HeadwordModel, schedule: Schedule) -> torch.optim.Optimizer:
    groups = [
        {"params": list(trained_parameters(model.encoder).values()), "peak": schedule.encoder_learning_rate},
        {"params": list(trained_parameters(model.network).values()), "peak": schedule.learning_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _step(
    model: HeadwordModel,
    optimizer: torch.optim.Optimizer,
    batch: Batch,
    links: LinkTask | None,
    schedule: Schedule,
    done: float,
    pool: Executor,
) -> float:
    """One update, `done` of the way through training. Returns the loss for each word."""
    model.train()
    total = add_gradients(model, batch, pool, syntax_weight=schedule.syntax_weight)
    if links:
        total += links.add_gradients(model)
    torch.nn.utils.clip_grad_norm_(trained_parameters(model).values(), 1.0)
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
    optimizer.step()
    optimizer.zero_grad()
    return total
