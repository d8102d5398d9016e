"""Small Stable-Baselines3 features extractors."""

import math

import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from rts_gym.envs.units.entities import Column
from rts_gym.rules.tables import MAX_KINDS

PATCHES = 8  # the planes are cut into so many a side, whatever their size


class ChosenFeatures(BaseFeaturesExtractor):
    """Shows a network only some columns of the observation."""

    def __init__(self, observation_space: spaces.Box, columns: list[int]) -> None:
        super().__init__(observation_space, len(columns))
        self.columns = columns

    def forward(self, observations: Tensor) -> Tensor:
        return observations[:, self.columns]


class GameExtractor(BaseFeaturesExtractor):
    """For RTS-FullUnits-v0, and for RTS-Full-v0 with planes. Pass it to "MultiInputPolicy".

    The features pass through unchanged, beside what small networks make of the other parts.
    """

    def __init__(self, observation_space: spaces.Dict, width: int = 16) -> None:
        shapes = {key: space.shape or () for key, space in observation_space.items()}
        readers: dict[str, nn.Module] = {"features": nn.Identity()}
        if "entities" in shapes:
            readers["entities"] = _TableReader(shapes["entities"][1], width)
        if "planes" in shapes:
            readers["planes"] = _planes_reader(shapes["planes"], width)
        size = sum(read(torch.zeros(1, *shapes[key])).shape[1] for key, read in readers.items())
        super().__init__(observation_space, size)
        self.readers = nn.ModuleDict(readers)

    def forward(self, observations: dict[str, Tensor]) -> Tensor:
        return torch.cat([read(observations[key]) for key, read in self.readers.items()], dim=1)


class _TableReader(nn.Module):
    """One network reads every row in use. It gives a summary of each side, and a number for each
    row, by which the heads that name a row can tell them apart.
    """

    def __init__(self, columns: int, width: int) -> None:
        super().__init__()
        self.of_columns = nn.Linear(columns, width)
        self.of_kind = nn.Embedding(MAX_KINDS + 1, width)
        nn.init.normal_(self.of_kind.weight, std=0.1)
        self.score = nn.Linear(width, 1)

    def forward(self, tables: Tensor) -> Tensor:
        count, length, _ = tables.shape
        game, place = tables[:, :, Column.KIND].nonzero(as_tuple=True)  # most rows are empty
        rows = tables[game, place]
        kinds = (rows[:, Column.KIND] * MAX_KINDS).round().long()
        read = (self.of_columns(rows) + self.of_kind(kinds)).relu()
        side = 2 * game + rows[:, Column.ENEMY].long()
        sums = read.new_zeros(2 * count, read.shape[1]).index_add(0, side, read)
        scores = read.new_zeros(count, length).index_put((game, place), self.score(read)[:, 0])
        return torch.cat([sums.log1p().reshape(count, -1), scores], dim=1)


def _planes_reader(shape: tuple[int, ...], width: int) -> nn.Module:
    """Patches that do not overlap read each cell once, which is what a processor can afford."""
    planes, side, _ = shape
    patch = math.ceil(side / PATCHES)
    margin = patch * PATCHES - side
    return nn.Sequential(
        nn.ZeroPad2d((0, margin, 0, margin)) if margin else nn.Identity(),
        nn.Conv2d(planes, width, patch, stride=patch),
        nn.ReLU(),
        nn.Conv2d(width, width, 2, stride=2),
        nn.ReLU(),
        nn.Flatten(),
    )
