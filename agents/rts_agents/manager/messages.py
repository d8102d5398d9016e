"""The elements of working memory, through which the managers talk."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from rts_gym.game.knowledge import Place, Threat
from rts_gym.game.player_view import Queue

# The priorities of the expert's requests.
FARMS, MAGES, UPGRADES, DEFENCE, TIERS, WORKERS, ARMY, HALLS, TECH, CAPACITY = range(13, 3, -1)


@dataclass
class Intel:
    """From recon to everyone, brought up to date in each cycle. Counts are by name."""

    base_distance: int
    own: dict[str, int] = field(default_factory=dict)
    coming: dict[str, int] = field(default_factory=dict)
    enemy: Counter[str] = field(default_factory=Counter)
    soldiers: int = 0
    enemy_soldiers: int = 0
    army_worth: int = 0  # gold plus wood, of soldiers and towers
    enemy_army_worth: int = 0  # of those that were seen
    enemy_tower_worth: float = 0
    strength: float = 0  # its army's worth, with what upgrades and skill add against this enemy
    likely_enemy_worth: float = 0  # with those that it is thought to have
    threat: Threat | None = None  # the enemy's soldiers that have left their base

    @property
    def tier(self) -> int:
        return 3 if self.own["castle"] else 2 if self.own["keep"] else 1

    def total(self, name: str) -> int:
        return self.own[name] + self.coming[name]


@dataclass(frozen=True)
class EnemyStyle:
    """From recon to strategy: one of the seven styles, or None while it is in doubt."""

    name: str | None


@dataclass(frozen=True)
class EnemyPlan:
    """From recon to strategy: what the enemy spends its money on."""

    name: Literal["rush", "greed", "tech", "balanced"]


@dataclass(frozen=True)
class Request:
    """To production: make these until the player has or has ordered `total` of them."""

    name: str
    total: int
    priority: int
    near: Place | None = None


@dataclass(frozen=True)
class Mix:
    """To production: make these in turn, for ever, with whatever the requests leave."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Shares:
    """To production: an army in these proportions."""

    by_name: tuple[tuple[str, float], ...]
    priority: int
    wants_mages: bool = False  # beside those


@dataclass
class Schedule:
    """From production to income: all that it is waiting to make."""

    queue: Queue


@dataclass(frozen=True)
class Raid:
    """From strategy to tactics: send a few soldiers at the enemy's workers."""

    soldiers: int


@dataclass(frozen=True)
class Ratio:
    """From strategy to income."""

    gold_percent: int


@dataclass(frozen=True)
class SpareWorkers:
    """From income to production: workers may be taken from their harvest to build."""


@dataclass(frozen=True)
class ArmyOrder:
    """From strategy to tactics. Without a place, an attack is on the enemy's base."""

    task: Literal["attack", "defend", "gather", "move", "patrol", "stand_ground"]
    place: Place | None = None


@dataclass(frozen=True)
class Setback:
    """From tactics to strategy: the attack was called off."""

    tick: int
