"""The training loop: from a data set and a recipe to a checkpoint. It reads from top to bottom.

`run.py` prepares what the loop needs, and `objective.py` is its loss.
"""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn
from tqdm.auto import tqdm

from san_core.checkpoint import Checkpoint, find_checkpoint, write_checkpoint
from san_core.data.dataset import DataSet
from san_core.errors import InputError, if_out_of_memory
from san_core.evaluation.outcomes import predict
from san_core.evaluation.selection import (
    FEWEST_FOR_THRESHOLD,
    validation_score,
    validation_scores,
)
from san_core.photos.loading import content_key
from san_core.system.device import best_device
from san_core.system.writing import remove_partials, reserved
from san_core.training.batches import CollatedBatch, prefetched
from san_core.training.calibration import correct, with_thresholds
from san_core.training.distributed import is_main_process, process_group
from san_core.training.history import history_path, write_history
from san_core.training.notices import notices
from san_core.training.optimiser import learning_rate
from san_core.training.outputs import require_outputs
from san_core.training.recipe import Recipe
from san_core.training.resume import RunState, run_fingerprint
from san_core.training.run import Run, prepare_run

TIE = 2  # an earlier epoch must be more than this many validation questions ahead to be kept


@dataclass(frozen=True)
class Progress:
    fraction: float  # of the whole run
    loss: float  # of the last batch, per question
    snapshot: Callable[[], Checkpoint]  # the model as it is now


Watcher = Callable[[Progress], None]


def train(
    data: DataSet | Callable[[], DataSet],
    recipe: Recipe,
    out: str | os.PathLike[str],
    progress: bool = True,
    watch: Watcher | None = None,
    force: bool = False,
) -> Path:
    """Train, and write the best epoch to `out`. The same call resumes a run that was killed.

    `data` may be a function that reads it, so that an `out` in use is refused before that wait.
    `watch` is called after every batch; an exception from it stops the run. This sets torch's
    seed, which belongs to the whole process. `force` replaces files that would be kept.
    """
    out = Path(out)
    require_outputs(out, recipe, force)
    with reserved(out if is_main_process() else None):
        _train(data() if callable(data) else data, recipe, out, progress, watch)
    return out


@if_out_of_memory("close other programs and resume, or start anew with a lower batch_size or width")
def _train(data: DataSet, recipe: Recipe, out: Path, progress: bool, watch: Watcher | None) -> None:
    with _without_denormals(), process_group(best_device()) as processes:
        run = prepare_run(data, recipe, processes, progress)
        _announce(run)
        state = _resume(run, out)
        processes.barrier()
        while state.epochs_done < run.epochs:
            loss = train_epoch(run, state.epochs_done, watch)
            state.epochs_done += 1
            if processes.is_main:
                scores = _validate(run, state)
                state.history[-1]["loss"] = loss
                state.write(run.network, run.optimiser)
                run.say(f"Epoch {state.epochs_done}/{run.epochs}: loss {loss:.3f}{scores}")
        if processes.is_main:
            write_checkpoint(_best_model(run, state), out)
            write_history(out, state.history, state.best_epoch)
            state.path.unlink(missing_ok=True)
            run.say(f"Wrote epoch {state.best_epoch} to {out}.")
        processes.barrier()


def train_epoch(run: Run, epoch: int, watch: Watcher | None = None) -> float:
    """One pass over the training photos. Returns the mean loss."""
    recipe, processes, plan = run.recipe, run.processes, run.training_set.plan(epoch)
    torch.manual_seed(hash((recipe.seed, epoch, processes.rank)))
    run.network.train()

    def batch_of(step: int) -> tuple[CollatedBatch, float]:
        """With the weight that makes its summed loss a mean over all processes' questions."""
        groups = run.training_set.filled(plan[step], epoch, step)
        # A process with no photo of this batch still has to join in the averaging.
        mine, questions = groups[processes.shard], sum(map(len, groups))
        return run.collate(mine or groups), bool(mine) * processes.size / questions

    total, title = 0.0, f"Epoch {epoch + 1}/{run.epochs}"
    batches = prefetched(batch_of, len(plan), run.device)
    bar = tqdm(batches, title, len(plan), leave=False, disable=not run.progress)
    for step, (batch, weight) in enumerate(bar):
        fraction = (epoch + (step + 1) / len(plan)) / run.epochs
        for settings in run.optimiser.param_groups:
            settings["lr"] = learning_rate(recipe, fraction - 0.5 / len(plan) / run.epochs)

        with torch.autocast("cpu", enabled=run.rounded):
            loss = run.objective(batch) * weight
        run.optimiser.zero_grad()
        loss.backward()
        if recipe.clip:
            nn.utils.clip_grad_norm_(run.network.parameters(), recipe.clip)
        with torch.autocast("cpu", enabled=run.rounded):  # for Muon's products
            run.optimiser.step()

        total += (value := loss.item())
        if not math.isfinite(value):
            raise InputError("The loss is no longer a number: lower the learning_rate.")
        if watch:
            watch(Progress(fraction, value, run.snapshot))
    return total / len(plan)


def _validate(run: Run, state: RunState) -> str:
    """Keep these weights if they are the best so far. Returns the scores in words."""
    outcomes = predict(run.model, run.validation, run.features)
    score, scores = validation_score(outcomes, run.model.guided)
    state.history.append({"epoch": state.epochs_done} | validation_scores(outcomes))
    if score >= state.best_score - TIE / max(1, len(run.validation)):
        state.best_score, state.best_epoch = max(score, state.best_score), state.epochs_done
        state.best = deepcopy(run.network.state_dict())
    return scores


def _best_model(run: Run, state: RunState) -> Checkpoint:
    """The best epoch's, corrected, and with its thresholds for `unsure`."""
    run.network.load_state_dict(state.best)
    model = run.word_vectors.extend(run.snapshot()) if run.word_vectors else run.snapshot()
    correct(model, run.recipe, run.taught)
    chosen = run.recipe.unsure_below or run.recipe.unsure_among_few
    if run.start and len(run.validation) < FEWEST_FOR_THRESHOLD and not chosen:
        return model  # with the start's thresholds
    return with_thresholds(model, run.recipe, run.validation, run.features)


def _announce(run: Run) -> None:
    size = (
        f"Training {'with' if run.model.guided else 'without'} guidance on "
        f"{len(run.training_set.examples):,} questions, with {len(run.validation):,} held out."
    )
    for line in (size, *notices(run.data, run.training_set, run.model.answers)):
        run.say(line)


def _resume(run: Run, out: Path) -> RunState:
    """The state that this same run left beside `out`, or else a new one."""
    start = content_key(find_checkpoint(run.recipe.start_from)) if run.start else b""
    fingerprint = run_fingerprint(run.data, run.recipe, run.features.fingerprint + start)
    state = RunState(out.with_name(f"{out.name}.resume"), fingerprint)
    if state.restore(run.network, run.optimiser):
        run.say(f"Resuming after epoch {state.epochs_done}.")
    elif state.path.exists():
        stale = f"{state.path.name} is damaged or from another run, so this run starts anew."
        run.say(stale)
    for path in (state.path, history_path(out)):
        remove_partials(path)
    return state


@contextmanager
def _without_denormals() -> Iterator[None]:
    """The tiniest floats, which can slow a CPU fourfold, count as zero."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
