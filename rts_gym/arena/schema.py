"""What a unit file may say. The bounds keep every scan inside 32 bits."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rts_gym.arena.state import MAX_KINDS
from rts_gym.errors import InputError
from rts_gym.files import Strict
from rts_gym.rules.schema import DomainName, Name, Points

MAX_HP = 30_000
Pixels = Annotated[int, Field(ge=0, le=1000)]
Frames = Annotated[int, Field(ge=1, le=30_000)]
Size = Literal["small", "medium", "large"]

ArmourClass = Literal["light", "medium", "heavy", "hero", "unarmoured"]
DamageType = Literal["normal", "explosive", "concussive", "pierce", "siege", "magic", "hero"]
MeanPoints = Annotated[float, Field(ge=0, le=500)]
Mana = Annotated[int, Field(ge=0, le=10_000)]
PerSecond = Annotated[float, Field(ge=0, le=100)]

# The share of its damage that a type does, where that is not all of it.
_BY_SIZE: dict[DamageType, dict[Size, float]] = {
    "explosive": {"small": 0.5, "medium": 0.75},
    "concussive": {"medium": 0.5, "large": 0.25},
}
_BY_CLASS: dict[DamageType, dict[ArmourClass, float]] = {
    "normal": {"medium": 1.5},
    "pierce": {"light": 2, "medium": 0.75, "hero": 0.5, "unarmoured": 1.5},
    "siege": {"medium": 0.5, "hero": 0.5, "unarmoured": 1.5},
    "magic": {"light": 1.25, "medium": 0.75, "heavy": 2, "hero": 0.5},
}
_ARMOUR_WORTH = 0.06  # with an armour class, each point adds this share to the blows that it takes
_NEEDED_BY = {
    "heal": ("amount",),
    "slow": ("frames",),
    "bolt": ("amount",),
    "storm": ("amount", "radius", "waves", "most"),
}


class AirWeaponSpec(Strict):
    damage: MeanPoints
    piercing: Points = 0  # added after armour
    hits: int = Field(default=1, ge=1, le=16)
    percent: int = Field(default=100, ge=1, le=100)  # the mean, for a weapon that rolls dice
    type: DamageType = "normal"
    cooldown: Frames

    def harm(self, body: UnitSpec | None = None) -> int:
        """An attack's damage to a body; by default, to shields."""
        blocked, share = 0.0, 1.0
        if body and body.armour_class:
            share = _BY_CLASS.get(self.type, {}).get(body.armour_class, 1)
            share /= 1 + _ARMOUR_WORTH * body.armour
        elif body:
            blocked, share = body.armour, _BY_SIZE.get(self.type, {}).get(body.size, 1)
        each = max(self.damage - blocked, 1) + self.piercing
        return max(int(self.hits * each * (share * self.percent / 100) + 0.5), 1)


class WeaponSpec(AirWeaponSpec):
    targets: list[DomainName] = ["land", "sea"]


class SpellSpec(Strict):
    name: Name
    effect: Literal["heal", "slow", "bolt", "storm"]
    mana: Mana
    cooldown: Frames
    range: Pixels
    animation: Frames = 12
    amount: int = Field(default=0, ge=0, le=MAX_HP)
    frames: int = Field(default=0, ge=0, le=30_000)
    hero_frames: int | None = Field(default=None, ge=0, le=30_000)
    radius: Pixels = 0
    waves: int = Field(default=0, ge=0, le=100)
    most: int = Field(default=0, ge=0, le=MAX_HP)

    @model_validator(mode="after")
    def _has_its_figures(self) -> Self:
        if missing := [key for key in _NEEDED_BY[self.effect] if not getattr(self, key)]:
            raise InputError(f"a {self.effect} spell needs {' and '.join(missing)}")
        return self


class UnitSpec(Strict):
    hp: int = Field(ge=1, le=MAX_HP)
    shields: int = Field(default=0, ge=0)
    armour: MeanPoints = 0
    armour_class: ArmourClass | None = None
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
    mana: Mana = 0
    start_mana: Mana = 0
    hp_regain: PerSecond = 0
    mana_regain: PerSecond = 0
    potion: int = Field(default=0, ge=0, le=MAX_HP)
    spell: SpellSpec | None = None

    def weapon_for(self, domain: str) -> AirWeaponSpec | None:
        if domain == "air" and self.air_weapon:
            return self.air_weapon
        return self.weapon if self.weapon and domain in self.weapon.targets else None

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        if self.hp + self.shields > MAX_HP:
            raise InputError(f"hp and shields must add up to {MAX_HP} at most")
        if max(self.start_mana, self.spell.mana if self.spell else 0) > self.mana:
            raise InputError("neither start_mana nor the spell's mana may be over mana")
        if self.min_range > self.range:
            raise InputError("min_range must not be over the range")
        if sorted(self.splash) != list(self.splash):
            raise InputError("the splash radii must be given from the inner to the outer")
        return self


class UnitsFile(Strict):
    format_version: Literal[1]
    units: dict[Name, UnitSpec] = Field(max_length=MAX_KINDS)

    @model_validator(mode="after")
    def _spells_differ(self) -> Self:
        names = [unit.spell.name for unit in self.units.values() if unit.spell]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two units have a spell named {twice[0]!r}: rename one")
        return self
