"""Casting: healing a friend, and storms on a spot."""

from rts_gym.compiled import kernel
from rts_gym.game.lookup import in_reach, is_alive, kind_of, mana_of, unit_of
from rts_gym.game.movement import Progress, approach
from rts_gym.game.roster import stop
from rts_gym.game.schedule import keep_busy
from rts_gym.game.shots import launch
from rts_gym.game.state import NOBODY, Game, Unit
from rts_gym.rules.tables import TICKS_PER_SECOND, Effect, Role


@kernel
def _spend_mana(game: Game, caster: Unit, mana: int) -> None:
    caster.mana_from = game.tick - (mana_of(game, caster) - mana) * TICKS_PER_SECOND
    keep_busy(game, caster, kind_of(game, caster).spell.ticks)


@kernel
def heal(game: Game, caster: Unit, patient: Unit) -> None:
    """As many hit points as the mana pays for."""
    price = kind_of(game, caster).spell.mana
    points = min(kind_of(game, patient).hp - patient.hp, mana_of(game, caster) // price)
    patient.hp += points
    _spend_mana(game, caster, points * price)


@kernel
def storm(game: Game, caster: Unit, tile: int) -> bool:
    spell = kind_of(game, caster).spell
    if mana_of(game, caster) < spell.mana or not launch(game, caster, NOBODY, tile, spell.ticks):
        return False
    _spend_mana(game, caster, spell.mana)
    return True


@kernel
def cast(game: Game, caster: Unit) -> None:
    """The CAST order: come within range, and cast once."""
    spell, patient = kind_of(game, caster).spell, unit_of(game, caster.target)
    heals = spell.effect == Effect.HEAL
    if not heals or (is_alive(game, caster.target) and not patient.inside):
        tile = patient.tile if heals else caster.goal
        if not in_reach(caster, tile, 1, spell.range):
            can_walk = caster.role != Role.BUILDING
            if can_walk and approach(game, caster, tile, 1, spell.range) == Progress.UNDER_WAY:
                return
        elif heals:
            heal(game, caster, patient)
        else:
            storm(game, caster, tile)
    stop(game, caster)
