"""What the page calls a model. Every tab shows these words, and makes up none of its own."""

from san_core.checkpoint import Checkpoint
from san_core.checkpoint.formulas import is_built_in
from san_core.drawing.description import training_label
from san_core.system.messages import Message, joined

ENCODERS = {"cnn": "CNN", "lstm": "LSTM", "bilstm": "Bi-LSTM"}
ATTENTIONS = {"dot-product": "Dot product", "transformer": "Transformer block"}
SPELT_OUT = {
    "1 layer": "One layer",
    "2 layers": "Two layers",
    "3 layers": "Three layers",
    "2 glimpses at once": "Two glimpses at once",
}


def training_json(guided: bool) -> dict[str, bool | str]:
    """`training` is for a badge, and `label` for a button."""
    words = training_label(guided)
    return {"guided": guided, "training": words, "label": words.capitalize()}


def model_labels(name: str, family: str, checkpoint: Checkpoint) -> dict[str, str]:
    """One for each trait, and two that sum the model up.

    `summary` lists the traits, and `stack` is a heading such as "Two layers". A model's own name
    is the same as in Python.
    """
    sizes, guided = checkpoint.architecture, checkpoint.guided
    layers, parallel = sizes.looks, sizes.attention == "parallel"
    encoder, training = ENCODERS[sizes.question], training_label(guided)
    built_in = is_built_in(sizes)
    if parallel:
        depth, stack = Message("{0} at once", layers), Message("{0} glimpses at once", layers)
    else:
        depth = stack = Message("{0} layer", 1) if layers == 1 else Message("{0} layers", layers)
    return {
        "family": name if family == "file" else family,
        "backbone": checkpoint.backbone.name,
        "guided": training.capitalize(),
        "layers": depth if layers else "No attention",
        "encoder": encoder,
        "attention": "Additive" if built_in else ATTENTIONS.get(sizes.attention, sizes.attention),
        "summary": joined(", ", depth, encoder, training),
        "stack": SPELT_OUT.get(stack, stack),
    }
