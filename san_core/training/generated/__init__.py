"""More training questions, made from what is known of the training photos."""

from san_core.training.generated.maker import BACKBONE, CHAINED, GENERATED, Mix, QuestionMaker

__all__ = ["BACKBONE", "CHAINED", "GENERATED", "Mix", "QuestionMaker"]
