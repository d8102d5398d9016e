"""The ladder's levels, and its suite."""

import copy
import pickle

import gymnasium as gym
import pytest

from rts_agents.ladder import LEVELS, Mixture
from rts_baselines import evaluate
from rts_baselines.evaluation.suites import SUITES
from rts_gym.game.match import Fixture, play
from rts_gym.game.registry import load_agent
from rts_gym.game.splits import game_seed


def drawn(level, split):
    return {level.draw(game_seed(split, number)) for number in range(200)}


@pytest.mark.parametrize("number", range(1, 11))
def test_each_level_is_a_mixture_under_fog_with_members_that_only_test_games_meet(number):
    level = load_agent(f"level-{number}")
    assert level is LEVELS[number - 1]
    assert (level.name, level.vision) == (f"level-{number}", "fog")
    assert drawn(level, "train") == drawn(level, "validation") == set(level.members)
    assert drawn(level, "test") - drawn(level, "train") == set(level.held_out)
    assert level.held_out


def test_the_lower_levels_run_on_the_threads_of_a_vector_env():
    assert all(each.thread_safe for level in LEVELS[:5] for each in drawn(level, "test"))


def test_only_test_games_are_played_on_the_held_out_maps():
    suite = SUITES["ladder-v0"]
    train, test = (set(suite.varied(split=split)[0].places) for split in ("train", "test"))
    assert train == {"small", "medium", "large"}
    assert len(test - train) == 4


@pytest.mark.parametrize(("higher", "lower"), [(4, 1), (10, 4)])
def test_a_much_higher_level_wins(higher, lower):
    games = [Fixture("small", game_seed("validation", n), n % 2) for n in range(20)]
    records = play(f"level-{higher}", f"level-{lower}", games)
    assert sum(record.outcome == "win" for record in records) >= 13


def test_the_suite_gives_one_score_and_the_highest_level_beaten():
    result = evaluate("level-3", "ladder-v0", games=4, maps=["small"], split="validation")
    rates, ladder = list(result.win_rates.values()), result.ladder
    assert ladder.score == pytest.approx(sum(rates) / 10)
    assert ladder.interval[0] < ladder.score < ladder.interval[1]
    assert min(rates[: ladder.level], default=1) > 0.5 >= rates[ladder.level]
    assert result.summary()["ladder"]["level"] == ladder.level
    assert f"Ladder score: {ladder.score:.1%}" in str(result)
    assert not result.standard


def test_some_of_the_levels_give_no_score():
    result = evaluate("passive", "ladder-v0", games=1, maps=["small"], opponents=["level-1"])
    assert result.ladder is None


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_an_env_names_the_level_and_its_copy_plays_on_alike(clone):
    env = gym.make("rts_gym:RTS-Full-v0", opponent="level-2", fog=False)
    env.reset(seed=1)
    for _ in range(50):
        env.step(0)
    twin = clone(env)
    for _ in range(50):
        assert env.step(0)[0].tolist() == twin.step(0)[0].tolist()
    while "outcome" not in (info := env.step(0)[-1]):
        pass
    assert info["opponent"] == "level-2"


@pytest.mark.parametrize("members", [[], ["manager", "soldiers-rush"]])
def test_a_mixture_needs_members_of_one_vision(members):
    with pytest.raises(ValueError, match="one or more members"):
        Mixture("mine", members)
