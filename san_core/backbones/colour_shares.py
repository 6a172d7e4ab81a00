"""How much of each region has each of a few colours, which a transformer keeps poorly."""

from colorsys import hsv_to_rgb

import torch
from torch import Tensor, nn
from torch.nn import functional as F

HUES = (0, 22, 38, 56, 90, 135, 180, 208, 232, 278, 325)
PALETTE = (  # hue in degrees, saturation, value
    *((hue, 0.85, 0.88) for hue in HUES),
    *((hue, 0.7, 0.42) for hue in HUES),
    *((hue, 0.33, 0.82) for hue in (22, 48, 110, 210, 340)),
    *((0, 0, value) for value in (0.05, 0.28, 0.52, 0.76, 0.96)),
)
# Brightness, red against green, and blue against both. Hue counts for more than brightness.
OPPONENTS = ((0.3, 0.59, 0.11), (1.0, -1.0, 0.0), (0.5, 0.5, -1.0))
SHARPNESS = 40
SAMPLE = 4  # pixels a side that are averaged first


class ColourShares(nn.Module):
    """RGB from 0 to 1 (photos, 3, size, size) to (photos, regions, colours)."""

    def __init__(self, patch: int) -> None:
        super().__init__()
        self.patch, self.opponents = patch, nn.Parameter(torch.tensor(OPPONENTS))
        palette = torch.tensor([hsv_to_rgb(hue / 360, *rest) for hue, *rest in PALETTE])
        self.palette = nn.Parameter(palette @ self.opponents.T)

    def forward(self, rgb: Tensor) -> Tensor:
        samples = F.avg_pool2d(rgb, SAMPLE).permute(0, 2, 3, 1) @ self.opponents.T
        nearness = 2 * samples @ self.palette.T - self.palette.square().sum(dim=1)
        shares = (SHARPNESS * nearness).softmax(dim=-1).permute(0, 3, 1, 2)
        means = F.avg_pool2d(shares, self.patch // SAMPLE).flatten(2).transpose(1, 2)
        return means.sqrt()  # small shares count
