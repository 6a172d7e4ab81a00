"""All that a run needs before its first step: what is taught, the untrained model and the loss."""

import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import torch
from torch import Tensor, nn

from san_core.backbones.backbone import Backbone
from san_core.backbones.features import Features, extract_features
from san_core.checkpoint import Checkpoint, read_checkpoint
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.errors import if_out_of_memory
from san_core.evaluation.probes import neighbour_questions
from san_core.model.network import SAN
from san_core.photos.identity import photo_ids
from san_core.supervision.augmentation import AlteredFeatures
from san_core.supervision.backbone_labels import with_backbone_labels
from san_core.supervision.teacher_labels import with_teacher_labels
from san_core.system.device import best_device, bfloat16_is_quick
from san_core.training.batches import Collator
from san_core.training.distributed import ProcessGroup
from san_core.training.embeddings import PretrainedWords
from san_core.training.fast_paths import fast_paths_agree, with_fast_paths
from san_core.training.fine_tuning import begin, with_past
from san_core.training.lexicon import lexicon, require_answers_within_limit
from san_core.training.new_rows import grown
from san_core.training.objective import Objective, TiedObjective
from san_core.training.optimiser import new_optimiser
from san_core.training.recipe import Recipe
from san_core.training.start import new_network, stored_backbone
from san_core.training.tied import tie, untied
from san_core.training.training_set import TrainingSet
from san_core.words.text import Vocabulary
from san_core.words.word_vectors import load_spacy


@dataclass(frozen=True)
class Run:
    data: DataSet
    recipe: Recipe
    processes: ProcessGroup
    progress: bool
    start: Checkpoint | None  # the model that is fine-tuned
    training_set: TrainingSet
    validation: list[Example]
    features: Features
    epochs: int
    taught: int  # the first so many answers are those of some training question
    model: Checkpoint  # as it trains: its network may have the fast paths
    plain_network: SAN  # on the same weights, without them
    word_vectors: PretrainedWords | None
    collate: Collator
    objective: nn.Module  # from a batch to its loss
    optimiser: torch.optim.Optimizer
    device: torch.device
    rounded: bool  # whether products are in bfloat16

    @property
    def network(self) -> SAN:
        return self.model.network

    def say(self, text: str) -> None:
        _say(text, self.progress)

    def snapshot(self) -> Checkpoint:
        """A copy of the model as it is now, made of the paper's plain parts."""
        network = untied(self.plain_network).cpu().eval().requires_grad_(False)
        return replace(self.model, network=network)


def _say(text: str, progress: bool) -> None:
    if progress:
        print(text, file=sys.stderr, flush=True)


def _features(
    data: DataSet,
    recipe: Recipe,
    stored: Mapping[str, Tensor],
    processes: ProcessGroup,
    progress: bool,
) -> Features:
    """Of every photo that is trained or validated on."""
    spec = recipe.backbone_spec()
    photos = [example.photo for example in (*data.part("train"), *_validation(data, recipe))]
    photos += data.notes_of("train") if recipe.generate else ()
    if recipe.attention == "none":
        return Features.blank(photos, spec.channels)
    backbone = Backbone(spec, stored, recipe.bfloat16)
    return extract_features(backbone, photos, progress, processes.shard, processes.barrier)


def _validation(data: DataSet, recipe: Recipe) -> list[Example]:
    chained = recipe.generate and recipe.chain_questions
    return data.part("val") + (neighbour_questions(data.notes_of("val"))[0] if chained else [])


def _unseen(examples: list[Example], seen: frozenset[bytes], progress: bool) -> list[Example]:
    """A validation photo that the model trains on would flatter every epoch's score."""
    ids = photo_ids(example.photo for example in examples)
    if count := sum(each in seen for each in ids.values()):
        _say(f"Validation photos left out, as the model trains on them: {count:,}.", progress)
    return [example for example in examples if ids[example.photo] not in seen]


@if_out_of_memory("close other programs, use fewer rows, or lower width, hidden or layers")
def prepare_run(data: DataSet, recipe: Recipe, processes: ProcessGroup, progress: bool) -> Run:
    data, progress = data.with_validation(recipe.validation), progress and processes.is_main
    start = read_checkpoint(recipe.start_from) if recipe.start_from else None
    require_answers_within_limit(data.part("train"), recipe, start.answers if start else ())

    # What is taught: the data's own questions, and those generated from boxes and model labels.
    labelled, features = data, None
    if recipe.generate and recipe.teacher_labels:
        labelled = with_teacher_labels(labelled, recipe.teacher_labels)
    if recipe.generate and recipe.backbone_questions:
        if recipe.caption_tagger:
            load_spacy(recipe.caption_tagger)  # if it is missing, say so before the slow work
        features = _features(data, recipe, {}, processes, progress)
        labelled = with_backbone_labels(labelled, features, progress)
    training_set = TrainingSet(labelled, recipe)
    trained_photos = frozenset(photo_ids(training_set.photos).values())
    seen = trained_photos | (start.trained_photos if start else frozenset())
    validation = _unseen(_validation(data, recipe), seen, progress)

    # The words and answers that it has, and the photos as the network reads them.
    survey = training_set.survey()
    words, answers, taught = lexicon(survey, recipe)
    vocabulary = Vocabulary.of_split(words)
    word_vectors = PretrainedWords(recipe, words) if recipe.word_vectors else None
    stored = start.backbone_weights if start else stored_backbone(recipe)
    features = features or _features(data, recipe, stored, processes, progress)
    features = AlteredFeatures(features, training_set.altered)

    # The network's first weights.
    if start:
        network, vocabulary, answers = grown(start, recipe, vocabulary, answers, progress)
    else:
        network = new_network(recipe, len(vocabulary), len(answers), features, training_set.photos)
        if recipe.tied_words:
            tie(network, vocabulary, answers, taught, recipe.first_layer_rate, progress)
    if word_vectors:
        word_vectors.initialise(network.w_e, vocabulary)

    device = best_device()
    fast = device.type == "cpu" and fast_paths_agree(network)
    if device.type == "cpu" and not fast:
        _say("The model's formulas differ from the fast paths', so training is slower.", progress)
    guided = bool(recipe.guidance and survey.boxed and network.layers)
    model = Checkpoint(
        with_fast_paths(network) if fast else network.to(device),
        vocabulary,
        tuple(answers),
        recipe.backbone_spec(),
        stored,
        asdict(recipe),
        guided,
        trained_on=data.name,
        model_labelled=training_set.found_things or (guided and training_set.model_labelled),
        practised_forcing=guided and training_set.practises_forcing,
        trained_photos=trained_photos,
        picks_choices=recipe.picks_choices,
    )

    # The loss.
    if start:
        model = with_past(model, start)
        objective = begin(model, start, training_set, features)
    else:
        kind = TiedObjective if recipe.tied_words else Objective
        objective = kind(model.network, features, recipe.spread)
    return Run(
        data=data,
        recipe=recipe,
        processes=processes,
        progress=progress,
        start=start,
        training_set=training_set,
        validation=validation,
        features=features,
        epochs=training_set.epochs(),
        taught=taught,
        model=model,
        plain_network=network,
        word_vectors=word_vectors,
        collate=Collator(recipe, vocabulary, answers),
        objective=processes.wrap(objective, has_unused_weights=not network.architecture.looks),
        optimiser=new_optimiser(network, recipe),
        device=device,
        rounded=recipe.bfloat16 and fast and bfloat16_is_quick(),
    )
