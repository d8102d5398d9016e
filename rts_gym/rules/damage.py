"""What one hit does."""

from rts_gym.compiled import kernel
from rts_gym.compiled.random import Generator, random_below
from rts_gym.rules.tables import Weapon


@kernel
def full_damage(weapon: Weapon, armour: int) -> int:
    return max(weapon.basic - armour, 1) + weapon.piercing


@kernel
def roll_damage(generator: Generator, full: int) -> int:
    """From half of `full`, rounded up, to all of it."""
    return full - random_below(generator, full // 2 + 1)
