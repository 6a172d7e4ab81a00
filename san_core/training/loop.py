"""Training: from a data set and a recipe to a checkpoint."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm.auto import tqdm

from san_core.backbones.backbone import Backbone
from san_core.backbones.features import Features, extract_features
from san_core.checkpoint import Checkpoint, find_checkpoint, read_checkpoint, write_checkpoint
from san_core.data.dataset import DataSet
from san_core.errors import InputError, if_out_of_memory
from san_core.evaluation.outcomes import predict
from san_core.evaluation.probes import neighbour_questions
from san_core.evaluation.selection import (
    FEWEST_FOR_THRESHOLD,
    unsure_threshold,
    validation_score,
    validation_scores,
)
from san_core.model.network import SAN
from san_core.photos.identity import photo_ids
from san_core.photos.loading import content_key
from san_core.supervision.augmentation import AlteredFeatures
from san_core.supervision.backbone_labels import with_backbone_labels
from san_core.supervision.teacher_labels import with_teacher_labels
from san_core.system.device import best_device, bfloat16_is_quick
from san_core.system.writing import remove_partials, reserved
from san_core.training.batches import CollatedBatch, Collator, prefetched
from san_core.training.distributed import ProcessGroup, is_main_process, process_group
from san_core.training.embeddings import PretrainedWords
from san_core.training.fast_paths import fast_paths_agree, use_fast_paths
from san_core.training.fine_tuning import begin, with_past
from san_core.training.history import history_path, write_history
from san_core.training.lexicon import lexicon, require_answers_within_limit
from san_core.training.muon import Muon
from san_core.training.new_rows import grown
from san_core.training.notices import notices
from san_core.training.objective import Objective, TiedObjective
from san_core.training.outputs import require_outputs
from san_core.training.recipe import Recipe
from san_core.training.resume import RunState, run_fingerprint
from san_core.training.start import new_network, stored_backbone
from san_core.training.tied import tie, untied
from san_core.training.training_set import TrainingSet
from san_core.words.text import Vocabulary
from san_core.words.word_vectors import load_spacy

WARM_UP = 0.1  # of a one-cycle schedule
TIE = 2  # an earlier epoch must be more than this many validation questions ahead to be kept


@dataclass(frozen=True)
class Progress:
    fraction: float  # of the whole run
    loss: float  # of the last batch, per question
    snapshot: Callable[[], Checkpoint]  # the model as it is now


Watcher = Callable[[Progress], None]


def _optimiser(network: SAN, recipe: Recipe) -> torch.optim.Optimizer:
    weights, decay = network.parameters(), recipe.weight_decay
    if recipe.optimiser == "sgd":
        return torch.optim.SGD(weights, momentum=recipe.momentum, weight_decay=decay)
    betas = (recipe.momentum, 0.99)
    if recipe.optimiser == "muon":
        return Muon(network, betas=betas, weight_decay=decay, fused=True)
    return torch.optim.AdamW(weights, betas=betas, weight_decay=decay, fused=True)


def _learning_rate(recipe: Recipe, fraction: float) -> float:
    if recipe.schedule == "constant":
        return recipe.learning_rate
    falling = (1 + math.cos(math.pi * max(0, fraction - WARM_UP) / (1 - WARM_UP))) / 2
    return recipe.learning_rate * min(fraction / WARM_UP, falling)


@contextmanager
def _computing() -> Iterator[None]:
    torch.set_flush_denormal(True)  # they can slow a CPU fourfold
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


class Run:
    """One training run, ready to start. `train` is the usual way to use it."""

    @if_out_of_memory("close other programs, use fewer rows, or lower width, hidden or layers")
    def __init__(
        self, data: DataSet, recipe: Recipe, processes: ProcessGroup, progress: bool
    ) -> None:
        self.data = data = data.with_validation(recipe.validation)
        self.recipe, self.processes, self.progress = (
            recipe,
            processes,
            progress and processes.is_main,
        )
        self.start = start = read_checkpoint(recipe.start_from) if recipe.start_from else None
        require_answers_within_limit(data.part("train"), recipe, start.answers if start else ())
        self.validation, spec = data.part("val"), recipe.backbone_spec()
        if recipe.generate and recipe.chain_questions:
            self.validation += neighbour_questions(data.notes_of("val"))[0]
        if recipe.generate and recipe.teacher_labels:
            data = with_teacher_labels(data, recipe.teacher_labels)
        if recipe.generate and recipe.backbone_questions:
            if recipe.caption_tagger:
                load_spacy(recipe.caption_tagger)  # if it is missing, say so before the slow work
            data = with_backbone_labels(data, self._features({}), self.progress)
        self.training_set = TrainingSet(data, recipe)
        trained_photos = frozenset(photo_ids(self.training_set.photos).values())
        self._leave_out(trained_photos | (start.trained_photos if start else frozenset()))

        self.epochs, survey = self.training_set.epochs(), self.training_set.survey()
        (words, answers, taught), boxed = lexicon(survey, recipe), survey.boxed
        vocabulary = Vocabulary.of_split(words)
        self.words = PretrainedWords(recipe, words) if recipe.word_vectors else None

        stored = start.backbone_weights if start else stored_backbone(recipe)
        self.features = AlteredFeatures(self._features(stored), self.training_set.altered)
        if start:
            network, vocabulary, answers = grown(start, recipe, vocabulary, answers, self.progress)
        else:
            photos = self.training_set.photos
            network = new_network(recipe, len(vocabulary), len(answers), self.features, photos)
            if recipe.tied_words:
                tie(network, vocabulary, answers, taught, recipe.first_layer_rate, self.progress)
        if self.words:
            self.words.initialise(network.w_e, vocabulary)
        self.device = device = best_device()
        self.guided = guided = bool(recipe.guidance and boxed and network.layers)
        fast = device.type == "cpu" and fast_paths_agree(network)
        if device.type == "cpu" and not fast:
            self.say("The model's formulas differ from the fast paths', so training is slower.")
        self.network = use_fast_paths(network, on=fast).to(device)
        self.rounded = recipe.bfloat16 and fast and bfloat16_is_quick()
        self.optimiser = _optimiser(network, recipe)
        self.model = Checkpoint(
            network,
            vocabulary,
            tuple(answers),
            spec,
            stored,
            asdict(recipe),
            guided,
            trained_on=data.name,
            model_labelled=self.training_set.found_things
            or (guided and self.training_set.model_labelled),
            practised_forcing=guided and self.training_set.practises_forcing,
            trained_photos=trained_photos,
            picks_choices=recipe.picks_choices,
        )
        self.collate = Collator(recipe, vocabulary, answers)
        if start:
            self.model = with_past(self.model, start)
            objective = begin(self.model, start, self.training_set, self.features)
        else:
            kind = TiedObjective if recipe.tied_words else Objective
            objective = kind(network, self.features, recipe.spread)
        self.objective = processes.wrap(
            objective, has_unused_weights=not network.architecture.looks
        )

    def _leave_out(self, seen: frozenset[bytes]) -> None:
        """A validation photo that the model trains on would flatter every epoch's score."""
        ids = photo_ids(example.photo for example in self.validation)
        self.validation = [e for e in self.validation if ids[e.photo] not in seen]
        if count := sum(each in seen for each in ids.values()):
            self.say(f"Validation photos left out, as the model trains on them: {count:,}.")

    def _features(self, stored: Mapping[str, Tensor]) -> Features:
        data, spec = self.data, self.recipe.backbone_spec()
        photos = [example.photo for example in (*data.part("train"), *self.validation)]
        photos += data.notes_of("train") if self.recipe.generate else ()
        if self.recipe.attention == "none":
            return Features.blank(photos, spec.channels)
        backbone, processes = Backbone(spec, stored, self.recipe.bfloat16), self.processes
        return extract_features(backbone, photos, self.progress, processes.shard, processes.barrier)

    def say(self, text: str) -> None:
        if self.progress:
            print(text, file=sys.stderr, flush=True)

    def snapshot(self) -> Checkpoint:
        network = use_fast_paths(untied(self.network), on=False)
        return replace(self.model, network=network.cpu().eval().requires_grad_(False))

    def epoch(self, epoch: int, watch: Watcher | None = None) -> float:
        """One pass over the training photos. Returns the mean loss."""
        recipe, processes, plan = self.recipe, self.processes, self.training_set.plan(epoch)
        torch.manual_seed(hash((recipe.seed, epoch, processes.rank)))
        self.network.train()
        total, name = 0.0, f"Epoch {epoch + 1}/{self.epochs}"

        def prepared(step: int) -> tuple[CollatedBatch, float]:
            groups = self.training_set.filled(plan[step], epoch, step)
            # A process with no photo of this batch still has to join in the averaging.
            mine, questions = groups[processes.shard], sum(map(len, groups))
            return self.collate(mine or groups), bool(mine) * processes.size / questions

        batches = prefetched(prepared, len(plan), self.device)
        bar = tqdm(batches, name, len(plan), leave=False, disable=not self.progress)
        for step, (batch, weight) in enumerate(bar):
            fraction = (epoch + (step + 1) / len(plan)) / self.epochs
            for settings in self.optimiser.param_groups:
                settings["lr"] = _learning_rate(recipe, fraction - 0.5 / len(plan) / self.epochs)
            with torch.autocast("cpu", enabled=self.rounded):
                loss = self.objective(batch) * weight
            self.optimiser.zero_grad()
            loss.backward()
            if recipe.clip:
                nn.utils.clip_grad_norm_(self.network.parameters(), recipe.clip)
            with torch.autocast("cpu", enabled=self.rounded):  # for Muon's products
                self.optimiser.step()
            total += (value := loss.item())
            if not math.isfinite(value):
                raise InputError("The loss is no longer a number: lower the learning_rate.")
            if watch:
                watch(Progress(fraction, value, self.snapshot))
        return total / len(plan)

    def validate(self, state: RunState) -> str:
        """Keep these weights if they are the best so far. Returns the scores in words."""
        outcomes = predict(self.model, self.validation, self.features)
        score, scores = validation_score(outcomes, self.model.guided)
        state.history.append({"epoch": state.epochs_done} | validation_scores(outcomes))
        if score >= state.best_score - TIE / max(1, len(self.validation)):
            state.best_score, state.best_epoch = max(score, state.best_score), state.epochs_done
            state.best = deepcopy(self.network.state_dict())
        return scores

    def finish(self, state: RunState) -> Checkpoint:
        self.network.load_state_dict(state.best)
        model = self.words.extend(self.snapshot()) if self.words else self.snapshot()
        if self.start and len(self.validation) < FEWEST_FOR_THRESHOLD:
            return model  # with the start's thresholds
        outcomes = predict(model, self.validation, self.features)
        return replace(model, unsure_below=unsure_threshold(outcomes))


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
    with _computing(), process_group(best_device()) as processes:
        run = Run(data, recipe, processes, progress)
        run.say(
            f"Training {'with' if run.guided else 'without'} guidance on "
            f"{len(run.training_set.examples):,} questions, with {len(run.validation):,} held out."
        )
        for notice in notices(run.data, run.training_set, run.model.answers):
            run.say(notice)
        start = content_key(find_checkpoint(recipe.start_from)) if run.start else b""
        fingerprint = run_fingerprint(run.data, recipe, run.features.fingerprint + start)
        state = RunState(out.with_name(f"{out.name}.resume"), fingerprint)
        if state.restore(run.network, run.optimiser):
            run.say(f"Resuming after epoch {state.epochs_done}.")
        elif state.path.exists():
            run.say(f"{state.path.name} is damaged or from another run, so this run starts anew.")
        for path in (state.path, history_path(out)):
            remove_partials(path)
        processes.barrier()
        while state.epochs_done < run.epochs:
            loss = run.epoch(state.epochs_done, watch)
            state.epochs_done += 1
            if processes.is_main:
                scores = run.validate(state)
                state.history[-1]["loss"] = loss
                state.write(run.network, run.optimiser)
                run.say(f"Epoch {state.epochs_done}/{run.epochs}: loss {loss:.3f}{scores}")
        if processes.is_main:
            write_checkpoint(run.finish(state), out)
            write_history(out, state.history, state.best_epoch)
            state.path.unlink(missing_ok=True)
            run.say(f"Wrote epoch {state.best_epoch} to {out}.")
        processes.barrier()
