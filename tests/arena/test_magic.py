"""Spells, potions and regeneration, and the scripts that use them."""

import hashlib

import pytest
from arena.fights import Stage, attack, cast

from rts_agents.micro.searches import AlphaBeta, Portfolio, Uct
from rts_agents.micro.tactician.agent import Tactician
from rts_gym.arena.match import Fixture, play
from rts_gym.arena.orders import DRINK, STOP, Direction, Verb, order_to
from rts_gym.game.splits import game_seed

FAR = [("wc3_footman", 600, 0)]
NORTH = order_to(Verb.MOVE, Direction.NORTH)


@pytest.mark.parametrize(
    ("attacker", "defender", "damage"),
    [
        ("wc3_footman", "wc3_footman", 11),  # 12.5 / 1.12
        ("wc3_knight", "rifleman", 51),  # 34 * 1.5
        ("rifleman", "wc3_paladin", 9),  # 21 * 0.5 / 1.234
        ("sorceress", "wc3_knight", 17),  # 11 * 2 / 1.3
    ],
)
def test_armour_classes_scale_blows(attacker, defender, damage):
    stage = Stage([(attacker, 0, 0)], [(defender, 40, 0)])
    stage.run(1, [attack(0)])
    assert stage.wounds(stage.east) == [damage]


def test_units_regain_at_their_rates_up_to_their_limits():
    stage = Stage([("priest", 0, 0), ("wc3_paladin", 0, 0)], FAR)
    stage.west.hp[:2] -= 20
    stage.west.mana[1] = 250
    stage.run(20 * 24)
    assert stage.wounds(stage.west) == [15, 0]
    assert stage.west.mana[:2].tolist() == [75 + 13, 255]


def test_a_healer_walks_into_range_pays_and_waits_for_the_cooldown():
    stage = Stage([("priest", 0, 0), ("rifleman", 170, 0)], FAR)
    stage.west.hp[1] -= 60
    stage.run(23, [cast(1)])
    assert (stage.west.x[0], stage.west.mana[0], stage.wounds(stage.west)) == (22, 70, [0, 35])
    stage.run(200, [cast(1)])
    assert stage.wounds(stage.west) == [0, 0]
    assert stage.west.mana[0] == 75 - 15 + 6


def test_healing_comes_too_late_for_a_killing_blow():
    stage = Stage([("wc3_paladin", 0, 0), ("priest", 0, 0)], [("wc3_knight", 40, 0)])
    stage.west.hp[1] = 30
    stage.run(1, [cast(1)], [attack(1)])
    assert (stage.west.hp[1], stage.west.alive) == (0, 1)


def test_a_potion_heals_once_and_is_not_spent_unhurt():
    stage = Stage([("archmage", 0, 0)], FAR)
    stage.run(4, [DRINK])
    stage.west.hp[0] = 10
    stage.run(16, [DRINK])
    assert (stage.west.hp[0], stage.west.potions[0]) == (260, 0)


@pytest.mark.parametrize(
    ("victim", "damage", "stun"), [("rifleman", 100, 120), ("archmage", 70, 72)]
)
def test_a_bolt_harms_and_stuns_heroes_less(victim, damage, stun):
    stage = Stage([("mountain_king", 0, 0)], [(victim, 300, 0)])
    stage.run(1, [cast(0)])
    assert stage.wounds(stage.east) == [damage]
    stage.run(stun - 1, [cast(0)], [NORTH])
    assert stage.east.y[0] == 0
    stage.run(300, [cast(0)], [NORTH])
    assert stage.east.y[0] != 0
    assert stage.wounds(stage.east)[0] < damage  # there is no mana for a second


def test_slow_lengthens_steps_and_reloads_until_it_wears_off():
    stage = Stage([("sorceress", 0, 0)], [("wc3_paladin", 40, 0)])
    stage.run(4, [cast(0)])
    stage.run(1, [STOP], [attack(0)])
    assert stage.east.loaded_at[0] == 4 + 42 * 4 // 3 - 1
    stage.run(9, [STOP], [STOP])
    stage.run(28, [STOP], [NORTH])
    assert stage.east.y[0] == 4 * 22
    stage.run(200, [STOP], [STOP])
    stage.run(28, [STOP], [NORTH])
    assert stage.east.y[0] == (4 + 7) * 22


def test_a_storm_stays_on_its_spot_and_hits_friends():
    west = [("archmage", -300, 0), ("wc3_knight", 90, 0)]
    stage = Stage(west, [("wc3_knight", 0, 0), ("wc3_knight", 0, 101), ("wc3_knight", 0, -90)])
    stage.run(300, [cast(2)], [STOP, STOP, order_to(Verb.MOVE, Direction.SOUTH)])
    assert stage.wounds(stage.east) == [177, 0, 27]  # less what has been regained
    stage = Stage(west, [("wc3_knight", 0, 0)] * 9)
    stage.run(1, [cast(0)])
    assert stage.wounds(stage.west) + stage.wounds(stage.east) == [0] + [15] * 10


@pytest.mark.parametrize(("own", "enemy"), [(STOP, STOP), (cast(0), cast(0))])
def test_another_order_or_a_stun_ends_a_storm(own, enemy):
    stage = Stage([("archmage", -300, 0)], [("mountain_king", 0, 0)])
    stage.run(30, [cast(0)])
    assert stage.west.waves[0] == 4
    stage.run(24, [own], [enemy])
    assert stage.west.waves[0] == 0


@pytest.mark.parametrize(("unit", "order"), [("rifleman", cast(0)), ("priest", cast(1))])
def test_a_cast_needs_a_spell_and_a_slot_of_the_right_side(unit, order):
    with pytest.raises(ValueError, match="not an order"):
        Stage([(unit, 0, 0)], FAR * 2).run(1, [order])


def fixtures(scenario, games):
    return [Fixture(scenario, game_seed("test", game), game % 2) for game in range(games)]


@pytest.mark.parametrize("scenario", ["heroes-5", "heroes-14"])
@pytest.mark.parametrize(
    ("opponent", "wins"), [("attack-closest", 180), ("no-overkill-caster", 120)]
)
def test_the_computer_beats_the_scripts(scenario, opponent, wins):
    records = play("computer", opponent, fixtures(scenario, 200))
    assert sum(record.outcome == "win" for record in records) >= wins


def test_the_computer_is_frozen():
    """Case bases and published results rest on these very games."""
    records = play("computer", "no-overkill-caster", fixtures("heroes-14", 20))
    games = [(record.ticks, record.hp_left, record.opponent_hp_left) for record in records]
    assert hashlib.sha256(repr(games).encode()).hexdigest()[:12] == "62864dd0dbbf"


@pytest.mark.parametrize("search", [AlphaBeta, Uct, Portfolio, Tactician])
def test_the_searches_play_hero_battles(search):
    [record] = play(search(work=30_000), "random", fixtures("heroes-5", 1))
    assert record.outcome == "win"


def test_a_python_agent_casts_and_drinks():
    class Wizard:
        def act(self, view):
            [king], [victim] = view.own, view.enemies
            seen.append((king.mana, king.potions, victim.stunned))
            view.drink(king) if victim.stunned else view.cast(king, victim)

    seen = []
    stage = Stage([("mountain_king", 0, 0)], [("rifleman", 99, 0)], (Wizard, None))
    stage.west.hp[0] = 1
    stage.run(17)
    assert seen == [(100, 1, 0), (25, 1, 112), (25, 0, 104)]
