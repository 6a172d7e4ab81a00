"""The small backbone of the scene models: it names the colour and shape in each region."""

from torch import Tensor, nn

from san_core.backbones.family import Family
from san_core.backbones.sources import IN_CHECKPOINT, Weights

CLASSES = 9  # eight colours, or eight shapes, and "nothing here"


class SceneBackbone(nn.Module):
    """Reads every region apart from the others, so a region knows nothing of its neighbours.

    That is what makes counting hops meaningful: only attention can relate two objects.
    """

    SIZE = 96
    GRID = 4
    WIDTH = 2 * CLASSES

    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Sequential(  # a region is 24 pixels a side, then 12, 6 and 3
            *_halve(3, 16),
            *_halve(16, 32),
            *_halve(32, 48),
            nn.Flatten(),
            nn.Linear(48 * 3 * 3, 64),
            nn.ReLU(),
            nn.Linear(64, self.WIDTH),
        )

    def scores(self, pixels: Tensor) -> Tensor:
        """Logits (n, regions, 2, CLASSES) for each region's colour, then for its shape."""
        side = self.SIZE // self.GRID
        tiles = pixels.unfold(2, side, side).unfold(3, side, side)  # (n, 3, row, col, side, side)
        tiles = tiles.permute(0, 2, 3, 1, 4, 5).flatten(0, 2)
        return self.read(2 * tiles - 1).view(len(pixels), self.GRID**2, 2, CLASSES)

    def forward(self, pixels: Tensor) -> Tensor:
        # pixels: (n, 3, SIZE, SIZE) in 0..1. Two of 18 channels fire: 3 gives a mean square of 1.
        return 3 * self.scores(pixels).softmax(dim=-1).flatten(2)  # (n, regions, WIDTH)


def _halve(channels_in: int, channels_out: int) -> list[nn.Module]:
    return [
        nn.Conv2d(channels_in, channels_out, 3, stride=2, padding=1),
        nn.GroupNorm(1, channels_out),
        nn.ReLU(),
    ]


def _load(weights: Weights, *_: object) -> SceneBackbone:
    module = SceneBackbone()
    module.load_state_dict(weights)
    return module


SCENES = Family(
    IN_CHECKPOINT,
    _load,
    size=SceneBackbone.SIZE,
    stride=SceneBackbone.SIZE // SceneBackbone.GRID,
    channels=SceneBackbone.WIDTH,
    mean=(0, 0, 0),
    std=(1, 1, 1),
)
