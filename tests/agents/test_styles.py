"""The seven styles are what their names say, and an opponent can change from one to another."""

import pickle

import gymnasium as gym
import pytest

from rts_agents.scripted.interpreter import SENT
from rts_agents.scripted.styles import STYLE_NAMES, STYLES, ChangingStyle, load_style
from rts_gym.game.batch import Batch, Side
from rts_gym.game.maps import open_map
from rts_gym.game.match import Fixture, play
from rts_gym.game.player_view import PlayerView
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.rules import load_rules

MINUTE = 1800
SEEDS = range(3)  # one of each split


def views(agent, seed, ticks):
    """The agent's side of a game against `passive` on the coast, decision by decision."""
    batch, terms = Batch(1, load_rules()), Terms(sees_all=True)
    sides = Side(load_agent(agent), 0, terms), Side(load_agent("passive"), 1, terms)
    batch.start(0, open_map("coast").draw(seed), seed, sides)
    while batch.games[0].tick < ticks and not batch.step():
        yield PlayerView(batch.games, 0, 0, batch.rules, seed)


def sent(view):
    return {unit.name for unit in view.units if unit.squad == SENT}


@pytest.mark.parametrize("style", STYLE_NAMES)
def test_each_style_beats_passive(style):
    games = [Fixture(name, seed, seed % 2) for name in ("coast", "small") for seed in range(6)]
    assert {record.outcome for record in play(style, "passive", games)} == {"win"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("style", "arm"),
    list(
        zip(STYLES["aggressive"], ["footman", "knight", "gryphon_rider", "destroyer"], strict=True)
    ),
)
def test_an_aggressive_style_attacks_early_with_its_arm(style, arm, seed):
    assert next(filter(None, map(sent, views(style, seed, 10 * MINUTE)))) == {arm}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("style", "mark", "count"),
    [
        ("defensive-bunker", "guard_tower", 8),
        ("defensive-tech", "paladin", 4),
        ("defensive-superweapon", "bombard", 1),
    ],
)
def test_a_defensive_style_stays_at_home_and_builds_what_it_is_named_for(style, mark, count, seed):
    for view in views(style, seed, 18 * MINUTE):
        assert not (view.tick % MINUTE == 0 and view.enemy_counts["hall"] and sent(view))
    assert view.count(mark) >= count


def test_the_sea_style_finishes_with_a_few_footmen():
    *_, end = views("aggressive-sea", 1, 45 * MINUTE)
    assert "footman" in sent(end)
    assert end.count("footman") < end.count("destroyer") + end.count("battleship")


def test_a_changing_style_plays_the_first_until_it_changes_and_then_the_second():
    agent = ChangingStyle("defensive-bunker", "aggressive-air")
    tick = agent.change_tick(1)
    assert 8 * MINUTE <= tick <= 11 * MINUTE
    assert [agent.style_at(1, tick + step) for step in (-1, 0)] == [
        "defensive-bunker",
        "aggressive-air",
    ]
    *_, before = views(agent, 1, tick - 60)
    *_, unchanged = views("defensive-bunker", 1, tick - 60)
    assert before.units == unchanged.units
    after = next(view for view in views(agent, 1, 20 * MINUTE) if sent(view))
    assert sent(after) == {"gryphon_rider"}
    assert after.count("guard_tower") <= before.count("guard_tower") + before.coming("guard_tower")


def test_a_game_against_a_changing_style_can_be_pickled():
    opponent = ChangingStyle("defensive-tech", "aggressive-sea", at=3000)
    env = gym.make("rts_gym:RTS-Full-v0", opponent=opponent, map="coast", fog=False)
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(150):
        assert env.step(0)[0].tolist() == twin.step(0)[0].tolist()


def test_styles_say_what_is_wrong():
    with pytest.raises(ValueError, match="unknown style 'passive': give one of aggressive-inf"):
        load_style("passive")
    with pytest.raises(ValueError, match=r"at: .* must rise"):
        ChangingStyle("aggressive-air", "defensive-tech", at=(900, 300))
