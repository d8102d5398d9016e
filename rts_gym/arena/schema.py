"""What a unit file may say. The bounds keep every scan inside 32 bits."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rts_gym.arena.state import MAX_KINDS
from rts_gym.files import Strict
from rts_gym.rules.schema import DomainName, Name, Points

MAX_HP = 30_000
Pixels = Annotated[int, Field(ge=0, le=1000)]
Frames = Annotated[int, Field(ge=1, le=30_000)]
Size = Literal["small", "medium", "large"]

_SHARES: dict[str, dict[Size, float]] = {
    "normal": {"small": 1, "medium": 1, "large": 1},
    "explosive": {"small": 0.5, "medium": 0.75, "large": 1},
    "concussive": {"small": 1, "medium": 0.5, "large": 0.25},
}


class AirWeaponSpec(Strict):
    damage: Points
    piercing: Points = 0  # added after armour
    hits: int = Field(default=1, ge=1, le=16)
    percent: int = Field(default=100, ge=1, le=100)  # the mean, for a weapon that rolls dice
    type: Literal["normal", "explosive", "concussive"] = "normal"
    cooldown: Frames

    def harm(self, armour: int = 0, size: Size | None = None) -> int:
        """An attack's damage to a body; by default, to shields."""
        each = max(self.damage - armour, 1) + self.piercing
        share = (_SHARES[self.type][size] if size else 1) * self.percent / 100
        return max(int(self.hits * each * share + 0.5), 1)


class WeaponSpec(AirWeaponSpec):
    targets: list[DomainName] = ["land", "sea"]


class UnitSpec(Strict):
    hp: int = Field(ge=1, le=MAX_HP)
    shields: int = Field(default=0, ge=0)
    armour: Points = 0
    size: Size = "large"
    domain: DomainName = "land"
    speed: float = Field(ge=0, le=32)  # pixels a frame
    worth: int = Field(default=100, ge=0, le=10_000_000)
    min_range: Pixels = 0
    range: Pixels = 0
    animation: Frames = 4
    splash: tuple[Pixels, Pixels, Pixels] = (0, 0, 0)
    hurts_friends: bool = False
    weapon: WeaponSpec | None = None
    air_weapon: AirWeaponSpec | None = None

    def weapon_for(self, domain: str) -> AirWeaponSpec | None:
        if domain == "air" and self.air_weapon:
            return self.air_weapon
        return self.weapon if self.weapon and domain in self.weapon.targets else None

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        if self.hp + self.shields > MAX_HP:
            raise ValueError(f"hp and shields must add up to {MAX_HP} at most")
        if self.min_range > self.range:
            raise ValueError("min_range must not be over the range")
        if sorted(self.splash) != list(self.splash):
            raise ValueError("the splash radii must be given from the inner to the outer")
        return self


class UnitsFile(Strict):
    format_version: Literal[1]
    units: dict[Name, UnitSpec] = Field(max_length=MAX_KINDS)
